import { ON_BASE_TOO } from '../claims/check.ts';
import {
  DOCS_ALONE,
  excuseForJobs,
  excuseForTests,
  FAILS_ELSEWHERE,
  jobsOn,
  KNOWN_FLAKE,
} from '../claims/failure-excuses.ts';
import { needsOf } from '../claims/index.ts';
import { ranWithNewerTarget } from '../claims/job-results.ts';
import { verdictPointers } from '../claims/verifier-claims.ts';
import { didFail, testLabel } from '../guards/test-identity.ts';
import { isPresent } from '../model/evidence.ts';
import type { Job } from '../model/pipeline.ts';
import { type AtFault, claimLabel, isDeclared, type Pointer, type Unblock } from '../model/verification.ts';
import { clip } from '../model/words.ts';
import { isRecomputed } from '../verifiers.ts';
import type { Case } from './case.ts';
import { STACKED } from './excuses.ts';
import { faultOfTest } from './failed-tests.ts';
import { ranUnasked } from './statements.ts';

/** What the agent can do now comes before what it has to wait for. */
const STEP_ORDER = ['fix', 'correct_claim', 'rebase', 'retry', 'wait'] as const;

interface Remedy {
  step: (typeof STEP_ORDER)[number];
  next: string;
}

/** One thing that blocks. */
interface Cause extends Remedy {
  faults: () => AtFault[];
}

/** These describe a change. When one is untrue, the work may well be right. */
const DESCRIPTIVE = [
  'docs_only',
  'only_touches',
  'no_new_dependencies',
  'no_migrations',
  'no_ci_change',
  'tests_added',
];
const MAX_FAULTS = 10;
/** Each is compared with the base's whole report. */
const MAX_TESTS_EXPLAINED = 50;

/** For a blocked change: the one step to take next, and the faults that it is about. */
export function howToUnblock(facts: Case): { unblock: Unblock; next: string } {
  const causes = facts.results.some((result) => isDeclared(result) && result.excuse === STACKED)
    ? [{ step: 'rebase' as const, next: 'Rebase it onto the target, leaving out those commits.', faults: () => [] }]
    : [...inTests(facts), ...inVerdicts(facts), ...inClaims(facts), ...inJobs(facts)];
  const ordered = causes.toSorted((a, b) => STEP_ORDER.indexOf(a.step) - STEP_ORDER.indexOf(b.step));
  const { step, next }: Remedy = ordered[0] ?? { step: 'fix', next: 'Fix what the pipeline reports, and push.' };
  const faults = ordered
    .filter((cause) => cause.step === step)
    .slice(0, MAX_FAULTS)
    .flatMap((cause) => cause.faults())
    .slice(0, MAX_FAULTS);
  const { ofHead, accounts = [] } = facts.request?.pushers ?? {};
  return { unblock: { step, account: [ofHead, ...accounts].find(facts.identity.isAgent)?.username, faults }, next };
}

function failedJobs({ onHead }: Case): Job[] {
  return jobsOn(onHead).filter(({ status, allowFailure }) => status === 'failed' && !allowFailure);
}

/** Leaves out a test whose job may fail, or passed on a rerun, unless that is what contradicts a claim. */
function failedTests(facts: Case) {
  const { tests } = facts.onHead.reports;
  const failed = isPresent(tests) ? tests.value.cases.filter(didFail) : [];
  const ofFailedJobs = failed.filter((test) => failedJobs(facts).some((job) => ranIn(test, job)));
  const isClaimed = facts.results.some(
    (result) => result.claim === 'tests_pass' && result.verdict === 'contradicted' && isDeclared(result),
  );
  return ofFailedJobs.length === 0 && isClaimed ? failed : ofFailedJobs;
}

function ranIn(test: { job?: string }, { name, group }: Job): boolean {
  return test.job === name || test.job === group;
}

function inTests(facts: Case): Cause[] {
  const failed = failedTests(facts);
  // The whole is excused only when each test is, so one that is not cannot hide past the limit.
  const groups = [...failed.slice(0, MAX_TESTS_EXPLAINED).map((test) => [test]), failed.slice(MAX_TESTS_EXPLAINED)];
  return groups.flatMap((cases) => {
    const [test] = cases;
    if (!test) return [];
    const job = failedJobs(facts).find((one) => ranIn(test, one));
    const what = failed.length === 1 ? `the test "${clip(testLabel(test), 80)}"` : 'the failing tests';
    const remedy = remedyFor(facts, excuseForTests(facts, { cases, suiteErrors: [] }), what, job);
    return { ...remedy, faults: () => [faultOfTest(test, facts, facts.onHead.reports.tests.source?.url)] };
  });
}

