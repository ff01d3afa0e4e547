import { casesNotIn, didRun, testLabel } from '../guards/test-identity.ts';
import type { FileChange } from '../model/change.ts';
import { isPresent } from '../model/evidence.ts';
import { matchUp } from '../model/match-up.ts';
import { count } from '../model/words.ts';
import { isTestPath } from '../policy/path-rules.ts';
import { type ClaimCheck, contradicted, type Facts, lacking, pointerTo, unverifiable, verified } from './check.ts';

/** Tests that live in product files: Rust's, doctests, and Vitest's in-source tests. */
const INLINE_TEST = /#\[[\w:]*test|\bassert|\bexpect\(|^\s*>>> /;

export const testsAdded: ClaimCheck = {
  name: 'tests_added',
  guide: 'at least one test runs that the target branch lacks',
  report: 'tests',
  judge(facts) {
    const [base, head] = [facts.onBase.reports.tests, facts.onHead.reports.tests];
    if (!isPresent(head)) return lacking(head);
    if (!isPresent(base)) return lacking(base);
    const sources = [pointerTo(head, 'head'), pointerTo(base, 'base')];
    if (base.value.suiteErrors.length > 0 || base.value.cases.length === 0) {
      return unverifiable('the base ran no test, or not all of its suites, so old tests would look new', sources);
    }

    const unknown = casesNotIn(head.value.cases, base.value.cases);
    const baseJobs = new Set(base.value.cases.map((test) => test.job));
    // Moving a file changes the class of every test in it.
    const { gained } = matchUp(casesNotIn(base.value.cases, head.value.cases), unknown, (test) => test.name);
    const fresh = gained.filter((test) => didRun(test) && baseJobs.has(test.job));
    if (fresh.length > 0) {
      const evidence = fresh.map((test) => ({ message: `new: ${testLabel(test)}`, file: test.file }));
      return verified(`${count(fresh.length, 'test')} ran that the base does not have`, evidence);
    }
    if (unknown.length > 0)
      return unverifiable(
        'the tests that look new were moved or skipped, or ran in a job that the base lacks',
        sources,
      );
    const grown = facts.changes.filter((change) => gainsTestLines(facts, change));
    if (grown.length > 0) {
      return unverifiable(
        'test code grew, but no new test ran',
        grown.map(({ path }) => ({ message: 'gained lines', file: path })),
      );
    }
    if (head.value.suiteErrors.length > 0 || head.value.cases.length === 0 || facts.policy.tests.partialRuns) {
      return unverifiable('no new test ran, but the run on the head was not whole', sources);
    }
    return contradicted('every test that ran is on the base too, and no test file gained a line', sources);
  },
};

function gainsTestLines({ categoryOf }: Facts, { path, added, binary, status }: FileChange): boolean {
  if (isTestPath(path) || categoryOf(path) === 'tests') return added.length > 0 || (binary && status !== 'deleted');
  return added.some(({ text }) => INLINE_TEST.test(text));
}
