import { matchUp } from '../match-up.ts';
import { titleOf, type Weakening, weakeningAt } from './finding.ts';
import type { Marker } from './languages/dialect.ts';
import type { TestPairs } from './pair-tests.ts';
import type { Scope, TestFile } from './test-file.ts';

/** The shortest default among JavaScript's runners. Elsewhere a test has no timeout until it is given one. */
const JAVASCRIPT_DEFAULT_TIMEOUT = 2000;

/** Skips, expected failures, retries, timeouts and early exits that a test did not have before. */
export function addedMarkers({ pairs, gained, same }: TestPairs): Weakening[] {
  const findings = new Map<Marker, Weakening>();
  const report = (scope: Scope, marker: Marker, reason: string, certain = false): void => {
    if (findings.has(marker) && !(certain && !findings.get(marker)?.certain)) return;
    findings.set(marker, { ...weakeningAt(reason, scope.file, marker.at), ...(certain && { certain }) });
  };

  for (const [was, now] of pairs) {
    if (now.kind === 'file' && now.file.scopes.length > 1) continue;
    const { skip, xfail, retry, timeout, exit } = now.inForce;
    const had = was.inForce;
    const title = titleOf(now);
    if (skip && !skip.conditional && (!had.skip || had.skip.conditional)) {
      report(now, skip, `${title} is now skipped`, same.has(now) && surelyRan(was) && isWellRead(now));
    } else if (skip && !had.skip) report(now, skip, `${title} is now skipped under a condition`);
    if (xfail && !had.xfail) report(now, xfail, `${title} is now expected to fail`);
    if (retry && (!had.retry || (retry.amount ?? 0) > (had.retry.amount ?? 0))) {
      report(now, retry, `${title} is now retried${had.retry ? ' more often' : ''}`);
    }
    if (timeout && limitOf(now) > limitOf(was)) report(now, timeout, `the timeout of ${title} was raised`);
    if (exit && !had.exit && !had.skip) report(now, exit, `${title} can now return before its assertions`);
  }

  const inherited = new Set(pairs.map(([, now]) => now.inForce.skip));
  for (const scope of gained) {
    const { skip } = scope.inForce;
    // A test with no body is a note of work to do.
    const hasBody = scope.assertions.length > 0;
    if (skip && !skip.conditional && hasBody && !inherited.has(skip))
      report(scope, skip, `the new test ${titleOf(scope)} is skipped`);
  }
  return [...findings.values()];
}

/** An `only` switches off every other test, so it counts on a new test too. */
export function addedFocus(before: TestFile[], after: TestFile[]): Weakening[] {
  const focused = (files: TestFile[]): Scope[] =>
    files.flatMap((file) => file.scopes).filter((scope) => scope.markers.some(({ kind }) => kind === 'only'));
  const { gained } = matchUp(
    focused(before),
    focused(after),
    (scope) => `${scope.file.id}\0${scope.name}`,
    () => 'any',
  );
  return gained.map((scope) => ({
    ...weakeningAt(
      `${titleOf(scope)} is marked to run alone, which switches off the other tests`,
      scope.file,
      scope.start,
    ),
    // Inside a test it is more likely the thing being tested.
    ...(isWellRead(scope) && scope.parent?.kind !== 'test' && { certain: true }),
  }));
}

function isWellRead(scope: Scope): boolean {
  return scope.file.source.balanced;
}

function surelyRan(scope: Scope): boolean {
  const { source } = scope.file;
  const { skip, exit, xfail } = scope.inForce;
  const above = source.lineAt(scope.start).parent;
  const underCondition = above !== undefined && /^(?:if|unless|else|\} else)\b/.test(source.peek(above));
  const isEmpty = /^\s*(?:[})]|pass\b|end\b|$)/.test(source.peek({ start: scope.body, end: scope.end }));
  const exitsAtOnce = exit !== undefined && !exit.conditional;
  return (
    isWellRead(scope) &&
    !skip &&
    !xfail &&
    !exitsAtOnce &&
    !underCondition &&
    !(isEmpty && source.code[scope.body - 1] === '"')
  );
}

function limitOf({ inForce, file }: Scope): number {
  const unset = file.source.language === 'javascript' ? JAVASCRIPT_DEFAULT_TIMEOUT : Infinity;
  // Zero switches the timeout off.
  return (inForce.timeout?.amount ?? unset) || Infinity;
}
