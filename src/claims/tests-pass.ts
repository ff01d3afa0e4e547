import { countTests } from '../formats/reports/counts.ts';
import { casesNotIn, testLabel } from '../guards/test-identity.ts';
import { isPresent, type Present } from '../model/evidence.ts';
import type { TestCase } from '../model/reports.ts';
import type { TestRun } from '../model/snapshot.ts';
import { count } from '../model/words.ts';
import { hasRole } from '../policy/jobs.ts';
import {
  type ClaimCheck,
  contradicted,
  type Facts,
  lacking,
  ON_BASE_TOO,
  pointerTo,
  type Ruling,
  unverifiable,
  verified,
} from './check.ts';
import { AFTER_RETRY, jobsOn, judgeRole, ranWithNewerTarget } from './job-results.ts';

export const testsPass: ClaimCheck = {
  jobs: true,
  report: 'tests',
  judge(facts, claimedCount) {
    const jobs = facts.onHead.pipeline && judgeRole(facts, 'tests');
    const report = facts.onHead.reports.tests;
    const failures = isPresent(report) ? judgeFailures(facts, report, jobs) : undefined;
    if (failures) return failures;
    if (jobs && jobs.verdict !== 'verified') return jobs;
    if (isPresent(report)) return judgeCounts(facts, report, jobs, claimedCount);

    const neverReported = report.state === 'missing' && facts.onBase.reports.tests.state === 'missing';
    if (!jobs || !neverReported) return lacking(report);
    if (claimedCount)
      return unverifiable(`${jobs.reason}, but there is no test report to count tests in`, jobs.evidence);
    return verified(
      `${jobs.reason}; this rests on job status alone, as the base has no test report either`,
      jobs.evidence,
    );
  },
};

function isFailure({ status }: TestCase): boolean {
  return status === 'failed' || status === 'errored';
}

function judgeFailures(facts: Facts, report: Present<TestRun>, jobs?: Ruling): Ruling | undefined {
  const { cases, suiteErrors } = report.value;
  const failed = cases.filter(isFailure);
  if (failed.length + suiteErrors.length === 0) return undefined;
  const evidence = [
    ...(jobs?.verdict === 'contradicted' ? jobs.evidence : [pointerTo(report, 'report')]),
    ...suiteErrors.map((suite) => ({ message: `suite ${suite} failed outside its tests` })),
    ...failed.map((test) => ({ message: `${test.status}: ${testLabel(test)}`, file: test.file })),
  ];

  const placed = (test: TestRun['cases'][number]): TestCase => ({
    ...test,
    classname: [test.job, test.suite, test.classname].join('\n'),
  });
  const passed = cases.filter((test) => test.status === 'passed');
  if (suiteErrors.length === 0 && casesNotIn(failed.map(placed), passed.map(placed)).length === 0) {
    // The job's own result tells a rerun from two tests with one name. Without a job, nothing does.
    return jobs
      ? undefined
      : unverifiable('a test is listed as both failed and passed: a rerun, or two tests with one name', evidence);
  }
  const what =
    failed.length > 0 ? `${failed.length} of ${count(cases.length, 'test')}` : count(suiteErrors.length, 'suite');
  return contradicted(`${what} failed`, evidence, excuseFor(facts, report.value));
}

function excuseFor({ onBase, policy }: Facts, head: TestRun): string | undefined {
  const base = onBase.reports.tests;
  if (!isPresent(base)) {
    return jobsOn(onBase).some((job) => job.status === 'failed' && hasRole(policy, 'tests')(job))
      ? ON_BASE_TOO
      : undefined;
  }
  const newFailures = casesNotIn(head.cases.filter(isFailure), base.value.cases.filter(isFailure));
  const sameSuites = head.suiteErrors.every((suite) => base.value.suiteErrors.includes(suite));
  return newFailures.length === 0 && sameSuites ? ON_BASE_TOO : undefined;
}

function judgeCounts(facts: Facts, report: Present<TestRun>, jobs: Ruling | undefined, claimedCount?: string): Ruling {
  const { cases } = report.value;
  const { tests, passed, skipped } = countTests(cases);
  const evidence = [pointerTo(report, 'report'), ...(jobs?.evidence ?? [])];
  if (passed === 0) return unverifiable(tests === 0 ? 'the report lists no test' : 'every test was skipped', evidence);

  const reruns = cases.filter((test) => test.flaky || isFailure(test)).length;
  const summary = [
    `${count(passed, 'test')} passed, none failed`,
    skipped > 0 && `${skipped} skipped`,
    reruns > 0 && `${reruns} only ${AFTER_RETRY}`,
    jobs?.reason.endsWith(AFTER_RETRY) && `${AFTER_RETRY} of the job`,
  ]
    .filter(Boolean)
    .join(', ');
  const isClaimed = (some: readonly TestCase[]): boolean =>
    [countTests(some).passed, some.length].includes(Number(claimedCount));
  if (claimedCount === undefined || isClaimed(cases)) return verified(summary, evidence);

  const mismatch = `it says ${claimedCount}, but ${passed} of ${count(tests, 'test')} passed`;
  if (ranWithNewerTarget(facts)) return unverifiable(`${mismatch}; they include the target's newer tests`, evidence);
  if (facts.policy.tests.partialRuns) return unverifiable(`${mismatch}; only the affected tests run`, evidence);
  // An agent that ran the suite once has seen one job's tests, where a matrix runs them in each.
  if ([...new Set(cases.map((test) => test.job))].some((job) => isClaimed(cases.filter((test) => test.job === job)))) {
    return unverifiable(`${mismatch}; the number is that of one job alone`, evidence);
  }
  const folded = jobs && Number(claimedCount) > tests ? 'GitLab counts tests of the same name only once' : undefined;
  return contradicted(mismatch, evidence, folded);
}
