import { isTrusted, type Keyring, signatureFaultInPool } from '../../core/ledger/keyring.ts';
import { SEGMENT_RECORDS, segmentPath } from '../../core/ledger/layout.ts';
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
import { type Expected, expectedTrees } from './expected-trees.ts';

/** By commit. */
type LedgerHistory = Map<string, { tree?: string; parents?: string }>;

/** Enough signatures under way to keep every core busy. */
const SEGMENTS_AHEAD = 50;

/** What an ordinary read takes on the newest signer's word: every signature, every body and every commit. */
export async function auditRecords(
  repo: Repository,
  { commit: tip, chain, segments }: SoundCommit,
  keyring: Keyring,
  { signal, onProgress }: RunContext = {},
  listing = readLedgerHistory(repo, tip, signal),
): Promise<LedgerProblem[]> {
  const total = chain.records.length;
  const faults = new Map<number, string>();
  const check = async (record: StoredRecord, line: string): Promise<void> => {
    if (!isTrusted(keyring, record)) return;
    const fault =
      hashLine(line) === (chain.records[record.seq + 1]?.prev ?? chain.hash)
        ? ((await signatureFaultInPool(keyring, record, line)) ?? bodyFault(record))
        : `record ${record.seq} is not in canonical form`;
    if (fault) faults.set(record.seq, fault);
  };
  const treesOf = expectedTrees(segments);
  const expected: Expected[] = [];
  const underWay: Promise<unknown>[] = [];
  for (let done = 0; done < total; done += SEGMENT_RECORDS) {
    signal?.throwIfAborted();
    if (done % (SEGMENTS_AHEAD * SEGMENT_RECORDS) === 0) onProgress?.({ message: 'Checking records', done, total });
    const records = chain.records.slice(done, done + SEGMENT_RECORDS);
    const lines = records.map((record) => canonicalLine(record) ?? '');
    underWay.push(Promise.all(records.map((record, index) => check(record, lines[index] ?? ''))));
    expected.push(...treesOf(done, lines));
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
  const trees = commits.map((commit) => history.get(commit)?.tree);
  const strays = await changingMore(repo, commits, trees, expected);
  return chain.records.flatMap((record): LedgerProblem[] => {
    const { seq, parents } = record;
    const commit = commits[seq] ?? '';
    const isAppend = history.get(commit)?.parents === parents.join(' ') && !strays.has(seq);
    const fault = faults.get(seq) ?? (isAppend ? undefined : `it is not just the append of record ${seq}`);
    if (!fault || !isTrusted(keyring, record)) return [];
    return [{ code: 'bad_record', message: `Commit ${shortSha(commit)} is bad: ${fault}.`, commit }];
  });
}

/**
 * The records whose commit changes more than its line. Only where a tree is not the expected one is git asked what
 * changed, because a commit is not at fault for what it took over from the one before.
 */
async function changingMore(
  repo: Repository,
  commits: readonly string[],
  trees: readonly (string | undefined)[],
  expected: readonly Expected[],
): Promise<Set<number>> {
  const isOff = (seq: number): boolean => trees[seq] !== expected[seq]?.tree;
  const suspects = new Set([...commits.keys()].filter((seq) => isOff(seq) || isOff(seq - 1)));
  if (suspects.size === 0) return suspects;
  // Imported here so that a sound ledger does not load the readers of source and manifests.
  const { listChangesOfEach } = await import('../../io/git/changes.ts');
  const steps = [...suspects]
    .filter((seq) => trees[seq] && trees[seq - 1])
    .map((seq) => ({ seq, commit: commits[seq] ?? '', parent: commits[seq - 1] }));
  const diffs = await listChangesOfEach(repo, steps);
  for (const [index, { seq }] of steps.entries()) {
    const changed = diffs[index]?.map(({ new: { mode, id, path } }) => `${mode} ${id} ${path}`).join('\n');
    if (changed === `100644 ${expected[seq]?.blob} ${segmentPath(seq)}`) suspects.delete(seq);
  }
  return suspects;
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

/** Git lists it on another core meanwhile, so it may fail before it is awaited. */
export function readLedgerHistory(repo: Repository, tip: string, signal?: AbortSignal): Promise<LedgerHistory> {
  const history = git(repo, ['rev-list', '--format=%H %T %P', tip, '--'], { signal }).then((listing) => {
    const lines = listing.matchAll(/^(\w+) (\w+) ?(.*)$/gm);
    return new Map(Array.from(lines, ([, commit = '', tree, parents]) => [commit, { tree, parents }]));
  });
  history.catch(() => {});
  return history;
}
