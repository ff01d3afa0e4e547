import { isPresent } from '../model/evidence.ts';
import type { Job } from '../model/pipeline.ts';
import type { Pointer } from '../model/verification.ts';
import { count, listOf } from '../model/words.ts';
import { hasRole, JOB_ROLES, type JobRole, named } from '../policy/jobs.ts';
import { contradicted, type Facts, lacking, type Ruling, unverifiable, verified } from './check.ts';
import { excuseForJobs, jobsOn, whyDiedEarly } from './failure-excuses.ts';

export const AFTER_RETRY = 'after a retry';
export const ALLOWED_TO_FAIL = 'which the project allows';

export function isAllowedFailure({ status, allowFailure }: Job): boolean {
  return status === 'failed' && allowFailure;
}

function jobPointer({ name, status, detail, allowFailure, failedAttempts, url }: Job): Pointer {
  const outcome = {
    passed: 'passed',
    failed: 'failed',
    pending: `is ${detail}`,
    not_run: `gave no result (${detail})`,
  };
  const allowed = status === 'failed' && allowFailure ? ' under allow_failure' : '';
  const retried = failedAttempts > 0 ? ` after ${count(failedAttempts, 'failed attempt')}` : '';
  return { message: `job ${name} ${outcome[status]}${allowed}${retried}`, url };
}

/** Whether the chosen jobs all passed on the head. `none` is the reason when no job is chosen. */
export function judgeJobs(facts: Facts, isChosen: (job: Job) => boolean, none: string): Ruling {
  const { pipeline } = facts.onHead;
  if (!pipeline) return unverifiable('a local repository has no CI jobs; verify the merge request to check this');
  if (!isPresent(pipeline)) return lacking(pipeline);
  const jobs = pipeline.value.jobs.filter(isChosen);
  const withStatus = (status: Job['status']): Job[] => jobs.filter((job) => job.status === status);
  const [pending, failed, notRun] = [withStatus('pending'), withStatus('failed'), withStatus('not_run')];

  if (pending.length > 0) return unverifiable(`waiting for ${names(pending)}`, pending.map(jobPointer));
  if (failed.length > 0) return judgeFailed(facts, failed);
  if (notRun.length > 0) return unverifiable(`${names(notRun)} gave no result`, notRun.map(jobPointer));
  if (pipeline.value.gap) return unverifiable(pipeline.value.gap);
  if (jobs.length === 0) return unverifiable(none, [{ message: pipeline.source.name, url: pipeline.source.url }]);
  const retried = pipeline.value.rerun || jobs.some((job) => job.failedAttempts > 0);
  return verified(`${names(jobs)} passed${retried ? ` ${AFTER_RETRY}` : ''}`, jobs.map(jobPointer));
}

function judgeFailed(facts: Facts, failed: readonly Job[]): Ruling {
  const binding = failed.filter((job) => !job.allowFailure);
  const [first] = binding;
  if (!first) return unverifiable(`${names(failed)} failed, ${ALLOWED_TO_FAIL}`, failed.map(jobPointer));
  const atWork = binding.filter((job) => !whyDiedEarly(facts, job));
  if (atWork.length === 0)
    return unverifiable(
      `${names(binding)} failed with no result: ${whyDiedEarly(facts, first)}`,
      binding.map(jobPointer),
    );
  return contradicted(`${names(atWork)} failed`, atWork.map(jobPointer), excuseForJobs(facts, atWork));
}

/** `setAside` are jobs of the role that do not count. */
export function judgeRole(facts: Facts, role: JobRole, setAside: readonly Job[] = []): Ruling {
  const { policy } = facts;
  const isOfRole = hasRole(policy, role);
  const isChosen = (job: Job): boolean => isOfRole(job) && !setAside.includes(job);
  const ruling = judgeJobs(
    facts,
    isChosen,
    `the pipeline has no job for ${role}; name one under jobs.${role} in the policy`,
  );
  const jobs = jobsOn(facts.onHead);

  if (ruling.verdict === 'verified' && !(role === 'tests' && policy.tests.partialRuns)) {
    const absent = policy.jobs[role]?.filter((name) => !name.includes('*') && !jobs.some(named([name]))) ?? [];
    if (absent.length > 0)
      return unverifiable(`the pipeline lacks ${listOf(absent)}, which the policy lists under jobs.${role}`);
  }
  const unplayed = jobs.filter((job) => isChosen(job) && job.status !== 'passed');
  if (!policy.jobs[role] && unplayed.length > 0 && unplayed.every((job) => job.detail === 'manual')) {
    return {
      ...ruling,
      reason: `${ruling.reason}; play it, or list the jobs that count under jobs.${role} in the policy`,
    };
  }
  // When `build-and-test` fails, its name does not tell which half did.
  const hasOtherRole = (job: Job): boolean => JOB_ROLES.some((other) => other !== role && hasRole(policy, other)(job));
  if (
    ruling.verdict === 'contradicted' &&
    jobs.filter((job) => isChosen(job) && job.status === 'failed' && !job.allowFailure).every(hasOtherRole)
  ) {
    return unverifiable(`${ruling.reason}, but that job does more than ${role}`, ruling.evidence);
  }
  return ruling;
}

/** Then the jobs ran code that the agent never saw. */
export function ranWithNewerTarget({ onHead: { pipeline } }: Facts): boolean {
  return pipeline?.state === 'present' && pipeline.value.withNewerTarget === true;
}

function names(jobs: readonly Job[]): string {
  return jobs.length === 1 ? `job ${jobs[0]?.name}` : count(jobs.length, 'job');
}
