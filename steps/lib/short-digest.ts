import { digestOf } from '../../src/core/model/digest.ts';

/** A digest short enough for a line that people see. */
export function shortDigest(value: unknown): string {
  return digestOf(value).slice(0, 32);
}
