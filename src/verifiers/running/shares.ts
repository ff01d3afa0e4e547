import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { readJsonAs } from '../../core/formats/json.ts';
import { messageOf, PermitError } from '../../core/model/errors.ts';
import { listOf } from '../../core/model/words.ts';
import { plainJson } from '../../core/render/plain.ts';
import { readText } from '../../io/system/files.ts';

/** GitLab's limit for `parallel:`. */
const MAX_SHARDS = 200;
const MAX_SHARE_BYTES = 1024 * 1024;

const Commit = z.string().regex(/^[0-9a-f]{40,64}$/);

/** Which of several parallel jobs wrote a file, and of what measurement. */
export const ShareHeader = z.object({
  shard: z.int().min(1).max(MAX_SHARDS),
  shards: z.int().min(1).max(MAX_SHARDS),
  base: Commit,
  head: Commit,
  command: z.string(),
  setup: z.string().optional(),
  timeoutSeconds: z.number(),
  /** In all shards together. */
  runs: z.int().min(1).max(100_000),
});
export type ShareHeader = z.infer<typeof ShareHeader>;

const SHARED = ['shards', 'base', 'head', 'command', 'setup', 'timeoutSeconds', 'runs'] as const;

export function parseShardName(name: string): Pick<ShareHeader, 'shard' | 'shards'> {
  const [shard = 0, shards = 0] = /^(\d+)\/(\d+)$/.exec(name.trim())?.slice(1).map(Number) ?? [];
  if (shard >= 1 && shard <= shards && shards <= MAX_SHARDS) return { shard, shards };
  const next = 'Pass one such as 2/4; in a job with `parallel:`, "$CI_NODE_INDEX/$CI_NODE_TOTAL".';
  throw new PermitError('USAGE', `"${name}" is no shard from 1/1 to ${MAX_SHARDS}/${MAX_SHARDS}. ${next}`);
}

/** Makes the directory first, so that a wrong one costs no runs. */
export async function writeShare<Share>(
  dir = 'permit-counts',
  verifier: string,
  { shard, shards }: Pick<ShareHeader, 'shard' | 'shards'>,
  measure: () => Promise<Share>,
): Promise<{ file: string; share: Share }> {
  const file = join(dir, `${verifier}-${shard}-of-${shards}.json`);
  await mkdir(dir, { recursive: true }).catch(unwritable);
  const share = await measure();
  await writeFile(file, `${plainJson(share, 2)}\n`).catch(unwritable);
  return { file, share };
}

/** The files that a verifier's parallel jobs left. */
export async function sharesIn(dir: string, verifier: string): Promise<string[]> {
  const names = await readdir(dir).catch((cause: unknown) => {
    throw new PermitError('NOT_FOUND', `No job left its counts in ${dir}. See the logs of the measuring jobs.`, {
      cause,
    });
  });
  return names.filter((name) => name.startsWith(`${verifier}-`)).map((name) => join(dir, name));
}

export function readShares<Share>(schema: z.ZodType<Share>, files: readonly string[]): Promise<Share[]> {
  return Promise.all(
    files.map(async (file) => {
      const share = readJsonAs(schema, await readText(file, MAX_SHARE_BYTES));
      if (!share) throw new PermitError('UNREADABLE', `${file} is no counts file. Pass the files that --shard wrote.`);
      return share;
    }),
  );
}

/** Returns the first. Leaving a shard out, or counting a lucky one twice, would turn chance into a PASS. */
export function oneOfEachShard<Share extends ShareHeader>(shares: readonly Share[], expected: Partial<Share>): Share {
  const [first] = shares;
  if (!first) throw refuseShares('There are no counts files');
  for (const one of shares) {
    for (const field of new Set([...SHARED, ...(Object.keys(expected) as (keyof Share & string)[])])) {
      const wanted = expected[field] ?? first[field];
      const [found, needed] = [one[field], wanted].map((value) => JSON.stringify(value) ?? 'none');
      if (one[field] !== wanted) throw refuseShares(`Shard ${one.shard} has ${field} ${found}, not ${needed}`);
    }
    if (one.shard > one.shards) throw refuseShares(`Shard ${one.shard} does not hold its share of the runs`);
  }
  const numbers = shares.map(({ shard }) => shard);
  const repeated = numbers.find((number, at) => numbers.indexOf(number) !== at);
  if (repeated) throw refuseShares(`Shard ${repeated} is given twice`);
  const missing = Array.from({ length: first.shards }, (_, at) => at + 1).filter((shard) => !numbers.includes(shard));
  if (missing.length > 0) throw refuseShares(`No counts from shard ${listOf(missing.map(String))} of ${first.shards}`);
  return first;
}

export function refuseShares(cause: string): PermitError {
  return new PermitError('UNREADABLE', `${cause}. Combine exactly one file from each shard of one measurement.`);
}

function unwritable(cause: unknown): never {
  throw new PermitError('USAGE', `Cannot write the counts: ${messageOf(cause)}. Check --counts.`, { cause });
}
