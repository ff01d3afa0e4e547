import { continues, emptyChain, seal } from '../../core/ledger/chain.ts';
import { prepareEntry } from '../../core/ledger/entry.ts';
import type { Signer } from '../../core/ledger/keys.ts';
import { LEDGER_REF } from '../../core/ledger/layout.ts';
import { countRecords, describeProblems } from '../../core/ledger/trust.ts';
import { PermitError } from '../../core/model/errors.ts';
import type { BodyOf, LedgerRecord } from '../../core/model/record.ts';
import { commitFiles, pushRef } from '../../io/git/commit-files.ts';
import {
  expectedBy,
  fetchCutOff,
  fetchLedger,
  inspectLedger,
  type LedgerRemote,
  type LedgerState,
  type ReadOptions,
  trustOf,
} from '../../io/ledger/store.ts';
import type { SoundCommit } from '../../io/ledger/tree.ts';

export interface RepairOptions extends LedgerRemote, ReadOptions {
  reason: string;
  /** Allows a repair that keeps no record. */
  startOver?: boolean;
}

export interface RepairPlan {
  body: BodyOf<'repair'>;
  project: number;
  /** The damaged tip, then any commit that was cut off: all stay in the history. */
  parents: string[];
  base?: SoundCommit;
}

/** Undefined when nothing is wrong. */
export async function planRepair(options: RepairOptions): Promise<RepairPlan | undefined> {
  const trust = trustOf(options);
  const state = await inspectLedger(options.repo, await fetchLedger(options), trust, expectedBy(options));
  if (state.problems.length === 0) return undefined;

  const { base, parents, lost } = await salvage(options, state);
  const counted = base && countRecords(base.chain, base.commit, trust.keyring);
  const newer = counted?.problems.filter(({ code }) => code === 'newer_release') ?? [];
  if (newer.length > 0) throw new PermitError('LEDGER_BROKEN', describeProblems(newer));
  // The wrong policy or project looks just like a ledger with nothing in it to trust.
  if (!base && !options.startOver) {
    const next = "Check the policy's trust.keys, or pass --start-over to begin again with every agent at assisted.";
    throw new PermitError('LEDGER_BROKEN', `This repair would keep no record. ${next}`);
  }
  const project = options.project ?? base?.chain.records[0]?.project;
  if (project === undefined) {
    throw new PermitError('USAGE', "Starting over needs the project's id. Pass the project's URL in place of --repo.");
  }
  const body = {
    reason: options.reason,
    problems: state.problems,
    base: base?.commit,
    restored: lengthOf(base) - lengthOf(state.sound),
    lost,
    distrustedKeys: counted?.untrustedKeys ?? [],
  };
  return { body, project, parents, base };
}

async function salvage(
  options: RepairOptions,
  { tip, sound, problems }: LedgerState,
): Promise<Pick<RepairPlan, 'base' | 'parents'> & { lost: string[] }> {
  const [parents, lost] = [tip ? [tip] : [], [] as string[]];
  let base = sound;
  for (const { commit: cutOff = '' } of problems.filter(({ code }) => code === 'rewind')) {
    if (!(await fetchCutOff(options, cutOff))) {
      lost.push(cutOff);
      continue;
    }
    parents.push(cutOff);
    const found = (await inspectLedger(options.repo, cutOff, trustOf(options), [], base)).sound;
    if (found && (!base || continues(found.chain, base.chain))) base = found;
    // The branch has taken other records in their place, and records refer to each other by number.
    else if (found && base && !continues(base.chain, found.chain)) lost.push(cutOff);
  }

  // What a key signed after its `lastSeq` is dropped, yet some of it may be true.
  const unretired = trustOf({ ...options, keys: options.keys.map(({ publicKey }) => ({ publicKey })) });
  for (const parent of parents) {
    const signed = (await inspectLedger(options.repo, parent, unretired, [], base)).sound;
    if (signed && lengthOf(signed) > lengthOf(base) && !lost.includes(signed.commit)) lost.push(signed.commit);
  }
  return { base, parents, lost };
}

function lengthOf(sound?: SoundCommit): number {
  return sound?.chain.records.length ?? 0;
}

/** One more commit, pushed without force, whose files are those of the last sound commit plus the repair's record. */
export async function applyRepair(
  { repo, remote }: LedgerRemote,
  { body, project, parents, base }: RepairPlan,
  signer: Signer,
): Promise<{ record: LedgerRecord<'repair'>; commit: string }> {
  const sealing = { project, parents, signer, time: new Date().toISOString() };
  const { record, files, message } = seal(base?.chain ?? emptyChain(), prepareEntry({ type: 'repair', body }), sealing);
  const [parent, ...otherParents] = parents;
  const commit = await commitFiles(repo, { parent, otherParents, startFrom: base?.commit ?? null, files, message });
  if ((await pushRef(repo, { remote, commit, ref: LEDGER_REF })) === 'rejected') {
    throw new PermitError(
      'LEDGER_BROKEN',
      'The ledger changed during the repair, so nothing was written. Run it again.',
    );
  }
  return { record: record as LedgerRecord<'repair'>, commit };
}
