import { makeVerdict, type VerifierResult } from '../../core/model/verdict.ts';
import { clip, listOf } from '../../core/model/words.ts';
import type { ApiFinding, ChangeClass } from './change.ts';
import { type ContractPair, compareContracts, unresolvedIn } from './compare.ts';
import type { Place } from './openapi/place.ts';
import type { ContractSource } from './openapi/source.ts';
import { summarizeChanges } from './summary.ts';

export type ApiEvidence = {
  class: ChangeClass;
  where: string;
  reason: string;
  file: string;
  line: number;
  /** Which version of the file the line is in: what was removed has a line only in the base. */
  side: 'base' | 'head';
};

export function judgeContracts(
  pairs: readonly ContractPair[],
  commits: { base?: string; head?: string } = {},
  unread: readonly ApiEvidence[] = [],
): VerifierResult {
  const found = [...unread, ...toEvidence(distinct(compareContracts(pairs)), pairs)];
  const { outcome, tally, detail, evidence, listing } = summarizeChanges(found, 'No change to the API contract.');
  const vacuous = pairs.length + unread.length === 0 || undefined;
  return {
    verdict: makeVerdict('api', { outcome, detail, evidence, vacuous, ...commits }),
    report: [...listing, ...unreadNote(pairs), `${outcome}: ${tally}`],
  };
}

function unreadNote(pairs: readonly ContractPair[]): string[] {
  const unread = pairs.flatMap(({ head }) => (head ? unresolvedIn(head) : []));
  const refs = new Set(unread.filter(({ why }) => why === 'remote' || why === 'unchanged').map(({ ref }) => ref));
  return refs.size > 0 ? [`Not read, and compared by address only: ${listOf([...refs])}`] : [];
}

/** A change on the wire is listed for each operation that it reaches, a cosmetic one only once. */
function distinct(findings: readonly ApiFinding[]): ApiFinding[] {
  const seen = new Map<unknown, Set<string>>();
  return findings.filter(({ class: kind, where, reason, at }) => {
    const owner = at.parent?.value ?? at.source;
    const known = seen.get(owner) ?? new Set();
    const key = `${kind} ${at.key} ${reason} ${kind === 'cosmetic' ? '' : where}`;
    return !known.has(key) && seen.set(owner, known.add(key));
  });
}

function toEvidence(findings: ApiFinding[], pairs: readonly ContractPair[]): ApiEvidence[] {
  const places = new Map<ContractSource, Set<Place>>();
  for (const { at } of findings) places.set(at.source, (places.get(at.source) ?? new Set()).add(at));
  const lines = new Map<Place, number | undefined>();
  for (const [source, [...list]] of places) {
    const found = source.linesOf(list.map((place) => place.pointer));
    for (const [index, place] of list.entries()) lines.set(place, found[index]);
  }
  const heads = new Set(pairs.map(({ head }) => head));
  return findings.map(({ class: kind, where, reason, at }) => ({
    class: kind,
    where: clip(where, 400),
    reason: clip(reason, 600),
    file: at.source.path,
    line: lines.get(at) ?? 1,
    side: heads.has(at.contract) ? 'head' : 'base',
  }));
}
