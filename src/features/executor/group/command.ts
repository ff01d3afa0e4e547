import { ExitCode } from '../../../core/model/exit-codes.ts';
import { count } from '../../../core/model/words.ts';
import { plain, plainJson } from '../../../core/render/plain.ts';
import { printForGroup } from '../../../io/terminal/group.ts';
import { fail, print, useColour } from '../../../io/terminal/output.ts';
import { withRunContext } from '../../../io/terminal/run-context.ts';
import type { GroupSweepReport, SweepReport } from '../model.ts';
import { renderSweep } from '../render/sweep.ts';
import { freezeGroup } from './freeze.ts';
import { type GroupMergeOptions, runGroupExecutor } from './run.ts';

export async function mergeGroupCommand(options: GroupMergeOptions & { json?: boolean }): Promise<void> {
  let sweeps = 0;
  const onSweep = (report: GroupSweepReport): void => {
    const isFirst = sweeps++ === 0;
    const shown = report.sweeps.filter((sweep) => isNews(sweep) || (isFirst && sweep.visited.length > 0));
    if (isFirst || shown.length + report.failures.length > 0)
      print(options.json ? plainJson(report) : renderGroupSweep(report, shown));
  };
  const last = await withRunContext(({ signal }) => runGroupExecutor(options, { signal, onSweep, onError: fail }));
  const hasFailed = last && [last, ...last.sweeps].some(({ failures }) => failures.length > 0);
  process.exitCode = hasFailed ? ExitCode.broken : ExitCode.ok;
}

function isNews({ actions, warnings, failures }: SweepReport): boolean {
  return actions.length + warnings.length + failures.length > 0;
}

function renderGroupSweep(
  { group, projects, sweeps, failures }: GroupSweepReport,
  shown: readonly SweepReport[],
): string {
  const swept = new Set(sweeps.map(({ project }) => project)).size;
  return [
    ...shown.map((sweep) => `${renderSweep(sweep, useColour())}\n`),
    ...failures.map(({ project, message }) => plain(`Failed on ${project}: ${message}`)),
    plain(`${group}: ${count(projects, 'project')}, ${swept} swept, ${failures.length} failed`),
  ].join('\n');
}

export async function freezeGroupCommand(
  options: Parameters<typeof freezeGroup>[0] & { json?: boolean },
): Promise<void> {
  printForGroup(
    await freezeGroup(options),
    ({ group, lifted, dryRun, leftTrain }) => {
      if (dryRun) return ['The order is valid. Nothing was sent.'];
      const done = lifted
        ? `The freeze of ${group} is lifted. A project's own freeze stays.`
        : `${group} is frozen: its executor merges nothing from now on.`;
      return [done, ...leftTrain.map((request) => `Took ${request} off the merge train.`)].map(plain);
    },
    options.json,
  );
}
