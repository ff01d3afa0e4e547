import { PermitError } from '../../core/model/errors.ts';
import type { RunContext } from '../../core/model/verdict.ts';
import { count } from '../../core/model/words.ts';
import { plain } from '../../core/render/plain.ts';
import { columns } from '../../core/render/table.ts';
import { type ForEachMember, forEachMember, type GroupOptions } from '../../io/group/open.ts';
import type { ReplayReport } from './model.ts';
import { type ReplayOptions, replay } from './run.ts';

export interface GroupReplayReport extends ForEachMember<ReplayReport> {
  schema: 'permit-group-replay/1';
}

export async function replayGroup(
  options: GroupOptions & ReplayOptions,
  context?: RunContext,
): Promise<GroupReplayReport> {
  if (options.head !== undefined)
    throw new PermitError('USAGE', '--head is for a local repository. Pass it or --group, not both.');
  const each = await forEachMember(options, ({ url, inGroup }) =>
    replay({ ...options, policy: undefined, url, inGroup }, context),
  );
  return { schema: 'permit-group-replay/1', ...each };
}

export function renderGroupReplay({ group, projects }: GroupReplayReport): string[] {
  const figuresOf = (reports: readonly ReplayReport[]): string[] => {
    const sum = (of: (report: ReplayReport) => number): string =>
      String(reports.reduce((total, report) => total + of(report), 0));
    return [
      sum(({ changes }) => changes.length),
      sum(({ changes }) => changes.filter(({ agent }) => agent !== undefined).length),
      sum(({ approvalsSaved }) => approvalsSaved),
      sum(({ revertedHandsOff }) => revertedHandsOff.length),
      sum(({ unread }) => unread.length),
    ];
  };
  return [
    ...columns([
      ['PROJECT', 'MERGED', 'BY AGENTS', 'WITH NO APPROVAL', 'OF THOSE, REVERTED', 'NOT JUDGED'],
      ...projects.map((report) => [report.project, ...figuresOf([report])]),
      [`${group}: ${count(projects.length, 'project')}`, ...figuresOf(projects)],
    ]),
    '',
    'Each project is replayed by itself, with no demotion or head start from another. Nothing was written.',
    `For what a project's figures rest on, run \`permit replay PROJECT --group ${plain(group)}\`.`,
  ];
}
