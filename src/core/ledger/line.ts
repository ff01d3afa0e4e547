import { hash } from 'node:crypto';
import canonicalize from 'canonicalize';
import type { StoredRecord } from '../model/record.ts';

/** Keeps a signature made for a record from meaning anything elsewhere. */
const SIGNING_CONTEXT = 'permit-ledger\n';

/** RFC 8785 JSON. It escapes `\n` but leaves U+2028 as it is, so lines are split on the byte 0x0A alone. */
export function lineOf(value: object): string {
  const plain = isInOrder(value) ? JSON.stringify(value) : undefined;
  // The escape of a lone surrogate, which has no canonical form.
  return plain === undefined || plain.includes('\\ud') ? (canonicalize(value) ?? '') : plain;
}

/** A record read from its line is, and `JSON.stringify` then writes the same text in a tenth of the time. */
function isInOrder(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return typeof value !== 'number' || Number.isFinite(value);
  if (Array.isArray(value)) return value.every(isInOrder);
  let last: string | undefined;
  for (const key in value) {
    if ((last !== undefined && last >= key) || !isInOrder(Reflect.get(value, key))) return false;
    last = key;
  }
  return Object.getPrototypeOf(value) === Object.prototype;
}

export function hashLine(line: string | Uint8Array): string {
  return hash('sha256', line);
}

export function signedBytes(record: Omit<StoredRecord, 'sig'>): Buffer {
  return Buffer.from(SIGNING_CONTEXT + lineOf({ ...record, sig: undefined }));
}

/** The same from the record's canonical line, which spares writing it again. No signed text can hold its own signature. */
export function signedPartOf(line: string, sig: string): Buffer {
  return Buffer.from(SIGNING_CONTEXT + line.replace(`,"sig":"${sig}"`, ''));
}

/** Checked by hand and not with a schema, because it runs on every line of every read. */
export function parseLine(line: string): StoredRecord | undefined {
  let value: Partial<StoredRecord> | null;
  try {
    value = JSON.parse(line);
  } catch {
    return undefined;
  }
  const whole =
    typeof value?.v === 'number' &&
    typeof value.project === 'number' &&
    typeof value.seq === 'number' &&
    typeof value.time === 'string' &&
    typeof value.type === 'string' &&
    typeof value.critical === 'boolean' &&
    typeof value.keyId === 'string' &&
    typeof value.sig === 'string' &&
    typeof value.body === 'object' &&
    value.body !== null &&
    Array.isArray(value.parents);
  return whole ? (value as StoredRecord) : undefined;
}

/** The line that a record has when it is stored as it should be. Undefined if it has no canonical form. */
export function canonicalLine(record: StoredRecord): string | undefined {
  try {
    return lineOf(record);
  } catch {
    return undefined;
  }
}

export function canonicalHash(record: StoredRecord): string | undefined {
  const line = canonicalLine(record);
  return line && hashLine(line);
}
