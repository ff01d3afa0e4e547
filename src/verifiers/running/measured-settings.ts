import type * as z from 'zod';
import { PermitError } from '../../core/model/errors.ts';
import type { Policy } from '../../core/policy/schema.ts';
import { loadPolicyAt, loadPolicyFile } from '../../io/gather/policy.ts';
import type { Range, RangeOptions } from '../../io/git/range.ts';
import { findDefaultBranch } from '../../io/git/revisions.ts';

export interface MeasuredOptions extends RangeOptions {
  /** The policy, or its file. Default: the default branch's, never the change's own. */
  policy?: Policy | string;
}

export async function policyFor({ repo, base }: Range, { policy }: MeasuredOptions): Promise<Policy> {
  if (typeof policy === 'string') return loadPolicyFile(policy);
  return policy ?? loadPolicyAt(repo, (await findDefaultBranch(repo))?.commit ?? base);
}

/** The policy's settings with the caller's on top, held to the same limits. */
export function overlay<Schema extends z.ZodObject>(
  schema: Schema,
  fromPolicy: Partial<z.output<Schema>>,
  options: Partial<z.output<Schema>>,
): z.output<Schema> {
  const given = Object.entries(options).filter(([key, value]) => key in schema.shape && value !== undefined);
  const parsed = schema.safeParse({ ...fromPolicy, ...Object.fromEntries(given) });
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues as [z.core.$ZodIssue];
  const flag = String(path[0])
    .replace(/Seconds$/, '')
    .replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  throw new PermitError('USAGE', `--${flag}: ${message}. Add --help to see the usage.`);
}

export function withCommand<Settings extends { command?: string }>(
  settings: Settings,
  verifier: string,
): Settings & { command: string } {
  const { command } = settings;
  if (command !== undefined) return { ...settings, command };
  const next = `Pass --command CMD, or set verifiers.${verifier}.command in the default branch's policy.`;
  throw new PermitError('USAGE', `There is no command to run. ${next}`);
}
