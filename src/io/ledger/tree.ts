import { setImmediate } from 'node:timers/promises';
import { addSegment, type Chain, emptyChain } from '../../core/ledger/chain.ts';
import { MAX_SEGMENT_BYTES, SEGMENT_RECORDS, segmentPath } from '../../core/ledger/layout.ts';
import { commitFault, type LedgerTrust } from '../../core/ledger/trust.ts';
import { clip } from '../../core/model/words.ts';
import { readBlobs } from '../git/objects.ts';
import { git, type Repository } from '../git/repository.ts';

/** A commit that is exactly what a trusted signer made. */
export interface SoundCommit {
  commit: string;
  chain: Chain;
  /** The blob ids of its segments, or of the first so many. */
  segments: string[];
}

/** Keeps the raw text of a long ledger from being in memory all at once. */
const BYTES_PER_READ = 8 * 1024 * 1024;

/** Checks one commit in full, or says why it is not sound. Segments that `known` shares with it are not read again. */
export async function readCommit(
  repo: Repository,
  commit: string,
  trust: LedgerTrust,
  known?: SoundCommit,
): Promise<SoundCommit | { fault: string }> {
  const [listing, raw] = await Promise.all([
    git(repo, ['ls-tree', '-r', '-z', '--full-tree', commit]),
    git(repo, ['cat-file', 'commit', commit]),
  ]);
  const segments: string[] = [];
  for (const [, mode, id = '', path = ''] of listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g)) {
    if (mode !== '100644' || path !== segmentPath(segments.length * SEGMENT_RECORDS)) {
      return { fault: `${clip(path, 200)} does not belong there` };
    }
    segments.push(id);
  }

  const chain = sharedStart(segments, known);
  const unread = segments.slice(chain.records.length / SEGMENT_RECORDS);
  const sizes = await sizesOf(repo, unread);
  if (sizes.some((size) => size > MAX_SEGMENT_BYTES)) return { fault: 'one of its files is too large for a segment' };
  for await (const bytes of readSegments(repo, inBatches(unread, sizes))) {
    const fault = addSegment(chain, bytes);
    if (fault) return { fault };
  }
  const parents = [...raw.slice(0, raw.indexOf('\n\n')).matchAll(/\nparent (\w+)/g)].map(([, id = '']) => id);
  const fault = commitFault(chain, parents, trust);
  return fault ? { fault } : { commit, chain, segments };
}

async function sizesOf(repo: Repository, ids: readonly string[]): Promise<number[]> {
  const input = ids.map((id) => `${id}\n`).join('');
  return (await git(repo, ['cat-file', '--batch-check=%(objectsize)', '--buffer'], { input })).split('\n').map(Number);
}

function inBatches(ids: readonly string[], sizes: readonly number[]): string[][] {
  const batches: string[][] = [];
  let room = 0;
  for (const [index, id] of ids.entries()) {
    if (room <= 0) {
      batches.push([]);
      room = BYTES_PER_READ;
    }
    batches.at(-1)?.push(id);
    room -= sizes[index] || 0;
  }
  return batches;
}

/** Git unpacks the next batch while this one is parsed. */
async function* readSegments(repo: Repository, batches: readonly string[][]): AsyncGenerator<Buffer> {
  const read = (index: number): Promise<Map<string, Buffer>> => {
    // Asking for the sizes has fetched any that a blobless repository lacked.
    const blobs = readBlobs({ ...repo, blobless: false }, batches[index] ?? []);
    // A failure surfaces where this is awaited, which a fault in the batch before may prevent.
    blobs.catch(() => {});
    return blobs;
  };
  let next = read(0);
  for (const [index, batch] of batches.entries()) {
    const blobs = await next;
    next = read(index + 1);
    for (const id of batch) {
      yield blobs.get(id) ?? Buffer.alloc(0);
      // Git stops when its pipe is full.
      await setImmediate();
    }
  }
}

/** The last segment of either is never shared: it may be partly filled, and the chain needs its bytes. */
function sharedStart(segments: readonly string[], known?: SoundCommit): Chain {
  if (!known) return emptyChain();
  const most = Math.min(segments.length, known.segments.length) - 1;
  let shared = 0;
  while (shared < most && segments[shared] === known.segments[shared]) shared++;
  const { records } = known.chain;
  const length = shared * SEGMENT_RECORDS;
  return { ...emptyChain(), records: records.slice(0, length), hash: records[length]?.prev ?? null };
}
