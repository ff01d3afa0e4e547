import type { Job } from '../../../core/model/pipeline.ts';
import { listOf } from '../../../core/model/words.ts';

export interface FailedJob extends Job {
  stage?: string;
  attempts: number;
  /** Its report names a test that failed. */
  failsTests: boolean;
}

/** The first red pipeline, which is that of a hands-off merge. */
export interface RedMerge {
  isRunning: boolean;
  /** The merge changed nothing but documentation, so a failed test is hardly its doing. */
  isDocsOnly: boolean;
  failed: FailedJob[];
  /** The pipeline of the commit that the merge landed on. */
  parent?: { result: string; jobs: Job[] };
}

export type Remedy<T> =
  | { step: 'wait' }
  | { step: 'report'; why: string }
  | { step: 'retry'; jobs: T[] }
  | { step: 'revert'; jobs: T[]; demotes: boolean };

/** To run one of these again could put an old commit live. */
const SHIPS = /deploy|release|publish|rollout|promote|production|staging|pages/i;

/** The next step. Only a test that passed before the merge and fails twice with it demotes. */
export function remedyFor<T extends FailedJob>({
  isRunning,
  isDocsOnly,
  failed,
  parent,
}: RedMerge & { failed: T[] }): Remedy<T> {
  const report = (why: string): Remedy<T> => ({ step: 'report', why });
  if (isRunning || parent?.result === 'running') return { step: 'wait' };
  if (failed.length === 0)
    return report(
      'it has no failed job, so check the CI configuration and that the executor may read what it includes',
    );
  if (parent?.result !== 'green') return report('the commit before it has no green pipeline');

  const checks = (failed as T[]).filter(({ name, stage, attempts }) => attempts > 0 && !SHIPS.test(`${name} ${stage}`));
  if (checks.length === 0) return report(`${namesOf(failed)} checks no code of this project`);
  const untried = checks.filter(({ attempts }) => attempts === 1);
  if (untried.length > 0) return { step: 'retry', jobs: untried };

  const before = ({ name }: Job): Job | undefined =>
    parent.jobs.find((job) => job.name === name && job.status === 'passed');
  const twice = checks.filter(({ status, failedAttempts }) => status === 'failed' && failedAttempts > 0);
  if (twice.length === 0) return report(`a runner let down ${namesOf(checks)}`);
  const broken = twice.filter(before);
  if (broken.length === 0) return report(`${namesOf(twice)} did not pass on the commit before it`);
  if (broken.some(({ failsTests }) => failsTests)) return { step: 'revert', jobs: broken, demotes: !isDocsOnly };
  const died = broken.filter((job) => before(job)?.reports.includes('junit') && !job.reports.includes('junit'));
  if (died.length > 0) return report(`${namesOf(died)} ended before its tests`);
  // A compiler's error and a registry's outage look alike from here. The person who merges the revert can tell.
  return { step: 'revert', jobs: broken, demotes: false };
}

function namesOf(jobs: readonly Job[]): string {
  return listOf(jobs.map(({ name }) => name));
}
