import * as z from 'zod';
import { oneOfEachShard, refuseShares, ShareHeader } from '../running/shares.ts';
import type { Counts, RunSchedule } from './design.ts';

const Tally = z.object({ runs: z.int().min(0), failures: z.int().min(0) }).refine((t) => t.failures <= t.runs);

/** What one of several parallel jobs counted. `runs` is for a side. */
export const ShardCounts = z.object({
  schema: z.literal('permit-flaky-counts/1'),
  ...ShareHeader.shape,
  counts: z.object({ base: Tally, head: Tally }),
});
export type ShardCounts = z.infer<typeof ShardCounts>;

/** A shard never stops early: what it has seen says nothing of the others. */
export function shardSchedule(place: Pick<ShardCounts, 'runs' | 'shard' | 'shards'>): RunSchedule<object> {
  const share = shareOf(place);
  return {
    next: ({ base, head }) => {
      if (head.runs < base.runs) return 'head';
      return base.runs < share ? 'base' : {};
    },
    expectedRuns: () => 2 * share,
  };
}

/** One shard's runs a side. The shares differ by at most one and add up to the whole. */
function shareOf({ runs, shard, shards }: Pick<ShardCounts, 'runs' | 'shard' | 'shards'>): number {
  return Math.floor(runs / shards) + Number(shard <= runs % shards);
}

/** Adds up a whole measurement. */
export function combineShards(shards: readonly ShardCounts[], expected: Partial<ShareHeader> = {}): ShardCounts {
  const first = oneOfEachShard<ShardCounts>(shards, expected);
  const partial = shards.find((one) => Object.values(one.counts).some(({ runs }) => runs !== shareOf(one)));
  if (partial) throw refuseShares(`Shard ${partial.shard} does not hold its share of the runs`);
  const total = (side: keyof Counts): Counts['base'] => ({
    runs: first.runs,
    failures: shards.reduce((sum, { counts }) => sum + counts[side].failures, 0),
  });
  return { ...first, counts: { base: total('base'), head: total('head') } };
}
