import { matchUp } from '../../model/match-up.ts';
import type { Line } from '../source/source.ts';
import { titleOf, type Weakening, weakeningAt } from './finding.ts';
import type { Marker } from './languages/dialect.ts';
import type { TestPairs } from './pair-tests.ts';
import { headersAbove } from './surroundings.ts';
import type { Scope, TestFile } from './test-file.ts';

/** The shortest default among JavaScript's runners. Elsewhere a test has no timeout until it is given one. */
const JAVASCRIPT_DEFAULT_TIMEOUT = 2000;
const NEUTRAL_HEADER = /^(?:for|module|(?:pub )?mod|(?:\w+ ){0,3}class)\b|\.(?:forEach|each)\b/;

/** Skips, expected failures, retries, timeouts and early exits that a test did not have before. */
export function addedMarkers({ pairs, gained, same }: TestPairs): Weakening[] {
  const findings = new Map<Marker, Weakening>();
  const grown = new Set(pairs.filter(([was, now]) => now.rows > was.rows).map(([, now]) => now));
  const report = (scope: Scope, marker: Marker, reason: string, certain = false): void => {
    // A marked row in a table that grew is most likely the new one.
    if (marker.onRow && grown.has(scope)) return;
    if (findings.has(marker) && !(certain && !findings.get(marker)?.certain)) return;
    findings.set(marker, { ...weakeningAt(reason, scope.file, marker.at), ...(certain && { certain }) });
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
        same.has(now) && surelyRan(was) && isWellRead(now) && isAlwaysDeclared(now),
      );
    } else if (skip && !had.skip) report(now, skip, `${title} is now skipped under a condition`);
    else if (skip && had.skip?.conditional) {
      const known = new Set(skipsOf(was).map((marker) => conditionOf(was, marker)));
      const other = skipsOf(now).find((marker) => !known.has(conditionOf(now, marker)));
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
    ...weakeningAt(
      `${titleOf(scope)} is marked to run alone, which switches off the other tests`,
      scope.file,
      scope.start,
    ),
    // Inside a test it is more likely the thing being tested.
    ...(isWellRead(scope) && scope.parent?.kind !== 'test' && { certain: true }),
  }));
}

function skipsOf({ markers, inForce }: Scope): Marker[] {
  return [...markers.filter(({ kind }) => kind === 'skip'), ...(inForce.skip ? [inForce.skip] : [])];
}

/** The marker's code and the `if` around it, less layout and the wording of its reason. */
function conditionOf({ file: { source } }: Scope, { at }: Marker): string {
  const line = source.lineAt(at);
  const header = line.parent ? source.peek(line.parent) : '';
  const isDecorator = /[@#]/.test(source.code.charAt(at));
  const call = source.matchAt(/[@#][\w.]*/y, at)?.[0].length ?? 0;
  const marker = source.peek({ start: at, end: isDecorator ? source.past(at + call) : line.end });
  const condition = /^if\b/.test(header) ? header : '';
  return `${condition}${marker.replace(/=>.*/, '')}`.replace(/"_*"?|[\s,()]/g, '');
}

function isWellRead(scope: Scope): boolean {
  return scope.file.source.balanced;
}

function surelyRan(scope: Scope): boolean {
  const { skip, exit, xfail } = scope.inForce;
  const hasNoBody = scope.file.source.code[scope.body - 1] === '"';
  return (
    isWellRead(scope) &&
    isAlwaysDeclared(scope) &&
    !skip &&
    !xfail &&
    !hasNoBody &&
    (!exit || exit.conditional === true)
  );
}

/** Only suites and loops stand around it: no `if`, and no wrapper that may already have been skipping it. */
function isAlwaysDeclared(scope: Scope): boolean {
  const { source } = scope.file;
  const suites = new Set<Line>();
  for (let outer = scope.parent, depth = 0; outer?.parent && depth < 16; outer = outer.parent, depth++) {
    suites.add(source.lineAt(outer.start)).add(source.lineAt(Math.max(outer.start, outer.body - 1)));
  }
  return headersAbove(source, scope.start).every((line) => suites.has(line) || NEUTRAL_HEADER.test(source.peek(line)));
}

function limitOf({ inForce, file }: Scope): number {
  const unset = file.source.language === 'javascript' ? JAVASCRIPT_DEFAULT_TIMEOUT : Infinity;
  // Zero switches the timeout off.
  return (inForce.timeout?.amount ?? unset) || Infinity;
}
