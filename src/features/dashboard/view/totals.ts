import { median } from '../../../core/model/median.ts';
import type { LedgerRecord } from '../../../core/model/record.ts';
import { type MergeKind, mergeKindOf, type RequestView } from './requests.ts';

export interface MergeTotal {
  merges: number;
  reverted: number;
  /** From opening to merge. Unset without a merge. */
  medianMs?: number;
}

export interface Totals extends Record<MergeKind, MergeTotal> {
  requests: number;
  merges: number;
  /** Merge requests with a false claim that demoted its agent and still stands. */
  falseClaims: number;
}

export function totalsOf(requests: readonly RequestView[]): Totals {
  const merged = requests.flatMap(({ merge, state }) => (merge ? [{ merge, state }] : []));
  const totalOf = (kind: MergeKind): MergeTotal => {
    const own = merged.filter(({ merge }) => mergeKindOf(merge) === kind);
    return {
      merges: own.length,
      reverted: own.filter(({ state }) => state === 'reverted').length,
      medianMs: own.length === 0 ? undefined : median(own.map(({ merge }) => timeToMerge(merge))),
    };
  };
  return {
    requests: requests.length,
    merges: merged.length,
    hands_off: totalOf('hands_off'),
    approved: totalOf('approved'),
    by_person: totalOf('by_person'),
    falseClaims: requests.filter(({ contradictions }) => contradictions.some(({ body }) => body.demotes)).length,
  };
}

export function timeToMerge({ body }: LedgerRecord<'merge'>): number {
  return Math.max(0, Date.parse(body.mergedAt) - Date.parse(body.openedAt));
}
