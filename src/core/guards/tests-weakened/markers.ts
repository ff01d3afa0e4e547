import { matchUp } from '../../model/match-up.ts';
import type { Marker } from '../../model/outline.ts';
import { titleOf, type Weakening, weakening } from './finding.ts';
import type { TestPairs } from './pair-tests.ts';
import type { Scope, TestFile } from './test-file.ts';

/** Skips, expected failures, retries, timeouts and early exits that a test did not have before. */
export function addedMarkers({ pairs, gained, same }: TestPairs): Weakening[] {
  const findings = new Map<Marker, Weakening>();
  const grown = new Set(pairs.filter(([was, now]) => now.rows > was.rows).map(([, now]) => now));
  const report = (scope: Scope, marker: Marker, reason: string, certain = false): void => {
    // A marked row in a table that grew is most likely the new one.
    if (marker.onRow && grown.has(scope)) return;
    if (findings.has(marker) && !(certain && !findings.get(marker)?.certain)) return;
    findings.set(marker, { ...weakening(reason, scope.file.path, marker.line), ...(certain && { certain }) });
  };

  for (const [was, now] of pairs) {
    if (now.kind === 'file' && now.file.scopes.length > 1) continue;
    const { skip, xfail, retry, timeout, exit } = now.inForce;
    const had = was.inForce;
    const title = titleOf(now);
    if (skip && !skip.conditional && (!had.skip || had.skip.conditional)) {
      report(
        now,
        skip,
        `${title} is now skipped`,
        same.has(now) && surelyRan(was) && isWellRead(now) && now.alwaysDeclared,
      );
    } else if (skip && !had.skip) report(now, skip, `${title} is now skipped under a condition`);
    else if (skip && had.skip?.conditional) {
      const known = new Set(skipsOf(was).map((marker) => marker.condition));
      const other = skipsOf(now).find((marker) => !known.has(marker.condition));
      if (other) report(now, other, `${title} is now skipped under another condition`);
    }
    if (xfail && !had.xfail) report(now, xfail, `${title} is now expected to fail`);
    if (retry && (!had.retry || (retry.amount ?? 0) > (had.retry.amount ?? 0))) {
      report(now, retry, `${title} is now retried${had.retry ? ' more often' : ''}`);
    }
    if (timeout && limitOf(now) > limitOf(was)) report(now, timeout, `the timeout of ${title} was raised`);
    if (exit && (!had.exit || (had.exit.conditional && !exit.conditional)))
      report(now, exit, `${title} can now return before its assertions`);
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
    ...weakening(
      `${titleOf(scope)} is marked to run alone, which switches off the other tests`,
      scope.file.path,
      scope.line,
    ),
    // Inside a test it is more likely the thing being tested.
    ...(isWellRead(scope) && scope.parent?.kind !== 'test' && { certain: true }),
  }));
}

/** Its own, and those of every suite around it. */
function skipsOf({ markers, parent }: Scope): Marker[] {
  return [...markers.filter(({ kind }) => kind === 'skip'), ...(parent ? skipsOf(parent) : [])];
}

function isWellRead({ file, line }: Scope): boolean {
  return line < (file.outline.errorLine ?? Infinity);
}

function surelyRan(scope: Scope): boolean {
  const { skip, exit, xfail } = scope.inForce;
  return (
    scope.kind === 'test' &&
    isWellRead(scope) &&
    scope.alwaysDeclared &&
    scope.body !== undefined &&
    !skip &&
    !xfail &&
    (!exit || exit.conditional)
  );
}

function limitOf({ inForce, file }: Scope): number {
  // Zero switches the timeout off.
  return (inForce.timeout?.amount ?? file.outline.defaultTimeout) || Infinity;
}
