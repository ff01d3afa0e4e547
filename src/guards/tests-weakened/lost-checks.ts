import { count } from '../../model/words.ts';
import { matchUp } from '../match-up.ts';
import type { Assertion } from './assertions.ts';
import { titleOf, type Weakening, weakening, weakeningAt } from './finding.ts';
import type { TestPairs } from './pair-tests.ts';
import { cannotFail, isLooser } from './strength.ts';
import type { Scope } from './test-file.ts';

interface Placed extends Assertion {
  scope: Scope;
  /** Shared by a test at base and what it became. */
  test: number;
}

/** Deleted tests, and assertions that were removed, loosened, muted or, if `watchValues`, given another value. */
export function lostChecks(tests: TestPairs, watchValues: boolean): Weakening[] {
  const place = (scopes: Scope[], offset: number): Placed[] =>
    scopes.flatMap((scope, index) =>
      scope.assertions.map((assertion) => ({ ...assertion, scope, test: offset + index })),
    );
  const before = place([...tests.pairs.map(([was]) => was), ...tests.lost], 0);
  const after = [
    ...place(
      tests.pairs.map(([, now]) => now),
      0,
    ),
    ...place(tests.gained, tests.pairs.length + tests.lost.length),
  ];

  const kept = matchUp(
    before,
    after,
    ({ test, key }) => `${test}\0${key}`,
    ({ key }) => key,
  );
  const edited = matchUp(
    kept.lost,
    kept.gained,
    ({ test, subject, code }) => `${test}\0${subject}\0${code.replace(/"_*"|\d+|\s+/g, '')}`,
    ({ test, subject, literals }) => `${test}\0${subject}\0${literals}`,
    ({ test, subject }) => subject && `${test}\0${subject}`,
    ({ test, literals }) => (literals.length > 0 ? `${test}\0${literals}` : ''),
    ({ test }) => `${test}`,
  );

  const findings: Weakening[] = [];
  const report = (now: Placed, what: string): number =>
    findings.push(weakeningAt(`an assertion in ${titleOf(now.scope)} ${what}`, now.scope.file, now.start));
  for (const [was, now] of [...kept.pairs, ...edited.pairs]) {
    if (now.muted && !was.muted) report(now, 'can no longer fail the test');
    else if (was.key === now.key) continue;
    else if (isLooser(was, now)) report(now, 'was loosened');
    else if (watchValues && expectsAnotherValue(was, now)) report(now, 'expects another value');
  }

  const missing = new Map<Scope, number>();
  const helpers = helperNames(edited.gained);
  // An assertion that is now written once, in a hook or a helper, still runs for every test that had it.
  const shared = new Set(edited.gained.filter(({ scope }) => scope.kind === 'file').map(({ key }) => key));
  for (const was of edited.lost) {
    if (!shared.has(was.key) && !cannotFail(was)) missing.set(was.scope, (missing.get(was.scope) ?? 0) + 1);
  }
  for (const [was, now] of tests.pairs) {
    const lost = missing.get(was);
    if (lost && !callsAny(now, helpers) && !(now.rows > was.rows)) {
      findings.push(weakeningAt(`${titleOf(now)} lost ${count(lost, 'assertion')}`, now.file, now.start));
    }
  }
  const rows = (scopes: Scope[]): number => scopes.reduce((sum, scope) => sum + scope.rows, 0);
  const rowsMoved = rows(tests.gained);
  for (const [was, now] of tests.pairs) {
    if (now.rows > 0 && was.rows - now.rows > rowsMoved) {
      findings.push(
        weakeningAt(`${titleOf(now)} lost ${count(was.rows - now.rows, 'case')} from its table`, now.file, now.start),
      );
    }
  }
  const deleted = tests.lost.filter(
    (scope) => missing.has(scope) || (scope.kind === 'test' && scope.assertions.length === 0),
  );
  return [...findings, ...deletions(deleted.filter(({ inForce }) => !inForce.skip || inForce.skip.conditional))];
}

function expectsAnotherValue(was: Placed, now: Placed): boolean {
  const { lost, gained } = matchUp(was.literals, now.literals, (literal) => literal);
  return lost.length > 0 && gained.length > 0;
}

/** The functions outside any test that gained an assertion. */
function helperNames(gained: Placed[]): Set<string> {
  const names = new Set<string>();
  for (const { scope, start } of gained.filter((assertion) => assertion.scope.kind === 'file')) {
    const { source } = scope.file;
    let line = source.lineAt(start).parent;
    for (let depth = 0; line && depth < 6; line = line.parent, depth++) {
      const name = /\b(?:function|def|fn|void|const|macro_rules!|func(?: \([^()]*\))?) +(\w+)/.exec(
        source.peek(line),
      )?.[1];
      if (name) names.add(name);
    }
  }
  return names;
}

function callsAny({ file, own, kind }: Scope, names: Set<string>): boolean {
  return (
    kind === 'test' && names.size > 0 && own.some((span) => file.source.tokens(span).some((token) => names.has(token)))
  );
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
    const reason =
      tests === 1
        ? `the test ${titleOf(first)} was deleted`
        : `${count(tests, 'test')} were deleted, starting with ${titleOf(first)}`;
    return weakening(reason, path);
  });
}
