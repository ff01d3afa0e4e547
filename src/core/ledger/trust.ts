import { type LedgerProblem, type LedgerRecord, ofType, type StoredRecord } from '../model/record.ts';
import { RECORD_BODIES } from '../model/record-bodies.ts';
import type { Chain } from './chain.ts';
import { isTrusted, type Keyring, signatureFault } from './keyring.ts';
import { canonicalHash } from './line.ts';

export interface LedgerTrust {
  keyring: Keyring;
  /** Unset offline, where the project's id is not known: the records then only have to agree. */
  project?: number;
}

/**
 * Why a commit with these parents and this chain is not a signer's own. The newest record signs the chain through
 * `prev` and the history through `parents`, and a signer builds only on what it has checked: so one signature covers all.
 */
export function commitFault(chain: Chain, parents: readonly string[], trust: LedgerTrust): string | undefined {
  const newest = chain.records.at(-1);
  if (!newest) return 'it holds no records';
  if (canonicalHash(newest) !== chain.hash) return `record ${newest.seq} is not in canonical form`;
  const fault = signatureFault(trust.keyring, newest);
  if (fault) return fault;
  if (newest.parents.join() !== parents.join())
    return `its newest record, ${newest.seq}, was signed for another commit`;

  const project = trust.project ?? newest.project;
  const newestByKey = new Map<string, StoredRecord>();
  for (const record of chain.records) {
    if (record.project !== project) return `record ${record.seq} is about project ${record.project}, not ${project}`;
    if (isTrusted(trust.keyring, record)) newestByKey.set(record.keyId, record);
  }
  // Or the holder of one key could write records in the name of another, which would outlive its retirement.
  return [...newestByKey.values()]
    .filter((record) => record !== newest)
    .map((record) =>
      canonicalHash(record) ? signatureFault(trust.keyring, record) : `record ${record.seq} is malformed`,
    )
    .find(Boolean);
}

export function isKnown(record: StoredRecord): record is LedgerRecord {
  return record.v === 1 && Object.hasOwn(RECORD_BODIES, record.type);
}

export interface Counted {
  records: LedgerRecord[];
  problems: LedgerProblem[];
  /** Keys whose records do not count and that no repair has named yet. */
  untrustedKeys: string[];
}

/** The records of a sound commit that count. */
export function countRecords(chain: Chain, tip: string, keyring: Keyring): Counted {
  const records: LedgerRecord[] = [];
  const untrusted = new Map<string, StoredRecord>();
  let unknown: StoredRecord | undefined;
  for (const record of chain.records) {
    if (!isTrusted(keyring, record)) untrusted.set(record.keyId, untrusted.get(record.keyId) ?? record);
    else if (isKnown(record)) {
      records.push(record);
      if (record.type === 'repair') for (const keyId of record.body.distrustedKeys) untrusted.delete(keyId);
    } else if (record.critical || record.v !== 1) unknown ??= record;
  }

  const problems: LedgerProblem[] = [...untrusted.values()].map((record) => ({
    code: 'untrusted_key',
    message: `Some records do not count: ${signatureFault(keyring, record)}.`,
    commit: commitOf(chain, tip, record.seq),
  }));
  if (unknown) {
    const message = `Record ${unknown.seq} (${unknown.type}) needs a newer Permit Gate.`;
    problems.push({ code: 'newer_release', message, commit: commitOf(chain, tip, unknown.seq) });
  }
  return { records, problems, untrustedKeys: [...untrusted.keys()] };
}

/** The commit that added a record: the next record names it. */
export function commitOf(chain: Chain, tip: string, seq: number): string | undefined {
  const next = chain.records[seq + 1];
  if (!next) return tip;
  return isKnown(next) && next.type === 'repair' ? next.body.base : next.parents[0];
}

/** Whether a repair has given up on this cut-off commit. */
export function isWrittenOff(records: readonly LedgerRecord[], commit: string): boolean {
  return ofType(records, 'repair').some(({ body }) => body.lost.includes(commit));
}

/** One line for an error: the first problem and what to do about it. */
export function describeProblems(problems: readonly LedgerProblem[]): string {
  const newer = problems.find(({ code }) => code === 'newer_release');
  if (newer) return `${newer.message} Upgrade it.`;
  return `${problems[0]?.message} Run \`permit ledger audit\`, then \`permit ledger repair\`.`;
}
