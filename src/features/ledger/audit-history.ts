import { createHash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { isTrusted, type Keyring, signatureFaultInPool } from '../../core/ledger/keyring.ts';
import { SEGMENT_RECORDS, segmentPath } from '../../core/ledger/layout.ts';
import { canonicalLine, hashLine } from '../../core/ledger/line.ts';
import { commitOf, isKnown } from '../../core/ledger/trust.ts';
import { PermitError } from '../../core/model/errors.ts';
import type { LedgerProblem, StoredRecord } from '../../core/model/record.ts';
import { RECORD_BODIES } from '../../core/model/record-bodies.ts';
import type { RunContext } from '../../core/model/verdict.ts';
import { shortSha } from '../../core/model/words.ts';
import { listFiles } from '../../io/git/objects.ts';
import { git, type Repository } from '../../io/git/repository.ts';
import { isShallow } from '../../io/git/revisions.ts';
import type { SoundCommit } from '../../io/ledger/tree.ts';

/** A multiple of the segment size. */
const RECORDS_PER_STEP = 250 * SEGMENT_RECORDS;

/** What an ordinary read takes on the newest signer's word: every signature, every body and every commit. */
export async function auditRecords(
  repo: Repository,
  { commit: tip, chain }: SoundCommit,
  keyring: Keyring,
  { signal, onProgress }: RunContext = {},
): Promise<LedgerProblem[]> {
  const parentsOf = await readParents(repo, tip);
  const commits = chain.records.map(({ seq }) => commitOf(chain, tip, seq) ?? '');
  if (!commits.every((commit) => parentsOf.has(commit)) && (await isShallow(repo))) {
    throw new PermitError(
      'SHALLOW_CLONE',
      "This clone lacks part of the ledger's history. Run `git fetch --unshallow`.",
    );
  }

  const problems: LedgerProblem[] = [];
  const total = chain.records.length;
  for (let done = 0; done < total; done += RECORDS_PER_STEP) {
    onProgress?.({ message: 'Checking records', done, total });
    const records = chain.records.slice(done, done + RECORDS_PER_STEP);
    const pairs = records.map(({ seq }) => [commits[seq] ?? '', commits[seq - 1] ?? '']);
    const isListed = (pair: string[]): boolean => pair.every((id) => parentsOf.has(id));
    const [changesOf, checked] = await Promise.all([
      readChanges(repo, pairs.filter(isListed), signal),
      checkLines(records, chain, keyring, tip),
    ]);
    if (done === 0 && parentsOf.has(commits[0] ?? ''))
      changesOf.set(commits[0] ?? '', await readFirst(repo, commits[0]));

    for (const { record, lineFault, appended } of checked) {
      const commit = commits[record.seq] ?? '';
      const isAppend = parentsOf.get(commit) === record.parents.join(' ') && changesOf.get(commit) === appended;
      const fault = (await lineFault) ?? (isAppend ? undefined : `it is not just the append of record ${record.seq}`);
      if (fault) problems.push({ code: 'bad_record', message: `Commit ${shortSha(commit)} is bad: ${fault}.`, commit });
    }
  }
  return problems;
}

interface Checked {
  record: StoredRecord;
  lineFault: Promise<string | undefined>;
  /** The change that its commit must make. */
  appended: string;
}

/** The trusted ones among whole segments of records. Git and the checks of signatures run meanwhile. */
async function checkLines(
  records: readonly StoredRecord[],
  chain: SoundCommit['chain'],
  keyring: Keyring,
  anyId: string,
): Promise<Checked[]> {
  // Git's input is written once this thread is free.
  await setImmediate();
  const faultOf = async (record: StoredRecord, line: string): Promise<string | undefined> =>
    hashLine(line) === (chain.records[record.seq + 1]?.prev ?? chain.hash)
      ? ((await signatureFaultInPool(keyring, record)) ?? bodyFault(record))
      : `record ${record.seq} is not in canonical form`;
  const checked: Checked[] = [];
  for (let first = 0; first < records.length; first += SEGMENT_RECORDS) {
    const inSegment = records.slice(first, first + SEGMENT_RECORDS);
    const lines = inSegment.map((record) => canonicalLine(record) ?? '');
    const segment = Buffer.from(`${lines.join('\n')}\n`);
    let end = 0;
    for (const [index, record] of inSegment.entries()) {
      end = segment.indexOf('\n', end) + 1;
      if (!isTrusted(keyring, record)) continue;
      const appended = `100644 ${blobId(segment.subarray(0, end), anyId)} ${segmentPath(record.seq)}`;
      checked.push({ record, lineFault: faultOf(record, lines[index] ?? ''), appended });
    }
  }
  return checked;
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

async function readParents(repo: Repository, tip: string): Promise<Map<string, string>> {
  const listing = await git(repo, ['rev-list', '--parents', tip, '--']);
  return new Map([...listing.matchAll(/^(\w+) ?(.*)$/gm)].map(([, commit = '', parents = '']) => [commit, parents]));
}

/** For each pair, what its first commit has that its second has not, as `mode blob path` lines. */
async function readChanges(repo: Repository, pairs: string[][], signal?: AbortSignal): Promise<Map<string, string>> {
  const input = pairs.map((pair) => `${pair.join(' ')}\n`).join('');
  const listing = await git(repo, ['diff-tree', '--stdin', '-r', '--raw', '--no-abbrev', '--no-renames'], {
    input,
    signal,
  });
  return new Map(
    [...`${listing}\n`.matchAll(/^(\w+)\n((?::.*\n)*)/gm)].map(([, commit = '', changes = '']) => [
      commit,
      changes.replace(/^:\d+ (\d+) \w+ (\w+) \w\t/gm, '$1 $2 ').trimEnd(),
    ]),
  );
}

async function readFirst(repo: Repository, commit = ''): Promise<string> {
  return (await listFiles(repo, commit)).map(({ id, path }) => `100644 ${id} ${path}`).join('\n');
}

/** Working out git's id for the expected text spares reading every version of every segment. */
function blobId(bytes: Buffer, anyId: string): string {
  return createHash(anyId.length === 40 ? 'sha1' : 'sha256')
    .update(`blob ${bytes.length}\0`)
    .update(bytes)
    .digest('hex');
}
