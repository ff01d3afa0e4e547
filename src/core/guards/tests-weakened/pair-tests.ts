import { type Matching, matchUp } from '../../model/match-up.ts';
import type { Scope } from './test-file.ts';

export interface TestPairs extends Matching<Scope> {
  /** Tests at head that are beyond doubt the same as at base: one file, one name, and no namesake. */
  same: Set<Scope>;
}

/** Likeness is tried for every lost and gained test in turn, so past this many comparisons they stay unpaired. */
const MAX_COMPARISONS = 100_000;
const ALIKE_IN_ONE_FILE = 0.5;
const ALIKE_ACROSS_FILES = 0.7;

const fullName = (scope: Scope): string => `${scope.file.id}\0${scope.kind}\0${scope.suite}\0${scope.name}`;

/** Follows each test through moves, renames and edits. A file's helpers count as one more test. */
export function pairTests(before: Scope[], after: Scope[]): TestPairs {
  const [namesakesBefore, namesakesAfter] = [repeatedNames(before), repeatedNames(after)];
  const isUnique = (scope: Scope): boolean =>
    !namesakesBefore.has(fullName(scope)) && !namesakesAfter.has(fullName(scope));
  const body = (scope: Scope): string => (scope.kind === 'test' ? (scope.body ?? '') : '');
  const name = (scope: Scope): string => (scope.kind === 'test' ? scope.name : '');

  const exact = matchUp(
    before,
    after,
    (scope) => (isUnique(scope) ? fullName(scope) : `${fullName(scope)}\0${body(scope)}`),
    (scope) => `${scope.file.id}\0${name(scope)}\0${body(scope)}`,
    fullName,
    body,
    (scope) => name(scope) && `${scope.file.id}\0${name(scope)}`,
    name,
  );
  const same = new Set(
    exact.pairs.filter(([was, now]) => fullName(was) === fullName(now) && isUnique(now)).map(([, now]) => now),
  );
  const alike = pairByLikeness(exact.lost, exact.gained);
  return { ...alike, pairs: [...exact.pairs, ...alike.pairs], same };
}

function repeatedNames(scopes: Scope[]): Set<string> {
  const seen = new Set<string>();
  return new Set(scopes.map(fullName).filter((name) => seen.has(name) || !seen.add(name)));
}

function pairByLikeness(lost: Scope[], gained: Scope[]): Matching<Scope> {
  if (lost.length === 0 || lost.length * gained.length > MAX_COMPARISONS) return { pairs: [], lost, gained };
  const wordsOf = (scope: Scope): Set<string> => {
    const words = `${scope.name} ${scope.body ?? ''}`.toLowerCase().match(/[a-z\d]+/g) ?? [];
    return new Set(words.slice(0, 300));
  };
  const candidates = new Map(gained.map((scope) => [scope, wordsOf(scope)]));
  const pairs: [Scope, Scope][] = [];
  const unpaired = lost.filter((was) => {
    const words = [...wordsOf(was)];
    let best: { scope: Scope; likeness: number } | undefined;
    for (const [scope, theirs] of candidates) {
      const likeness = (2 * words.filter((word) => theirs.has(word)).length) / (words.length + theirs.size);
      const needed = scope.file.id === was.file.id ? ALIKE_IN_ONE_FILE : ALIKE_ACROSS_FILES;
      if (scope.kind === was.kind && likeness >= needed && likeness > (best?.likeness ?? 0)) best = { scope, likeness };
    }
    if (!best) return true;
    pairs.push([was, best.scope]);
    candidates.delete(best.scope);
    return false;
  });
  return { pairs, lost: unpaired, gained: [...candidates.keys()] };
}
