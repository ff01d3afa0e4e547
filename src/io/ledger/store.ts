import { setTimeout as sleep } from 'node:timers/promises';
import { makeKeyring } from '../../core/ledger/keyring.ts';
import { LEDGER_REF } from '../../core/ledger/layout.ts';
import { type Counted, countRecords, isWrittenOff, type LedgerTrust } from '../../core/ledger/trust.ts';
import type { Ledger, LedgerProblem } from '../../core/model/record.ts';
import { shortSha } from '../../core/model/words.ts';
import type { SigningKey } from '../../core/policy/trust.ts';
import { isPermanent, QUIET_FETCH, transportFailure } from '../git/commit-files.ts';
import { git, type Repository, tryGit } from '../git/repository.ts';
import { findCommit, isAncestor } from '../git/revisions.ts';
import { checkCommit, traceDamage } from './history.ts';
import type { SoundCommit } from './tree.ts';

export type { Ledger } from '../../core/model/record.ts';

export interface LedgerRemote {
  repo: Repository;
  /** A URL or the name of a remote. */
  remote: string;
}

export interface ReadOptions {
  keys: readonly SigningKey[];
  /** The id of the project that the records must be about. Unset offline. */
  project?: number;
  /** The executor's newest push, learnt before the branch was fetched. If the branch lacks it, it was rewound. */
  newestOwnPush?: string;
  /** Other commits that the branch is known to have held. */
  expected?: readonly string[];
}

export interface LedgerState extends Ledger, Counted {
  /** Where the records come from: the tip, unless that is damaged. */
  sound?: SoundCommit;
}

/** Not `refs/permit/ledger`, which would shadow the branch's short name in a user's clone. */
const FETCHED_REF = 'refs/permit/fetched-ledger';
const FETCH_ATTEMPTS = 3;
const FETCH_TIMEOUT_MS = 10 * 60_000;
const GIVE_UP_WHEN_STALLED = ['-c', 'http.lowSpeedLimit=1', '-c', 'http.lowSpeedTime=60'];

/** The tip of the remote's ledger, with all its history and files. Undefined when it has none. */
export async function fetchLedger(source: LedgerRemote): Promise<string | undefined> {
  if (!(await fetchWhole(source, `+${LEDGER_REF}:${FETCHED_REF}`))) return undefined;
  return git(source.repo, ['rev-parse', '--verify', FETCHED_REF]);
}

/** A commit that no branch holds any more. The server has it until it prunes. */
export async function fetchCutOff(source: LedgerRemote, commit: string): Promise<boolean> {
  return (await findCommit(source.repo, commit)) !== undefined || fetchWhole(source, commit);
}

async function fetchWhole({ repo, remote }: LedgerRemote, refspec: string): Promise<boolean> {
  const args = [...GIVE_UP_WHEN_STALLED, ...QUIET_FETCH, '--no-filter', '--refmap=', '--', remote, refspec];
  for (let attempt = 1; ; attempt++) {
    const result = await tryGit(repo, args, { timeoutMs: FETCH_TIMEOUT_MS });
    if (result.exitCode === 0) return true;
    if (/couldn't find remote ref|not our ref|unadvertised object/.test(result.stderr)) return false;
    if (attempt === FETCH_ATTEMPTS || isPermanent(result)) throw transportFailure('fetch', result);
    await sleep(250 * attempt);
  }
}

/** The ledger that a clone already has: its own branch, unless origin's is further on. */
export async function findLocalLedger(repo: Repository): Promise<string | undefined> {
  const [own, origin] = await Promise.all([
    findCommit(repo, LEDGER_REF),
    findCommit(repo, LEDGER_REF.replace('heads', 'remotes/origin')),
  ]);
  if (!own || !origin) return own ?? origin;
  return (await isAncestor(repo, own, origin)) ? origin : own;
}

/** Checks the chain and the newest signature. On a damaged branch, the records are those from before the damage. */
export async function readLedgerAt(repo: Repository, tip: string | undefined, options: ReadOptions): Promise<Ledger> {
  const { records, problems } = await inspectLedger(repo, tip, trustOf(options), expectedBy(options));
  return { tip, records, problems };
}

export function trustOf({ keys, project }: ReadOptions): LedgerTrust {
  return { keyring: makeKeyring(keys), project };
}

export function expectedBy({ newestOwnPush, expected = [] }: ReadOptions): string[] {
  return newestOwnPush ? [newestOwnPush, ...expected] : [...expected];
}

/** `expected` are commits that the branch is known to have held. */
export async function inspectLedger(
  repo: Repository,
  tip: string | undefined,
  trust: LedgerTrust,
  expected: readonly (string | undefined)[] = [],
  known?: SoundCommit,
): Promise<LedgerState> {
  const { sound, problems } = await findSound(repo, tip, trust, known);
  const counted: Counted = sound
    ? countRecords(sound.chain, sound.commit, trust.keyring)
    : { records: [], problems: [], untrustedKeys: [] };
  for (const commit of new Set(expected)) {
    if (!commit || commit === tip || (tip && (await isAncestor(repo, commit, tip)))) continue;
    if (isWrittenOff(counted.records, commit)) continue;
    const what = tip ? `was rewound to ${shortSha(tip)}` : 'was deleted';
    problems.push({ code: 'rewind', message: `The branch ${what}: it once held commit ${shortSha(commit)}.`, commit });
  }
  return { ...counted, tip, sound, problems: [...problems, ...counted.problems] };
}

async function findSound(
  repo: Repository,
  tip: string | undefined,
  trust: LedgerTrust,
  known?: SoundCommit,
): Promise<{ sound?: SoundCommit; problems: LedgerProblem[] }> {
  if (!tip) return { problems: [] };
  const read = known?.commit === tip ? known : await checkCommit(repo, tip, trust, known);
  if (!('fault' in read)) return { sound: read, problems: [] };
  return traceDamage(repo, tip, trust);
}
