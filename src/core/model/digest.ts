import { createHash } from 'node:crypto';

/** SHA-256 of a value's JSON, for values whose keys we write in a fixed order. */
export function digestOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex');
}
