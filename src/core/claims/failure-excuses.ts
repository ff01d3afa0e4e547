import { casesNotIn, didFail, outcomeLabel } from '../guards/test-identity.ts';
import { touchedPaths } from '../model/change.ts';
import { isPresent } from '../model/evidence.ts';
import type { Job } from '../model/pipeline.ts';
import type { SideEvidence, TargetFailure, TestRun } from '../model/snapshot.ts';
import { hasRole } from '../policy/jobs.ts';
import { type Facts, ON_BASE_TOO } from './check.ts';

const ON_TARGET_TOO = 'it also fails on the target branch, without this change';
const BASE_UNKNOWN = 'the base has no result to compare with, and may fail in the same way';
export const KNOWN_FLAKE = 'the test is flaky: it has lately failed and then passed on one and the same patch';
export const DOCS_ALONE = 'only documentation changed';

/** These show that the failure is there without the change. */
export const FAILS_ELSEWHERE: readonly (string | undefined)[] = [ON_BASE_TOO, ON_TARGET_TOO, KNOWN_FLAKE];

/** Documentation can break the job that builds or checks it. */
const READS_DOCS = /(^|[^a-z])(docs?|documentation|markdown\w*|md\w*|mkdocs|sphinx|vale|\w*spell\w*|links?)([^a-z]|$)/i;
/** Any job can leave these, whatever became of its work. */
const NOT_REPORTS = ['trace', 'archive', 'metadata', 'dotenv', 'annotations'];

export function jobsOn({ pipeline }: SideEvidence): Job[] {
  return pipeline && isPresent(pipeline) ? pipeline.value.jobs : [];
}

export function failedOnBase({ onBase }: Facts, job: Job): boolean {
  return hasFailed(jobsOn(onBase), job);
}

function hasFailed(jobs: readonly Job[], job: Job): boolean {
  return jobs.some(({ group, status }) => group === job.group && status === 'failed');
}

export function changesDocsAlone({ changes, categoryOf }: Facts): boolean {
  return changes.length > 0 && touchedPaths(changes).every((path) => categoryOf(path) === 'docs');
}

export function hasReport({ reports }: Job): boolean {
  return reports.some((kind) => !NOT_REPORTS.includes(kind));
}

/** Why this failed job says nothing about the work that it was to do. */
export function whyDiedEarly({ onBase, policy }: Facts, job: Job): string | undefined {
  if (job.outage) return job.outage;
  if (hasReport(job)) return undefined;
  const onBaseJobs = jobsOn(onBase).filter(({ group }) => group === job.group);
  const usuallyReports =
    onBaseJobs.some(hasReport) ||
    (hasRole(policy, 'tests')(job) &&
      (onBase.ancestor?.cases ?? []).some((test) => test.job === job.group || test.job === job.name));
  return usuallyReports ? 'it left no report, where the target branch has one' : undefined;
}

/** Why the failure of these jobs need not be the change's. One job without an excuse leaves none. */
export function excuseForJobs(facts: Facts, failed: readonly Job[]): string | undefined {
  const excuses = failed.map((job) => {
    if (failedOnBase(facts, job)) return ON_BASE_TOO;
    if (facts.onBase.otherFailures?.some(({ jobs }) => hasFailed(jobs, job))) return ON_TARGET_TOO;
    if (changesDocsAlone(facts) && !READS_DOCS.test(job.group)) return DOCS_ALONE;
    return lacksResult(facts.onBase, job.group) ? BASE_UNKNOWN : undefined;
  });
  return excuses.every(Boolean)
    ? (excuses.find((excuse) => !FAILS_ELSEWHERE.includes(excuse)) ?? excuses[0])
    : undefined;
}

/** The same for the failures in a test report. */
export function excuseForTests(facts: Facts, head: TestRun): string | undefined {
  const { onHead, onBase, policy, request } = facts;
  const report = onBase.reports.tests;
  const base = { jobs: jobsOn(onBase), tests: isPresent(report) ? report.value : undefined };
  const failed = head.cases.filter(didFail);
  const testJobs = jobsOn(onHead).filter(hasRole(policy, 'tests'));
  const culprits = testJobs.filter(({ name, group }) => failed.some(({ job }) => job === name || job === group));
  const jobs = culprits.length > 0 ? culprits : testJobs;

  // Where a run's report is gone, its jobs stand in.
  const explain = (runs: readonly TargetFailure[]): boolean =>
    runs.some((run) => !run.tests && jobs.length > 0 && jobs.every((job) => hasFailed(run.jobs, job))) ||
    (casesNotIn(failed, runs.flatMap(({ tests }) => tests?.cases ?? []).filter(didFail)).length === 0 &&
      head.suiteErrors.every((suite) => runs.some(({ tests }) => tests?.suiteErrors.includes(suite))));
  if (explain([base])) return ON_BASE_TOO;
  if (explain([base, ...(onBase.otherFailures ?? [])])) return ON_TARGET_TOO;
  if (head.suiteErrors.length === 0 && failed.every((test) => request?.flakes?.includes(outcomeLabel(test))))
    return KNOWN_FLAKE;
  if (changesDocsAlone(facts)) return DOCS_ALONE;
  return jobs.length > 0 && jobs.every(({ group }) => lacksResult(onBase, group)) ? BASE_UNKNOWN : undefined;
}

/** A job that is still running there is waited for instead. */
function lacksResult(base: SideEvidence, group: string): boolean {
  return base.pipeline !== undefined && jobsOn(base).every((job) => job.group !== group || job.status === 'not_run');
}
