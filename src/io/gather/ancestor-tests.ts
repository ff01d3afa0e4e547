import { hasCode } from '../../core/model/errors.ts';
import { isPresent } from '../../core/model/evidence.ts';
import type { AncestorTests } from '../../core/model/snapshot.ts';
import { readChanges } from '../git/changes.ts';
import { listCommits } from '../git/revisions.ts';
import { ifAllowed } from '../gitlab/client.ts';
import { listPipelines } from '../gitlab/pipelines.ts';
import type { GatherContext } from './context.ts';
import { readRun } from './pipeline-jobs.ts';
import { readTestReport } from './test-report.ts';

const MAX_ANCESTORS = 100;
const MAX_RUNS_READ = 4;

/** For a base with no test report: that of the nearest commit before it that has one. */
export async function findAncestorTests(
  { project, policy, now }: GatherContext,
  base: string,
  branch: string,
): Promise<AncestorTests | undefined> {
  const ancestors = await listCommits(project.repo, ['--first-parent', '--skip=1', `-${MAX_ANCESTORS}`, base]);
  if (ancestors.length === 0) return undefined;
  const listed = await ifAllowed(listPipelines(project, { ref: branch, source: 'push', maxPages: 1 }));
  const ended = (listed ?? []).filter(({ ref, status }) => ref === branch && ['success', 'failed'].includes(status));
  const nearestFirst = ancestors.flatMap((commit) => ended.filter(({ sha }) => sha === commit));

  for (const pipeline of nearestFirst.slice(0, MAX_RUNS_READ)) {
    const report = await readTestReport(project, await readRun(project, pipeline), pipeline.sha, policy, now);
    if (!isPresent(report) || report.value.cases.length === 0) continue;
    const changesSince = await readChanges(project.repo, pipeline.sha, base).catch((error: unknown) => {
      if (!hasCode(error, 'TOO_LARGE')) throw error;
    });
    return changesSince ? { commit: pipeline.sha, cases: report.value.cases, changesSince } : undefined;
  }
  return undefined;
}
