import { PermitError } from '../../core/model/errors.ts';
import type { LevelsReport } from '../../core/model/ledger-reports.ts';
import { count, listOf } from '../../core/model/words.ts';
import { plain } from '../../core/render/plain.ts';
import { columns } from '../../core/render/table.ts';
import { type ForEachMember, forEachMember, type GroupOptions } from '../../io/group/open.ts';
import { readLevels } from './levels.ts';

export interface GroupLevelsReport extends ForEachMember<LevelsReport> {
  schema: 'permit-group-levels/1';
}

export async function readGroupLevels(
  options: GroupOptions & { agent?: string; expect?: string },
): Promise<GroupLevelsReport> {
  const { agent, env } = options;
  if (options.expect !== undefined)
    throw new PermitError('USAGE', "--expect names a commit of one project's ledger. Leave out --group.");
  const each = await forEachMember(options, ({ url, inGroup }) => readLevels({ url, inGroup, agent, env }));
  return { schema: 'permit-group-levels/1', ...each };
}

export function renderGroupLevels({ group, projects, frozen }: GroupLevelsReport, all = false): string[] {
  const rows = projects.flatMap(({ project, rows: own }) =>
    own
      .filter(({ records }) => all || records.length > 0)
      .map(({ agent, category, level, progress }) => {
        return [
          project,
          agent,
          category,
          level,
          progress ? `${progress.cleanMerges} of ${progress.needed}` : 'at ceiling',
        ];
      }),
  );
  const untried = projects
    .filter(({ project }) => !rows.some(([path]) => path === project))
    .map(({ project }) => project);
  const notes = projects.flatMap(({ project, problems, incident, frozen: stopped }) => [
    ...problems.map(({ message }) => `Nothing merges in ${project} until its ledger is sound: ${message}`),
    ...(stopped && !frozen ? [`${project} is frozen: ${stopped}.`] : []),
    ...(incident ? [`Every merge in ${project} needs a person for now: ${incident}.`] : []),
  ]);
  return [
    ...(rows.length > 0 ? [...columns([['PROJECT', 'AGENT', 'CATEGORY', 'LEVEL', 'PROGRESS'], ...rows]), ''] : []),
    `${plain(group)}: ${count(projects.length, 'project')}.${untried.length > 0 ? ` Every agent is assisted in ${plain(listOf(untried))}.` : ''}`,
    ...notes.map(plain),
  ];
}
