import type * as z from 'zod';
import type { RECORD_BODIES } from './record-bodies.ts';

export type RecordType = keyof typeof RECORD_BODIES;
export type BodyOf<T extends RecordType> = z.infer<(typeof RECORD_BODIES)[T]>;

/** A fact before it is chained and signed. */
export type Entry<T extends RecordType = RecordType> = { [K in T]: { type: K; body: BodyOf<K> } }[T];

export interface Envelope {
  v: 1;
  /** The id of the GitLab project that the record is about. */
  project: number;
  seq: number;
  time: string;
  /** A reader that does not know this type must stop merging. */
  critical: boolean;
  prev: string | null;
  keyId: string;
  sig: string;
}

export type LedgerRecord<T extends RecordType = RecordType> = Envelope & Entry<T>;

export function ofType<T extends RecordType>(records: readonly LedgerRecord[], type: T): LedgerRecord<T>[] {
  return records.filter((record) => record.type === type) as LedgerRecord<T>[];
}
