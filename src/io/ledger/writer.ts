import { setTimeout as sleep } from 'node:timers/promises';
import { emptyChain, type Sealed, seal } from '../../core/ledger/chain.ts';
import { prepareEntry } from '../../core/ledger/entry.ts';
import { requireActiveKey } from '../../core/ledger/keyring.ts';
import type { Signer } from '../../core/ledger/keys.ts';
import { LEDGER_REF } from '../../core/ledger/layout.ts';
import { findRepeat } from '../../core/ledger/repeats.ts';
import { describeProblems } from '../../core/ledger/trust.ts';
import { PermitError } from '../../core/model/errors.ts';
import type { Entry, Ledger, LedgerRecord, RecordType } from '../../core/model/record.ts';
import { commitFiles, pushRef } from '../git/commit-files.ts';
import {
  expectedBy,
  fetchLedger,
  inspectLedger,
  type LedgerRemote,
  type LedgerState,
  type ReadOptions,
  trustOf,
} from './store.ts';

export interface WriterOptions extends LedgerRemote, ReadOptions {
  project: number;
  signer: Signer;
  /** The time to put in a record. Default: the clock. */
  now?: () => Date;
  pushTimeoutMs?: number;
}

/** `tip`, `records` and `problems` are current as of the last `refresh` or `append`. */
export interface LedgerWriter extends Readonly<Ledger> {
  refresh(): Promise<void>;
  /** Returns the earlier record for a repeated fact. Throws LEDGER_BROKEN while there are problems. */
  append<T extends RecordType>(entry: Entry<T>): Promise<LedgerRecord<T>>;
}

const MAX_ATTEMPTS = 100;
/** Rejections in a row with no other writer to explain them. */
const MAX_UNEXPLAINED = 5;
const MAX_BACKOFF_MS = 5000;

export async function openLedgerWriter(options: WriterOptions): Promise<LedgerWriter> {
  const { repo, remote, project, signer, now = () => new Date() } = options;
  const trust = trustOf(options);
  requireActiveKey(trust.keyring, signer);
  let state = await inspectLedger(repo, await fetchLedger(options), trust, expectedBy(options));

  async function refresh(): Promise<void> {
    const missing = state.problems.filter(({ code }) => code === 'rewind').map(({ commit }) => commit);
    state = await inspectLedger(
      repo,
      await fetchLedger(options),
      trust,
      [...missing, state.sound?.commit],
      state.sound,
    );
  }

  async function append(entry: Entry): Promise<LedgerRecord> {
    let unexplained = 0;
    for (let attempt = 1; attempt <= MAX_ATTEMPTS && unexplained < MAX_UNEXPLAINED; attempt++) {
      // A signature vouches for all that lies under it, so nothing is signed on top of damage.
      if (state.problems.length > 0) throw new PermitError('LEDGER_BROKEN', describeProblems(state.problems));
      const repeat = findRepeat(state.records, entry);
      if (repeat) return repeat;

      const { tip, sound } = state;
      const sealing = { project, signer, time: now().toISOString(), parents: tip ? [tip] : [] };
      const sealed = seal(sound?.chain ?? emptyChain(), entry, sealing);
      const commit = await commitFiles(repo, { parent: tip, files: sealed.files, message: sealed.message });
      const push = { remote, commit, ref: LEDGER_REF, timeoutMs: options.pushTimeoutMs };
      if ((await pushRef(repo, push)) === 'pushed') {
        state = afterAppend(state, commit, sealed);
        return sealed.record as LedgerRecord;
      }

      await sleep(Math.random() * Math.min(200 * 2 ** attempt, MAX_BACKOFF_MS));
      await refresh();
      const landed = state.records.findLast(({ sig }) => sig === sealed.record.sig);
      if (landed) return landed;
      unexplained = state.tip === tip ? unexplained + 1 : 0;
    }
    throw new PermitError('GIT_FAILED', 'The server kept rejecting the push to the ledger. Run this again.');
  }

  let queue: Promise<unknown> = Promise.resolve();
  function inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = queue.then(work);
    queue = result.catch(() => {});
    return result;
  }

  return {
    get tip() {
      return state.tip;
    },
    get records() {
      return state.records;
    },
    get problems() {
      return state.problems;
    },
    refresh: () => inTurn(refresh),
    append: <T extends RecordType>(entry: Entry<T>) =>
      inTurn(() => append(prepareEntry(entry as Entry))) as Promise<LedgerRecord<T>>,
  };
}

function afterAppend(state: LedgerState, commit: string, { record, hash, tail }: Sealed): LedgerState {
  const { chain = emptyChain(), segments = [] } = state.sound ?? {};
  const sound = { commit, segments, chain: { records: chain.records.concat(record), hash, tail } };
  return { ...state, tip: commit, sound, records: state.records.concat(record as LedgerRecord) };
}
