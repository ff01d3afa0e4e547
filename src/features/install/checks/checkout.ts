import { coverageAdvice } from '../../../core/coverage/runners.ts';
import type { CiOutline, DefinedJob } from '../../../core/formats/gitlab-ci.ts';
import { type SetupFinding, VERIFY_COPY } from '../../../core/model/setup.ts';
import { count, listOf } from '../../../core/model/words.ts';
import { defaultPolicy } from '../../../core/policy/default.ts';
import { hasRole, named } from '../../../core/policy/jobs.ts';
import type { Policy } from '../../../core/policy/schema.ts';
import { findingOf, problem, runChecks, type SetupCheck, warning } from './diagnosis.ts';

/** How a file that init manages compares with this package's. */
export type Freshness = 'missing' | 'outdated' | 'current';

/** What the checks know of a repository's files. */
export interface CheckoutFacts {
  /** Unset when there is no policy file. */
  policy?: Policy;
  /** A sentence for each category glob that matches no file. */
  idleGlobs?: string[];
  /** Unset when there is no CI file, or it is kept elsewhere. */
  ci?: CiOutline;
  /** Every file of the checkout. */
  paths: readonly string[];
  claimsSection: Freshness;
  verifyCopy: Freshness;
}

const INIT_AND_PUSH = 'Run `permit init`, then commit and push what it writes.';
const WITH_NO_CI_FILE = `${INIT_AND_PUSH} It leaves Auto DevOps and a CI file that is kept elsewhere alone: there, include ${VERIFY_COPY} yourself.`;

export function testJobsOf(ci: CiOutline | undefined, policy = defaultPolicy()): DefinedJob[] {
  const isTest = hasRole(policy, 'tests');
  return ci?.jobs.filter((job) => isTest({ ...job, group: job.name })) ?? [];
}

/** GitLab refuses a whole pipeline that has a job in a stage which it does not list. */
export function verifierStage(ci: CiOutline | undefined): string {
  if (!ci || ci.stages.includes('test')) return 'test';
  const usable = ci.stages.filter((stage) => !stage.startsWith('.'));
  return testJobsOf(ci).find(({ stage }) => usable.includes(stage))?.stage ?? usable[0] ?? '.post';
}

const policyFile: SetupCheck<CheckoutFacts> = {
  name: 'policy',
  *faults({ policy, idleGlobs = [] }) {
    for (const idle of idleGlobs)
      yield warning(idle, "Correct it or remove it. A glob starts at the repository's root.");
    if (!policy) yield problem('there is no policy', INIT_AND_PUSH);
    else if (Object.keys(policy.agents).length === 0)
      yield warning(
        'the policy lists no agent, so nothing earns a level',
        "Add each agent's account under `agents` in the policy.",
      );
  },
  passed: ({ policy }) =>
    policy && `the policy lists ${count(Object.keys(policy.agents).length, 'agent')}, in ${policy.mode} mode`,
};

const claimsSection: SetupCheck<CheckoutFacts> = {
  name: 'agents_md',
  *faults({ claimsSection: state }) {
    if (state === 'missing') yield warning('AGENTS.md does not tell agents how to write claims', INIT_AND_PUSH);
    if (state === 'outdated')
      yield warning("the Claims section of AGENTS.md differs from this package's", INIT_AND_PUSH);
  },
  passed: () => 'AGENTS.md tells agents how to write claims',
};

/** By any route: our copy, the component, or a job of the project's own. */
export function runsVerifiers(ci: CiOutline | undefined, policy = defaultPolicy()): boolean {
  const isVerdictJob = named(policy.jobs.verdicts);
  return (
    !!ci && (ci.includes.includes(VERIFY_COPY) || ci.jobs.some((job) => isVerdictJob({ ...job, group: job.name })))
  );
}

const verifierJob: SetupCheck<CheckoutFacts> = {
  name: 'verifier_job',
  *faults({ ci, policy, verifyCopy }) {
    if (!runsVerifiers(ci, policy))
      yield warning(
        'no job runs the verifiers, so claims such as flaky_fixed stay unverifiable',
        ci ? INIT_AND_PUSH : WITH_NO_CI_FILE,
      );
    else if (ci?.includes.includes(VERIFY_COPY) && verifyCopy !== 'current')
      yield (verifyCopy === 'missing' ? problem : warning)(`${VERIFY_COPY} is ${verifyCopy}`, INIT_AND_PUSH);
  },
  passed: () => 'a job runs the verifiers',
};

const testJobs: SetupCheck<CheckoutFacts> = {
  name: 'test_jobs',
  *faults({ ci, policy }) {
    if (!ci) return;
    const jobs = testJobsOf(ci, policy);
    const namesOf = (some: readonly DefinedJob[]): string => listOf(some.map(({ name }) => name));
    const unlisted = testJobsOf(ci).filter((job) => !jobs.includes(job));
    const silent = jobs.filter(({ reports }) => !reports.includes('junit'));
    if (unlisted.length > 0)
      yield warning(
        `tests_pass ignores ${namesOf(unlisted)}, which the policy does not list`,
        'If that runs tests, add it to `jobs.tests` in the policy.',
      );
    if (!ci.whole) return;
    if (jobs.length === 0)
      yield warning(
        'no job runs tests, so tests_pass stays unverifiable',
        'Add one, or name it under `jobs.tests` in the policy.',
      );
    if (silent.length > 0)
      yield warning(
        `no JUnit report comes from ${namesOf(silent)}, so only the job's status can be checked`,
        'Write one (pytest --junitxml=junit.xml, for example) and declare it under `artifacts:reports:junit`, with `when: always`.',
      );
    if (jobs.length > 0 && !ci.hasRequestPipelines)
      yield warning(
        'the tests run only in branch pipelines, so the verifier job would run in a pipeline of its own, which "Pipelines must succeed" takes for the whole',
        'Run them in merge request pipelines: under `workflow:rules`, add `if: $CI_MERGE_REQUEST_IID`, `if: $CI_COMMIT_TAG` and `if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH`.',
      );
  },
  passed({ ci, policy }) {
    const names = testJobsOf(ci, policy).map(({ name }) => name);
    return names.length > 0 ? `tests run in ${listOf(names)}` : undefined;
  },
};

function coverageJobsOf({ ci, policy }: CheckoutFacts): DefinedJob[] {
  const tests = testJobsOf(ci, policy);
  const keepsProfile = (job: DefinedJob): boolean => tests.includes(job) && /lcov|cover\w*\.(out|txt)/.test(job.keeps);
  return ci?.jobs.filter((job) => job.reports.includes('coverage_report') || keepsProfile(job)) ?? [];
}

const testedCode: SetupCheck<CheckoutFacts> = {
  name: 'tested_code',
  *faults(facts) {
    const { ci, policy, paths } = facts;
    const jobs = testJobsOf(ci, policy);
    if (jobs.length === 0 || coverageJobsOf(facts).length > 0 || policy?.verifiers.proof.command) return;
    yield warning(
      'no job declares line coverage, and the policy has no command for proof, so code never merges hands-off',
      coverageAdvice(paths, jobs.map(({ script }) => script).join('\n')),
    );
  },
  passed(facts) {
    const names = coverageJobsOf(facts).map(({ name }) => name);
    return names.length > 0 ? `line coverage comes from ${listOf(names)}` : undefined;
  },
};

export function diagnoseCheckout(facts: CheckoutFacts): SetupFinding[] {
  return runChecks([policyFile, claimsSection, verifierJob, testJobs, testedCode], facts).map(findingOf);
}
