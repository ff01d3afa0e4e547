import { signatureFault } from '../../core/ledger/keyring.ts';
import { MAX_SEGMENT_BYTES, segmentPath, seqInSubject } from '../../core/ledger/layout.ts';
import { canonicalHash, parseLine } from '../../core/ledger/line.ts';
import type { LedgerTrust } from '../../core/ledger/trust.ts';
import type { LedgerProblem } from '../../core/model/record.ts';
import { count, shortSha } from '../../core/model/words.ts';
import { readBlobs } from '../git/objects.ts';
import { git, type Repository } from '../git/repository.ts';
import { readCommit, type SoundCommit } from './tree.ts';

interface Listed {
  commit: string;
  parents: string[];
  seq?: number;
}

const COMMITS_PER_LOOK = 200;
const MAX_NAMED = 5;

/**
 * `readCommit`, and one check more when the newest record's key is retired. Whoever holds that key can still sign
 * other records up to its `lastSeq`, and push them without force on top of the true ones.
 */
export async function checkCommit(
  repo: Repository,
  commit: string,
  trust: LedgerTrust,
  known?: SoundCommit,
): Promise<SoundCommit | { fault: string }> {
  const read = await readCommit(repo, commit, trust, known);
  const newest = 'fault' in read ? undefined : read.chain.records.at(-1);
  if (!newest || trust.keyring.get(newest.keyId)?.lastSeq === Infinity) return read;
  const [, ...under] = await listCommits(repo, commit, []);
  const later = under.filter(({ seq = -1 }) => seq >= newest.seq);
  const { done } = await withSignedRecords(repo, later, trust).next();
  return done ? read : { fault: `retired key ${newest.keyId} signed records in the place of those under it` };
}

/**
 * For a tip that is not sound: the newest commit under it that is, and the commits to blame.
 * Every parent is followed, since a merge commit can put an old state first and so rewind without force.
 */
export async function traceDamage(
  repo: Repository,
  tip: string,
  trust: LedgerTrust,
): Promise<{ sound?: SoundCommit; problems: LedgerProblem[] }> {
  const found: SoundCommit[] = [];
  for (;;) {
    const rest = await listCommits(repo, tip, found);
    const next = await firstSound(repo, rest, trust);
    if (next) found.push(next);
    else {
      const [sound] = found.sort((one, other) => other.chain.records.length - one.chain.records.length);
      return { sound, problems: await blame(repo, rest, trust, sound) };
    }
  }
}

/** Children before their parents. */
async function listCommits(repo: Repository, tip: string, except: readonly SoundCommit[]): Promise<Listed[]> {
  const range = [tip, ...except.map(({ commit }) => `^${commit}`)];
  const listing = await git(repo, ['rev-list', '--topo-order', '--format=%x00%H%x00%P%x00%s', ...range, '--']);
  return [...listing.matchAll(/\0(\w+)\0([\w ]*)\0([^\n]*)/g)].map(([, commit = '', parents = '', subject = '']) => ({
    commit,
    parents: parents.split(' ').filter(Boolean),
    seq: seqInSubject(subject),
  }));
}

async function firstSound(repo: Repository, commits: Listed[], trust: LedgerTrust): Promise<SoundCommit | undefined> {
  const candidates = trust.keyring.size === 0 ? [] : commits.filter(({ seq }) => seq !== undefined);
  for await (const { commit } of withSignedRecords(repo, candidates, trust)) {
    const read = await checkCommit(repo, commit, trust);
    if (!('fault' in read)) return read;
  }
  return undefined;
}

async function* withSignedRecords(repo: Repository, commits: Listed[], trust: LedgerTrust): AsyncGenerator<Listed> {
  for (let start = 0; start < commits.length; start += COMMITS_PER_LOOK) {
    yield* await sieve(repo, commits.slice(start, start + COMMITS_PER_LOOK), trust);
  }
}

/** Looks only at each commit's newest line, so that a ledger read with the wrong keys is not read in full once for each commit. */
async function sieve(repo: Repository, commits: Listed[], { keyring, project }: LedgerTrust): Promise<Listed[]> {
  const input = commits.map(({ commit, seq = 0 }) => `${commit}:${segmentPath(seq)}\n`).join('');
  const answers = (await git(repo, ['cat-file', '--batch-check=%(objectname)'], { input })).split('\n');
  const present = answers.filter((answer) => /^\w+$/.test(answer));
  const blobs = await readBlobs(repo, present, () => MAX_SEGMENT_BYTES);
  return commits.filter(({ parents }, index) => {
    const line = blobs
      .get(answers[index] ?? '')
      ?.toString()
      .split('\n')
      .at(-2);
    const record = parseLine(line ?? '');
    if (!record || record.parents.join() !== parents.join() || record.project !== (project ?? record.project))
      return false;
    return canonicalHash(record) !== undefined && !signatureFault(keyring, record);
  });
}

async function blame(
  repo: Repository,
  commits: Listed[],
  trust: LedgerTrust,
  sound?: SoundCommit,
): Promise<LedgerProblem[]> {
  const oldestFirst = commits.toReversed();
  const culprits = oldestFirst.filter(({ parents }) => sound && parents.includes(sound.commit));
  const problems: LedgerProblem[] = [];
  for (const { commit } of [...new Set([...culprits, ...oldestFirst])].slice(0, MAX_NAMED)) {
    const read = await checkCommit(repo, commit, trust, sound);
    const fault = 'fault' in read ? read.fault : 'its message was changed';
    problems.push({
      code: 'foreign_commit',
      message: `Commit ${shortSha(commit)} is not a signed append: ${fault}.`,
      commit,
    });
  }
  if (commits.length > MAX_NAMED) {
    const message = `The same goes for ${count(commits.length - MAX_NAMED, 'more commit')}.`;
    problems.push({ code: 'foreign_commit', message, commit: commits[0]?.commit });
  }
  return problems;
}
