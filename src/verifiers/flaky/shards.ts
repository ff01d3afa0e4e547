import * as z from 'zod';
import { PermitError } from '../../core/model/errors.ts';
import { listOf } from '../../core/model/words.ts';
import type { Counts, RunSchedule } from './design.ts';

/** GitLab's limit for `parallel:`. */
const MAX_SHARDS = 200;

const Commit = z.string().regex(/^[0-9a-f]{40,64}$/);
const Tally = z.object({ runs: z.int().min(0), failures: z.int().min(0) }).refine((t) => t.failures <= t.runs);

/** What one of several parallel jobs counted. */
export const ShardCounts = z.object({
  schema: z.literal('permit-flaky-counts/1'),
  shard: z.int().min(1).max(MAX_SHARDS),
  shards: z.int().min(1).max(MAX_SHARDS),
  base: Commit,
  head: Commit,
  command: z.string(),
  setup: z.string().optional(),
  timeoutSeconds: z.number(),
  /** A side, in all shards together. */
  runs: z.int().min(1).max(100_000),
  counts: z.object({ base: Tally, head: Tally }),
});
export type ShardCounts = z.infer<typeof ShardCounts>;

const SHARED = ['shards', 'base', 'head', 'command', 'setup', 'timeoutSeconds', 'runs'] as const;
export type Measurement = Pick<ShardCounts, (typeof SHARED)[number]>;

export function parseShardName(name: string): Pick<ShardCounts, 'shard' | 'shards'> {
  const [shard = 0, shards = 0] = /^(\d+)\/(\d+)$/.exec(name.trim())?.slice(1).map(Number) ?? [];
  if (shard >= 1 && shard <= shards && shards <= MAX_SHARDS) return { shard, shards };
  const next = 'Pass one such as 2/4; in a job with `parallel:`, "$CI_NODE_INDEX/$CI_NODE_TOTAL".';
  throw new PermitError('USAGE', `"${name}" is no shard from 1/1 to ${MAX_SHARDS}/${MAX_SHARDS}. ${next}`);
}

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

export function parseShard(text: string, file: string): ShardCounts {
  try {
    return ShardCounts.parse(JSON.parse(text));
  } catch (cause) {
    throw new PermitError('UNREADABLE', `${file} is no counts file. Pass the files that --shard wrote.`, { cause });
  }
}

/** Adds up a whole measurement. Leaving a shard out, or counting a lucky one twice, would turn chance into a PASS. */
export function combineShards(
  shards: readonly ShardCounts[],
  expected: Partial<Measurement> = {},
): Measurement & { counts: Counts } {
  const [first] = shards;
  if (!first) throw refusal('There are no counts files');
  for (const one of shards) {
    for (const field of SHARED) {
      const wanted = expected[field] ?? first[field];
      const [found, needed] = [one[field], wanted].map((value) => JSON.stringify(value) ?? 'none');
      if (one[field] !== wanted) throw refusal(`Shard ${one.shard} has ${field} ${found}, not ${needed}`);
    }
    const whole = one.shard <= one.shards && Object.values(one.counts).every(({ runs }) => runs === shareOf(one));
    if (!whole) throw refusal(`Shard ${one.shard} does not hold its share of the runs`);
  }
  const numbers = shards.map(({ shard }) => shard);
  const repeated = numbers.find((number, at) => numbers.indexOf(number) !== at);
  if (repeated) throw refusal(`Shard ${repeated} is given twice`);
  const missing = Array.from({ length: first.shards }, (_, at) => at + 1).filter((shard) => !numbers.includes(shard));
  if (missing.length > 0) throw refusal(`No counts from shard ${listOf(missing.map(String))} of ${first.shards}`);
  const total = (side: keyof Counts): Counts['base'] => ({
    runs: first.runs,
    failures: shards.reduce((sum, { counts }) => sum + counts[side].failures, 0),
  });
  return { ...first, counts: { base: total('base'), head: total('head') } };
}

function refusal(cause: string): PermitError {
  return new PermitError('UNREADABLE', `${cause}. Combine exactly one file from each shard of one measurement.`);
}
