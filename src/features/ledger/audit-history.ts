import { isTrusted, type Keyring, signatureFaultInPool } from '../../core/ledger/keyring.ts';
import { SEGMENT_RECORDS } from '../../core/ledger/layout.ts';
import { canonicalLine, hashLine } from '../../core/ledger/line.ts';
import { commitOf, isKnown } from '../../core/ledger/trust.ts';
import { PermitError } from '../../core/model/errors.ts';
import type { LedgerProblem, StoredRecord } from '../../core/model/record.ts';
import { RECORD_BODIES } from '../../core/model/record-bodies.ts';
import type { RunContext } from '../../core/model/verdict.ts';
import { shortSha } from '../../core/model/words.ts';
import { git, type Repository } from '../../io/git/repository.ts';
import { isShallow } from '../../io/git/revisions.ts';
import type { SoundCommit } from '../../io/ledger/tree.ts';
import { expectedTrees } from './expected-trees.ts';

/** Enough signatures under way to keep every core busy. */
const SEGMENTS_AHEAD = 50;

/** What an ordinary read takes on the newest signer's word: every signature, every body and every commit. */
export async function auditRecords(
  repo: Repository,
  { commit: tip, chain, segments }: SoundCommit,
  keyring: Keyring,
  { signal, onProgress }: RunContext = {},
): Promise<LedgerProblem[]> {
  const total = chain.records.length;
  const listing = readHistory(repo, tip, signal);
  // It is awaited after the signatures, and may fail before.
  listing.catch(() => {});

  const faults = new Map<number, string>();
  const check = async (record: StoredRecord, line: string): Promise<void> => {
    if (!isTrusted(keyring, record)) return;
    const fault =
      hashLine(line) === (chain.records[record.seq + 1]?.prev ?? chain.hash)
        ? ((await signatureFaultInPool(keyring, record)) ?? bodyFault(record))
        : `record ${record.seq} is not in canonical form`;
    if (fault) faults.set(record.seq, fault);
  };
  const treesOf = expectedTrees(segments);
  const trees: string[] = [];
  const underWay: Promise<unknown>[] = [];
  for (let done = 0; done < total; done += SEGMENT_RECORDS) {
    signal?.throwIfAborted();
    if (done % (SEGMENTS_AHEAD * SEGMENT_RECORDS) === 0) onProgress?.({ message: 'Checking records', done, total });
    const records = chain.records.slice(done, done + SEGMENT_RECORDS);
    const lines = records.map((record) => canonicalLine(record) ?? '');
    underWay.push(Promise.all(records.map((record, index) => check(record, lines[index] ?? ''))));
    trees.push(...treesOf(done, lines));
    if (underWay.length > SEGMENTS_AHEAD) await underWay.shift();
  }
  const [history] = await Promise.all([listing, ...underWay]);

  const commits = chain.records.map(({ seq }) => commitOf(chain, tip, seq) ?? '');
  if (!commits.every((commit) => history.has(commit)) && (await isShallow(repo))) {
    throw new PermitError(
      'SHALLOW_CLONE',
      "This clone lacks part of the ledger's history. Run `git fetch --unshallow`.",
    );
  }
  return chain.records.flatMap((record): LedgerProblem[] => {
    const { seq, parents } = record;
    const commit = commits[seq] ?? '';
    const isAppend = history.get(commit) === `${trees[seq]} ${parents.join(' ')}`;
    const fault = faults.get(seq) ?? (isAppend ? undefined : `it is not just the append of record ${seq}`);
    if (!fault || !isTrusted(keyring, record)) return [];
    return [{ code: 'bad_record', message: `Commit ${shortSha(commit)} is bad: ${fault}.`, commit }];
  });
}

/** A later release may add fields, and words to a list of choices. */
function bodyFault(record: StoredRecord): string | undefined {
  if (!isKnown(record)) return undefined;
  const issue = RECORD_BODIES[record.type].safeParse(record.body).error?.issues.find(({ code, path }) => {
    const value = path.reduce<unknown>((within, key) => Reflect.get(Object(within), key), record.body);
    return code !== 'invalid_value' || typeof value !== 'string';
  });
  return issue && `record ${record.seq} has a malformed ${issue.path.join('.')}`;
}

/** Each commit's tree and parents. */
async function readHistory(repo: Repository, tip: string, signal?: AbortSignal): Promise<Map<string, string>> {
  const listing = await git(repo, ['rev-list', '--format=%H %T %P', tip, '--'], { signal });
  return new Map(Array.from(listing.matchAll(/^(\w+) (\w+ .*)$/gm), ([, commit = '', rest = '']) => [commit, rest]));
}
