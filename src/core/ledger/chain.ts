import { PermitError } from '../model/errors.ts';
import type { Entry, RecordType, StoredRecord } from '../model/record.ts';
import type { Signer } from './keys.ts';
import { commitMessage, MAX_RECORD_BYTES, SEGMENT_RECORDS, segmentPath } from './layout.ts';
import { hashLine, lineOf, parseLine, signedBytes } from './line.ts';

/** Records that follow one another. Whether to trust them is a separate question. */
export interface Chain {
  records: StoredRecord[];
  /** Of the newest line. */
  hash: string | null;
  /** The newest segment. */
  tail: Uint8Array;
}

export function emptyChain(): Chain {
  return { records: [], hash: null, tail: new Uint8Array() };
}

/** Adds the next segment's records to the chain, or says what is wrong with it. */
export function addSegment(chain: Chain, bytes: Buffer): string | undefined {
  const { records } = chain;
  const first = records.length;
  if (first % SEGMENT_RECORDS !== 0) return `${segmentPath(first)} lacks record ${first}`;
  const at = (fault: string): string => `line ${records.length - first + 1} of ${segmentPath(first)} ${fault}`;
  if (bytes.length === 0) return at('is missing');
  for (let start = 0; start < bytes.length; ) {
    const end = bytes.indexOf(0x0a, start);
    if (end < 0) return at('is cut off');
    const record = parseLine(bytes.toString('utf8', start, end));
    if (!record) return at('is not a record');
    if (records.length - first === SEGMENT_RECORDS) return at('belongs in the next segment');
    if (record.seq !== records.length) return at(`holds record ${record.seq} in the place of record ${records.length}`);
    if (record.prev !== chain.hash) return at('does not follow the line before it: one of them was changed');
    records.push(record);
    chain.hash = hashLine(bytes.subarray(start, end));
    start = end + 1;
  }
  chain.tail = bytes;
  return undefined;
}

/** A reader that skipped one of these could only be more careful for it. */
const SAFE_TO_SKIP: readonly RecordType[] = [
  'revert_request',
  'red_pipeline',
  'approval',
  'merge',
  'merge_abandoned',
  'unverified_merge',
  'rebase',
  'pardon',
  'deployment',
  'recovery',
  'head_start',
];

export interface Sealing {
  project: number;
  time: string;
  /** The parents of the commit that will hold the record. */
  parents: string[];
  signer: Signer;
}

export interface Sealed {
  record: StoredRecord;
  hash: string;
  tail: Buffer;
  /** What to commit. */
  files: Record<string, Uint8Array>;
  message: string;
}

/** Signs an entry as the chain's next record. */
export function seal(chain: Chain, { type, body }: Entry, { signer, ...fields }: Sealing): Sealed {
  const seq = chain.records.length;
  const critical = !SAFE_TO_SKIP.includes(type);
  const unsigned = { v: 1, ...fields, seq, type, critical, body, prev: chain.hash, keyId: signer.keyId };
  const line = lineOf({ ...unsigned, sig: signer.sign(signedBytes(unsigned)) });
  if (Buffer.byteLength(line) > MAX_RECORD_BYTES) {
    throw new PermitError('TOO_LARGE', `A ${type} record is over the limit of 1 MB. Please report it as a bug.`);
  }
  const before = seq % SEGMENT_RECORDS === 0 ? [] : [chain.tail];
  const tail = Buffer.concat([...before, Buffer.from(`${line}\n`)]);
  const record: StoredRecord = JSON.parse(line);
  return { record, hash: hashLine(line), tail, files: { [segmentPath(seq)]: tail }, message: commitMessage(record) };
}

/** Whether `longer` holds every record of `chain`. */
export function continues(longer: Chain, chain: Chain): boolean {
  const next = longer.records[chain.records.length];
  return (next ? next.prev : longer.hash) === chain.hash;
}
