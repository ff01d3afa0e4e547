import { isAllowedFailure } from '../../core/claims/job-results.ts';
import { keptOutput } from '../../core/formats/test-output.ts';
import { hasCode } from '../../core/model/errors.ts';
import { absent, present } from '../../core/model/evidence.ts';
import type { Reports, TestRun } from '../../core/model/snapshot.ts';
import { clip } from '../../core/model/words.ts';
import { hasRole } from '../../core/policy/jobs.ts';
import type { Policy } from '../../core/policy/schema.ts';
import { ifAllowed } from '../gitlab/client.ts';
import { type Suite, testSuites, testSummary } from '../gitlab/pipelines.ts';
import type { ProjectRef } from '../gitlab/projects.ts';
import { hasExpired, isUnplayed, unfinished } from './job-state.ts';
import type { CiJob, CiRun } from './pipeline-jobs.ts';

const STATUSES = { success: 'passed', failed: 'failed', error: 'errored', skipped: 'skipped' } as const;

/** GitLab's test report, which every token may read. It gives zeros for whatever it lost, so the jobs vouch for it. */
export async function readTestReport(
  project: ProjectRef,
  run: CiRun,
  commit: string,
  policy: Policy,
  now: number,
): Promise<Reports['tests']> {
  const source = { name: `the tests of ${run.source.name}`, url: `${run.source.url}/test_report` };
  const jobs = run.jobs.filter(hasRole(policy, 'tests')).filter((job) => !isUnplayed(job));
  if (run.gap) return absent('forbidden', run.gap);
  if (jobs.length === 0)
    return absent(run.status === 'running' ? 'pending' : 'missing', `${run.source.name} has no test job`);
  const notDone = unfinished(jobs);
  if (notDone) return notDone;

  const suites = await suitesOf(jobs, (id) => testSuites(project, id)).catch((error: unknown) => {
    if (!hasCode(error, 'TOO_LARGE')) throw error;
  });
  if (!suites) return absent('forbidden', 'the test report is too large, or cannot be read with this token', source);
  const broken = [...suites.values()].find((suite) => suite.suite_error);
  if (broken)
    return absent(
      'unreadable',
      `GitLab could not read the report of ${broken.name}: ${clip(broken.suite_error ?? '', 200)}`,
      source,
    );

  const hasCases = (job: CiJob): boolean => (suiteOf(job, suites)?.total_count ?? 0) > 0;
  const silent = jobs.filter((job) => !hasCases(job));
  const once = silent.length > 0 ? await suitesOf(silent, (id) => testSummary(project, id)) : undefined;
  const expired = silent.find(
    (job) => (suiteOf(job, once)?.total_count ?? 0) > 0 || (job.reports.includes('junit') && hasExpired(job, now)),
  );
  if (expired)
    return absent('expired', `the test report of job ${expired.name} has expired, or is closed to this token`, source);

  const reporting = jobs.filter((job) => job.reports.includes('junit'));
  if (reporting.length === 0 && !jobs.some(hasCases))
    return absent('missing', `the test jobs of ${run.source.name} left no JUnit report`, source);
  const isLost = (job: CiJob): boolean =>
    !reporting.includes(job) &&
    !isAllowedFailure(job) &&
    (reporting.some(({ group }) => group === job.group) || (job.status === 'failed' && !hasCases(job)));
  const lost = jobs.find(isLost);
  if (lost) return absent('unreadable', `job ${lost.name} left no test report, so the results are partial`, source);
  const mixed = run.jobs.find((job) => spoilsSuite(job, jobs, suites));
  if (mixed)
    return absent(
      'unreadable',
      `GitLab reports the tests of job ${mixed.name}, which failed, as one suite with those of jobs that passed; give it a name that differs before the brackets`,
      source,
    );
  return present({ cases: [...suites.values()].flatMap(casesOf), suiteErrors: [] }, commit, source);
}

/** Only a matrix job has a suite of its own name, and nothing in a job's listing says that it is one. */
function suiteOf({ name, group }: CiJob, suites?: ReadonlyMap<string, Suite>): Suite | undefined {
  return suites?.get(name) ?? suites?.get(group);
}

/** A failure that does not count, in one suite with tests that do, would pass for theirs. */
function spoilsSuite(job: CiJob, testJobs: readonly CiJob[], suites: ReadonlyMap<string, Suite>): boolean {
  const suite = suiteOf(job, suites);
  if (!suite || job.status !== 'failed' || !job.reports.includes('junit')) return false;
  const binding = testJobs.filter((other) => !other.allowFailure && suiteOf(other, suites) === suite);
  return binding.length > 0 && binding.every(({ status }) => status === 'passed');
}

/** Each pipeline is asked for its own jobs: only a newer GitLab puts a child pipeline in the report of its parent. */
async function suitesOf(
  jobs: readonly CiJob[],
  read: (pipeline: number) => Promise<Suite[]>,
): Promise<Map<string, Suite> | undefined> {
  const suites = new Map<string, Suite>();
  for (const pipeline of new Set(jobs.map((job) => job.pipelineId))) {
    const found = await ifAllowed(read(pipeline));
    if (!found) return undefined;
    const byName = new Map(found.map((suite) => [suite.name, suite]));
    const wanted = jobs.filter((job) => job.pipelineId === pipeline).map((job) => suiteOf(job, byName));
    for (const suite of found.filter((each) => wanted.includes(each)))
      suites.set(suite.name, joined(suites.get(suite.name), suite));
  }
  return suites;
}

/** Two pipelines can each have a job of this name, and a parent's suite may already hold its child's cases. */
function joined(earlier: Suite | undefined, suite: Suite): Suite {
  if (!earlier) return suite;
  const key = ({ classname, name, status }: Suite['test_cases'][number]): string =>
    [classname, name, status].join('\n');
  const known = new Set(earlier.test_cases.map(key));
  const cases = [...earlier.test_cases, ...suite.test_cases.filter((test) => !known.has(key(test)))];
  return {
    ...suite,
    test_cases: cases,
    total_count: Math.max(cases.length, earlier.total_count, suite.total_count),
    suite_error: earlier.suite_error ?? suite.suite_error,
  };
}

function casesOf({ name: job, test_cases }: Suite): TestRun['cases'] {
  return test_cases.map(({ name, classname, file, status, system_output }) => ({
    job,
    suite: '',
    name,
    classname,
    file: file ?? undefined,
    status: STATUSES[status],
    output: (status === 'failed' || status === 'error') && system_output ? keptOutput(system_output) : undefined,
  }));
}