/** The jobs that no failed test or verdict accounts for. */
function inJobs(facts: Case): Cause[] {
  const tests = failedTests(facts);
  const ofVerifiers = failedVerdicts(facts).map(({ source }) => source.url);
  return failedJobs(facts)
    .filter((job) => !tests.some((test) => ranIn(test, job)) && !(job.url && ofVerifiers.includes(job.url)))
    .map((job) => ({
      ...(job.outage
        ? { step: 'retry', next: `Retry job ${job.name}: ${job.outage}.` }
        : remedyFor(facts, excuseForJobs(facts, [job]), `the failure of job ${job.name}`, job)),
      faults: () => [{ message: `job ${clip(job.name, 200)} failed`, url: job.url, places: [] }],
    }));
}

function remedyFor(facts: Case, excuse: string | undefined, what: string, job?: Job): Remedy {
  const { request, onBase } = facts;
  const retry = job ? `Retry job ${job.name}` : 'Run the tests again';
  if (excuse === KNOWN_FLAKE || excuse === DOCS_ALONE) return { step: 'retry', next: `${retry}: ${excuse}.` };
  if (FAILS_ELSEWHERE.includes(excuse)) {
    const target = request?.target ?? 'the default branch';
    const isStillRed = request?.branch ? request.branch.red !== undefined : Boolean(onBase.otherFailures?.length);
    if (request?.behind && !isStillRed)
      return { step: 'rebase', next: `Rebase on ${target}, which had this failure too and has moved on.` };
    if (excuse !== ON_BASE_TOO && request?.branch && !isStillRed)
      return { step: 'retry', next: `${retry}: ${target} had this failure too, and passes now.` };
    return {
      step: 'wait',
      next: `Wait until ${target} is mended, then rebase. It fails there too, without this change.`,
    };
  }
  if (jobsOn(onBase).some(({ group, status }) => status === 'pending' && group === job?.group))
    return { step: 'wait', next: "Wait for the base's pipeline, which will show whether this change is at fault." };
  const first = ranWithNewerTarget(facts) ? ' It ran with newer commits of the target, so rebase to see it.' : '';
  return { step: 'fix', next: `Fix ${what}${request ? ', and push' : ''}.${first}` };
}

function failedVerdicts(facts: Case) {
  return Object.entries(facts.verdicts).flatMap(([name, found]) =>
    isPresent(found) && ['FAIL', 'BROKEN'].includes(found.value.outcome) && !ranUnasked(facts, name) ? [found] : [],
  );
}

function inVerdicts(facts: Case): Cause[] {
  const isPipelineRed = failedTests(facts).length + inJobs(facts).length > 0;
  return failedVerdicts(facts).flatMap((found) => {
    const { verifier, outcome, evidence } = found.value;
    const jobBroke = outcome === 'BROKEN' && !isRecomputed(verifier);
    // A verifier that runs the code breaks on the same failure, and no retry of it would help.
    if (jobBroke && isPipelineRed) return [];
    const remedy: Remedy = jobBroke
      ? {
          step: 'retry',
          next: `Retry ${found.source.name}. If the ${verifier} verifier breaks again, mend its set-up.`,
        }
      : { step: 'fix', next: `Fix what the ${verifier} verifier reports.` };
    const faults = verdictPointers(found, evidence.filter(({ kind }) => kind !== 'caught').slice(0, MAX_FAULTS));
    return { ...remedy, faults: () => faults.map(asFault) };
  });
}

/** The contradicted claims that no failed test, job or verdict accounts for. */
function inClaims(facts: Case): Cause[] {
  const verifiers = failedVerdicts(facts).map(({ value }) => value.verifier);
  const hasFailure = failedJobs(facts).length + failedTests(facts).length > 0;
  return facts.results
    .filter((result) => isDeclared(result) && result.verdict === 'contradicted')
    .flatMap((result): Cause[] => {
      const [{ jobs = false, verifier = '' } = {}] = needsOf([result]);
      const located = result.evidence.filter(({ file }) => file !== undefined);
      const isExplained = jobs && hasFailure && (result.claim === 'tests_pass' || located.length === 0);
      if (isExplained || verifiers.includes(verifier)) return [];
      const label = clip(claimLabel(result), 120);
      const faults = (): AtFault[] => (located.length > 0 ? located : [{ message: result.reason }]).map(asFault);
      if (DESCRIPTIVE.includes(result.claim) && !result.standing) {
        const next = `Correct the claim ${label}, or take out of the change what contradicts it.`;
        return [{ step: 'correct_claim', next, faults }];
      }
      return [{ ...remedyFor(facts, result.excuse, `what contradicts ${label}`), faults }];
    });
}

function asFault({ message, url, file, line }: Pointer): AtFault {
  return { message: clip(message, 300), url, places: file ? [{ file: clip(file, 500), line }] : [] };
}
