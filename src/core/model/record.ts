import type * as z from 'zod';
import type { RECORD_BODIES } from './record-bodies.ts';
import type { EnvelopeSchema } from './record-schema.ts';

export type RecordType = keyof typeof RECORD_BODIES;
export type BodyOf<T extends RecordType> = z.infer<(typeof RECORD_BODIES)[T]>;

/** A fact before it is chained and signed. */
export type Entry<T extends RecordType = RecordType> = { [K in T]: { type: K; body: BodyOf<K> } }[T];

export type Envelope = z.infer<typeof EnvelopeSchema>;

export type LedgerRecord<T extends RecordType = RecordType> = Envelope & Entry<T>;

/** A line of the ledger, which a later release may have written. */
export interface StoredRecord extends Omit<Envelope, 'v'> {
  v: number;
  type: string;
  body: object;
}

/** Any problem stops merging. */
export interface LedgerProblem {
  code: 'foreign_commit' | 'rewind' | 'untrusted_key' | 'newer_release' | 'bad_record';
  message: string;
  /** The commit that did it; for a rewind, the one that was cut off. */
  commit?: string;
}

export interface Ledger {
  /** Unset when there is no ledger branch yet. */
  tip?: string;
  /** Only what can be trusted, oldest first. Skipped records leave gaps, so a `seq` is not an index. */
  records: LedgerRecord[];
  problems: LedgerProblem[];
}

export function ofType<T extends RecordType>(records: readonly LedgerRecord[], type: T): LedgerRecord<T>[] {
  return records.filter((record) => record.type === type) as LedgerRecord<T>[];
}
