import { countTests } from '../formats/reports/counts.ts';
import { casesNotIn, didFail, outcomeLabel } from '../guards/test-identity.ts';
import { isPresent, type Present } from '../model/evidence.ts';
import type { Job } from '../model/pipeline.ts';
import type { TestCase } from '../model/reports.ts';
import type { TestRun } from '../model/snapshot.ts';
import { count, listOf } from '../model/words.ts';
import { hasRole } from '../policy/jobs.ts';
import {
  type ClaimCheck,
  contradicted,
  type Facts,
  lacking,
  pointerTo,
  type Ruling,
  unverifiable,
  verified,
} from './check.ts';
import { excuseForTests, failedOnBase, jobsOn } from './failure-excuses.ts';
import { AFTER_RETRY, ALLOWED_TO_FAIL, isAllowedFailure, judgeRole } from './job-results.ts';

export const testsPass: ClaimCheck = {
  name: 'tests_pass',
  guide: 'every test job passes on your last commit; `tests_pass: 120` also says that at least 120 pass',
  jobs: true,
  report: 'tests',
  judge(facts, claimedCount) {
    const testJobs = jobsOn(facts.onHead).filter(hasRole(facts.policy, 'tests'));
    // The project lives with these, so the other jobs can verify the claim.
    const known = testJobs.filter((job) => isAllowedFailure(job) && failedOnBase(facts, job));
    const setAside = known.length < testJobs.length ? known : [];
    const ruling = judgeTests(facts, testJobs, setAside, claimedCount);
    if (ruling.verdict !== 'verified' || setAside.length === 0) return ruling;
    const names = listOf(setAside.map(({ name }) => name));
    return { ...ruling, reason: `${ruling.reason}; ${names} failed as on the base, ${ALLOWED_TO_FAIL}` };
  },
};

function judgeTests(facts: Facts, testJobs: readonly Job[], setAside: readonly Job[], claimedCount?: string): Ruling {
  const jobs = facts.onHead.pipeline && judgeRole(facts, 'tests', setAside);
  const report = facts.onHead.reports.tests;
  if (isPresent(report)) {
    const optional = testJobs.filter((job) => job.allowFailure);
    const binding = withoutJobs(report, optional, testJobs);
    const failures = judgeFailures(facts, binding, jobs);
    if (failures) return failures;
    if (jobs && jobs.verdict !== 'verified') return jobs;
    const counted = withoutJobs(report, setAside, testJobs);
    const swallowed = optional.length > 0 && judgeFailures(facts, counted, jobs);
    if (swallowed) return unverifiable(`${swallowed.reason}, ${ALLOWED_TO_FAIL}`, swallowed.evidence);
    return judgeCounts(counted, jobs, claimedCount);
  }
  if (jobs && jobs.verdict !== 'verified') return jobs;

  const { reports, ancestor } = facts.onBase;
  const neverReported = report.state === 'missing' && reports.tests.state === 'missing' && !ancestor;
  if (!jobs || !neverReported) return lacking(report);
  if (claimedCount) return unverifiable(`${jobs.reason}, but there is no test report to count tests in`, jobs.evidence);
  return verified(
    `${jobs.reason}; this rests on job status alone, as the base has no test report either`,
    jobs.evidence,
  );
}

/** Shards share one suite, which is left out unless a job that is not allowed to fail has a part in it. */
function withoutJobs(report: Present<TestRun>, left: readonly Job[], all: readonly Job[]): Present<TestRun> {
  const suitesOf = (jobs: readonly Job[]): string[] => jobs.flatMap(({ name, group }) => [name, group]);
  const binding = suitesOf(all.filter((job) => !job.allowFailure));
  const suites = new Set(suitesOf(left).filter((suite) => !binding.includes(suite)));
  const cases = report.value.cases.filter(({ job = '' }) => !suites.has(job));
  return { ...report, value: { ...report.value, cases } };
}

function judgeFailures(facts: Facts, report: Present<TestRun>, jobs?: Ruling): Ruling | undefined {
  const { cases, suiteErrors } = report.value;
  const failed = cases.filter(didFail);
  if (failed.length + suiteErrors.length === 0) return undefined;
  const evidence = [
    ...(jobs?.verdict === 'contradicted' ? jobs.evidence : [pointerTo(report, 'report')]),
    ...suiteErrors.map((suite) => ({ message: `suite ${suite} failed outside its tests` })),
    ...failed.map((test) => ({ message: outcomeLabel(test), file: test.file })),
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
  return contradicted(`${what} failed`, evidence, excuseForTests(facts, report.value));
}

function judgeCounts(report: Present<TestRun>, jobs: Ruling | undefined, claimedCount?: string): Ruling {
  const { cases } = report.value;
  const { tests, passed, skipped } = countTests(cases);
  const evidence = [pointerTo(report, 'report'), ...(jobs?.evidence ?? [])];
  if (passed === 0) return unverifiable(tests === 0 ? 'the report lists no test' : 'every test was skipped', evidence);

  const reruns = cases.filter((test) => test.flaky || didFail(test)).length;
  const summary = [
    `${count(passed, 'test')} passed, none failed`,
    skipped > 0 && `${skipped} skipped`,
    reruns > 0 && `${reruns} only ${AFTER_RETRY}`,
    jobs?.reason.endsWith(AFTER_RETRY) && `${AFTER_RETRY} of the job`,
  ]
    .filter(Boolean)
    .join(', ');
  if (claimedCount === undefined || Number(claimedCount) === passed) return verified(summary, evidence);
  // An agent may have run only some of the tests, or counted them another way than GitLab does.
  return Number(claimedCount) <= cases.length
    ? verified(`${summary}; the claim says ${claimedCount}`, evidence)
    : unverifiable(`it says ${claimedCount}, but CI shows ${passed} of ${count(tests, 'test')} passed`, evidence);
}
