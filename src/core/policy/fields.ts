import * as z from 'zod';
import { PermitError } from '../model/errors.ts';
import type { Account } from '../model/record-bodies.ts';

/** A list, or its only item without the brackets. */
export function oneOrMany<T extends z.ZodType>(item: T): z.ZodPreprocess<z.ZodArray<T>> {
  return z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item));
}

/** Each of these slips would match nothing, and the rule that it belongs to would lapse in silence. */
export const Globs = oneOrMany(
  z
    .string()
    .min(1)
    .refine(
      (glob) => !/,\s|,(?![^{]*\})|\*\s/.test(glob),
      'give each glob its own list item, and write {a,b} with no space',
    )
    .refine((glob) => !/\\[\w*.]/.test(glob), 'write a path with / on every system')
    .refine((glob) => !/^[“”„‘’`]/.test(glob), 'use straight quotes around a glob')
    .refine((glob) => !glob.startsWith('!'), 'a glob cannot be negated with !'),
);

/** Without quotes, YAML reads `job_passes: audit` as a map. */
export const Claims = oneOrMany(
  z.preprocess((value) => {
    const [entry, second] = Object.entries(value instanceof Object ? value : {});
    return entry && !second ? `${entry[0]}: ${[entry[1]].flat().join(', ')}` : value;
  }, z.string('expected one claim, such as tests_pass').min(1)),
);

const NAME_HINT = 'a name starts with a letter, then letters, digits, _ . or -';

export const Name = z.string().regex(/^[A-Za-z][\w.-]{0,63}$/, NAME_HINT);
/** In a history from GitHub, replay prints a name such as `dependabot[bot]`. */
export const AgentName = z.string().regex(/^[A-Za-z][\w.-]{0,63}(?:\[bot\])?$/, NAME_HINT);

const ACCOUNT_HINT = 'expected one GitLab username or numeric user id';

export const AccountRef = z
  .union([z.string().regex(/^@?[\w.-]+(?:\[bot\])?$/, ACCOUNT_HINT), z.int()], ACCOUNT_HINT)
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
