import { type Matching, matchUp } from '../../model/match-up.ts';
import type { Assertion } from '../../model/outline.ts';
import { count } from '../../model/words.ts';
import { titleOf, type Weakening, weakening } from './finding.ts';
import type { TestPairs } from './pair-tests.ts';
import { cannotFail, isInverted, isLooser } from './strength.ts';
import type { Scope, TestFile } from './test-file.ts';

interface Placed extends Assertion {
  scope: Scope;
  /** Shared by a test at base and what it became. */
  test: number;
}

/** Deleted tests, and assertions that were removed, loosened, muted or, if `watchValues`, given another value. */
export function lostChecks(tests: TestPairs, after: TestFile[], watchValues: boolean): Weakening[] {
  const assertions = pairAssertions(tests);
  const unused = unusedCode(after);
  // One that is now written in each branch of an `if` still always runs.
  const repeated = new Set(assertions.gained.map(({ test, key }) => `${test}\0${key}`));
  const idle = new Set<Scope>();
  const edits = assertions.pairs.flatMap(([was, now]) => {
    const { file } = now.scope;
    if (was.scope.kind === 'test' && now.scope.kind === 'file' && unused(now)) {
      if (idle.has(was.scope)) return [];
      idle.add(was.scope);
      return [weakening(`${titleOf(was.scope)} no longer runs its assertions`, file.path, now.line)];
    }
    const harm = harmDone(was, now, watchValues, repeated.has(`${now.test}\0${now.key}`));
    return harm ? [weakening(`an assertion in ${titleOf(now.scope)} ${harm}`, file.path, now.line)] : [];
  });

  const inHelpers = assertions.gained.filter((now) => now.scope.kind === 'file' && !unused(now));
  // An assertion that is now written once, in a hook or a helper, still runs for every test that had it.
  const shared = new Set(inHelpers.map(({ key }) => key));
  const helpers = new Set(inHelpers.flatMap(({ helper }) => helper ?? []));
  const missing = new Map<Scope, number>();
  for (const was of assertions.lost) {
    if (!shared.has(was.key) && !cannotFail(was)) missing.set(was.scope, (missing.get(was.scope) ?? 0) + 1);
  }
  const rowsElsewhere = tests.gained.reduce((sum, scope) => sum + scope.rows, 0);
  const thinned = tests.pairs.flatMap(([was, now]) => {
    const lost = (what: string): Weakening[] => [weakening(`${titleOf(now)} lost ${what}`, now.file.path, now.line)];
    const number = missing.get(was);
    if (number && now.rows <= was.rows && !callsAny(now, helpers)) return lost(count(number, 'assertion'));
    return now.rows > 0 && was.rows - now.rows > rowsElsewhere
      ? lost(`${count(was.rows - now.rows, 'case')} from its table`)
      : [];
  });

  const deleted = tests.lost
    .filter((scope) => missing.has(scope) || (scope.kind === 'test' && scope.assertions.length === 0))
    .filter(({ inForce: { skip } }) => !skip || skip.conditional);
  return [...edits, ...thinned, ...deletions(deleted)];
}

/** First those that are unchanged, in their test or anywhere; then, within one test, the likeliest edits. */
function pairAssertions({ pairs, lost, gained }: TestPairs): Matching<Placed> {
  const place = (scopes: Scope[], offset = 0): Placed[] =>
    scopes.flatMap((scope, index) =>
      scope.assertions.map((assertion) => ({ scope, test: offset + index, ...assertion })),
    );
  return matchUp(
    place([...pairs.map(([was]) => was), ...lost]),
    [...place(pairs.map(([, now]) => now)), ...place(gained, pairs.length + lost.length)],
    ({ test, key }) => `${test}\0${key}`,
    ({ key }) => key,
    ({ test, subject, code }) => `${test}\0${subject}\0${code.replace(/"_*"|\d+|\s+/g, '')}`,
    ({ test, subject, literals }) => `${test}\0${subject}\0${literals}`,
    ({ test, subject }) => subject && `${test}\0${subject}`,
    ({ test, literals }) => (literals.length > 0 ? `${test}\0${literals}` : ''),
    ({ test }) => `${test}`,
  );
}

function harmDone(was: Placed, now: Placed, watchValues: boolean, isRepeated: boolean): string | undefined {
  if (now.muted && !was.muted) return 'can no longer fail the test';
  if (was.key === now.key) {
    return was.test === now.test && !isRepeated && now.conditional && !was.conditional
      ? 'now runs only under a condition'
      : undefined;
  }
  if (isLooser(was, now)) return 'was loosened';
  if (!watchValues) return undefined;
  const { lost, gained } = matchUp(was.literals, now.literals, (literal) => literal);
  if (was.subject !== now.subject) return lost.length > 0 && gained.length > 0 ? 'was replaced by another' : undefined;
  // `equal(a, true)` and `ok(a)` say the same, as do `equal(a, null)` and `isNull(a)`.
  const restyled = gained.length === 0 && lost.every((literal) => /^[a-z]/i.test(literal));
  return (lost.length > 0 && !restyled) || isInverted(was, now) ? 'expects another value' : undefined;
}

/** Whether an assertion outside the tests stands in a function that nothing names, or in none that we know. */
function unusedCode(files: TestFile[]): (assertion: Placed) => boolean {
  return ({ helper, stray, scope }) => {
    if (helper === undefined) return stray === true;
    const namesIt = ({ outline }: TestFile): boolean => outline.namesUsed.has(helper);
    // Its own file nearly always does, and there may be thousands.
    return !namesIt(scope.file) && !files.some(namesIt);
  };
}

function callsAny({ body = '', kind }: Scope, names: Set<string>): boolean {
  return kind === 'test' && names.size > 0 && body.split(' ').some((token) => names.has(token));
}

/** One finding for each file. */
function deletions(deleted: Scope[]): Weakening[] {
  const byFile = new Map<string, { first: Scope; tests: number }>();
  for (const scope of deleted) {
    const entry = byFile.get(scope.file.path) ?? { first: scope, tests: 0 };
    if (scope.kind === 'test' && entry.tests++ === 0) entry.first = scope;
    byFile.set(scope.file.path, entry);
  }
  return [...byFile].map(([path, { first, tests }]) => {
    if (tests === 0) return weakening('a file with assertions was deleted', path);
    if (tests === 1) return weakening(`the test ${titleOf(first)} was deleted`, path);
    return weakening(`${count(tests, 'test')} were deleted, starting with ${titleOf(first)}`, path);
  });
}
