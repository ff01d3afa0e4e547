import { outageIn } from '../../core/formats/outage-log.ts';
import { hasCode } from '../../core/model/errors.ts';
import { isPresent } from '../../core/model/evidence.ts';
import type { TargetFailure } from '../../core/model/snapshot.ts';
import { listCommits } from '../git/revisions.ts';
import { jobLog } from '../gitlab/artifacts.ts';
import { ifAllowed } from '../gitlab/client.ts';
import { listPipelines } from '../gitlab/pipelines.ts';
import type { ProjectRef } from '../gitlab/projects.ts';
import type { GatherContext } from './context.ts';
import { type CiJob, readRun } from './pipeline-jobs.ts';
import { readTestReport } from './test-report.ts';

const MAX_LOGS = 10;
const MAX_RUNS_OF_A_KIND = 2;
const MAX_NIGHTLY_AGE_MS = 7 * 24 * 60 * 60_000;

/** Marks the failed jobs whose logs show that they died of something else than their work. */
export async function markOutages(project: ProjectRef, failed: readonly CiJob[]): Promise<void> {
  await Promise.all(
    failed.slice(0, MAX_LOGS).map(async (job) => {
      const log = await ifAllowed(jobLog(project, job.id)).catch((error: unknown) => {
        if (!hasCode(error, 'TOO_LARGE')) throw error;
      });
      job.outage = outageIn(log ?? '');
    }),
  );
}

/** The target's failed runs from the base on, and its recent nightly ones. What was mended before the base is left out. */
export async function findTargetFailures(
  { project, policy, now }: GatherContext,
  { branch, base, tip }: { branch: string; base: string; tip: string },
  knownPipeline?: string,
): Promise<TargetFailure[]> {
  const listed = await ifAllowed(listPipelines(project, { ref: branch, status: 'failed', maxPages: 1 }));
  const failed = (listed ?? []).filter(({ ref, web_url }) => ref === branch && web_url !== knownPipeline);
  if (failed.length === 0) return [];
  const sinceBase = new Set([base, ...(await listCommits(project.repo, [`${base}..${tip}`]))]);
  const pushed = failed.filter(({ source, sha }) => source === 'push' && sinceBase.has(sha));
  const nightly = failed.filter(
    ({ source, updated_at = '' }) => source === 'schedule' && now - Date.parse(updated_at) < MAX_NIGHTLY_AGE_MS,
  );
  return Promise.all(
    [pushed, nightly]
      .flatMap((pipelines) => pipelines.slice(0, MAX_RUNS_OF_A_KIND))
      .map(async (pipeline) => {
        const run = await readRun(project, pipeline);
        const report = await readTestReport(project, run, pipeline.sha, policy, now);
        return { jobs: run.jobs, tests: isPresent(report) ? report.value : undefined };
      }),
  );
}
