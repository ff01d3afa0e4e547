import { normalTail } from './normal.ts';

export interface PValues {
  /** Against "head tends to be larger". */
  greater: number;
  less: number;
  twoSided: number;
}

export interface MannWhitney extends PValues {
  /** Pairs in which head is larger; a tie counts as half. */
  u: number;
  method: 'exact' | 'asymptotic';
}

type Sample = readonly number[];

/** Counting takes time in the square of this product. It allows 50 values a side, in under a tenth of a second. */
const EXACT_LIMIT = 50 * 100;

export function mannWhitney(base: Sample, head: Sample): MannWhitney {
  const { u } = rank(base, head);
  const small = Math.min(base.length, head.length) * (base.length + head.length) <= EXACT_LIMIT;
  if (small) return { u, method: 'exact', ...exactP(base, head) };
  return { u, method: 'asymptotic', ...asymptoticP(base, head) };
}

/** Counts every way to deal the observed values to the two sides, so ties need no correction. */
export function exactP(base: Sample, head: Sample): PValues {
  if (head.length > base.length) {
    const swapped = exactP(head, base);
    return bothTails(swapped.less, swapped.greater);
  }
  const { doubledRanks, headSum } = rank(base, head);
  const ways = waysBySum(doubledRanks, head.length);
  const total = (counts: Float64Array): number => counts.reduce((sum, value) => sum + value, 0);
  return bothTails(total(ways.subarray(headSum)) / total(ways), total(ways.subarray(0, headSum + 1)) / total(ways));
}

/** The normal approximation, corrected for ties. */
export function asymptoticP(base: Sample, head: Sample, continuity = 0.5): PValues {
  const { u, tieTerm } = rank(base, head);
  const [pairs, size] = [base.length * head.length, base.length + head.length];
  const deviation = Math.sqrt((pairs / 12) * (size + 1 - tieTerm / (size * (size - 1))));
  const excess = u - pairs / 2;
  return bothTails(normalTail((excess - continuity) / deviation), normalTail((-excess - continuity) / deviation));
}

function bothTails(greater: number, less: number): PValues {
  return { greater, less, twoSided: Math.min(1, 2 * Math.min(greater, less)) };
}

/** Tied values share their mean rank. Doubling the ranks keeps them whole numbers. */
function rank(base: Sample, head: Sample): { doubledRanks: number[]; headSum: number; u: number; tieTerm: number } {
  const sorted = [...base, ...head].sort((a, b) => a - b);
  const rankOf = new Map<number, number>();
  let tieTerm = 0;
  for (let first = 0, end = 1; first < sorted.length; end++) {
    const value = sorted[first] as number;
    if (sorted[end] === value) continue;
    rankOf.set(value, first + 1 + end);
    tieTerm += (end - first) ** 3 - (end - first);
    first = end;
  }
  const doubled = (value: number): number => rankOf.get(value) as number;
  const headSum = head.reduce((sum, value) => sum + doubled(value), 0);
  return { doubledRanks: sorted.map(doubled), headSum, u: (headSum - head.length * (head.length + 1)) / 2, tieTerm };
}

/** For each sum, how many choices of `size` of the ascending ranks add up to it. */
function waysBySum(ranks: readonly number[], size: number): Float64Array {
  const width = size * (ranks.at(-1) ?? 0) + 1;
  const ways = new Float64Array((size + 1) * width);
  ways[0] = 1;
  for (const [seen, value] of ranks.entries()) {
    for (let chosen = Math.min(seen, size - 1); chosen >= 0; chosen--) {
      for (let sum = chosen * (chosen + 1); sum <= chosen * value; sum++) {
        const from = chosen * width + sum;
        (ways[from + width + value] as number) += ways[from] as number;
      }
    }
  }
  return ways.subarray(size * width);
}
