import * as z from 'zod';
import { PermitError } from '../model/errors.ts';
import type { Account } from '../model/record-bodies.ts';

/** A list, or its only item without the brackets. */
export function listOf<T extends z.ZodType>(item: T): z.ZodPreprocess<z.ZodArray<T>> {
  return z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item));
}

export const Name = z
  .string()
  .regex(/^[A-Za-z][\w.-]{0,63}$/, 'a name starts with a letter, then letters, digits, _ . or -');

export const AccountRef = z
  .union([z.string().regex(/^@?[\w.-]+$/), z.int()], 'expected a GitLab username or a numeric user id')
  .describe('A username, or a user id, which a rename cannot hand to someone else.');
export type AccountRef = z.infer<typeof AccountRef>;

export function isListed(refs: readonly AccountRef[], { id, username }: Account): boolean {
  return refs.some((ref) => (typeof ref === 'number' ? ref === id : accountKey(ref) === username.toLowerCase()));
}

export function accountKey(ref: AccountRef): string {
  return String(ref).replace(/^@/, '').toLowerCase();
}

const UNIT_MS = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const DURATION_HINT = 'expected a duration such as 90s, 30m, 6h or 2d';

export const Duration = z.string(DURATION_HINT).regex(/^\d+(\.\d+)? ?[smhd]$/, DURATION_HINT);

export function durationMs(duration: string): number {
  return Number.parseFloat(duration) * UNIT_MS[duration.slice(-1) as keyof typeof UNIT_MS];
}

/** A duration that was given on the command line. */
export function millisecondsOf(duration: string, flag: string): number {
  if (!Duration.safeParse(duration).success)
    throw new PermitError('USAGE', `${flag} takes a duration such as 30s, 5m or 1h.`);
  return durationMs(duration);
}
