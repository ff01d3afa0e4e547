import { verifySnapshot } from '../../core/decide/verify.ts';
import { NO_RECORD } from '../../core/model/standing.ts';
import type { Verification } from '../../core/model/verification.ts';
import type { Policy } from '../../core/policy/schema.ts';
import { loadPolicyAt, loadPolicyFile } from '../../io/gather/policy.ts';
import { type Range, type RangeOptions, withRange } from '../../io/git/range.ts';
import { findDefaultBranch } from '../../io/git/revisions.ts';
import { gatherLocal, type LocalInputs } from './gather-local.ts';

export interface VerifyLocalOptions extends RangeOptions, LocalInputs {
  /** A policy file. Default: the default branch's policy, else the built-in one. */
  policy?: string;
}

/** Verifies a change in a local repository, as for an agent with no record. Writes nothing. */
export function verifyLocal(options: VerifyLocalOptions = {}): Promise<Verification> {
  return withLocalChange(options, async (range, policy) => {
    return verifySnapshot(await gatherLocal(range, options, policy), policy, NO_RECORD, Date.now()).verification;
  });
}

/** Runs `work` on the change that the options name, with the policy that it is judged by. */
export function withLocalChange<T>(
  options: VerifyLocalOptions,
  work: (range: Range, policy: Policy) => Promise<T>,
): Promise<T> {
  const inputs = [options.reports, options.baseReports, options.policy, ...(options.inputs ?? [])];
  return withRange({ ...options, inputs: inputs.flatMap((path) => path ?? []) }, async (range) =>
    work(range, await localPolicy(range, options.policy)),
  );
}

/** Never the change's own: it could lower the bar that it is judged by. */
async function localPolicy({ repo, base }: Pick<Range, 'repo' | 'base'>, file?: string): Promise<Policy> {
  if (file !== undefined) return loadPolicyFile(file);
  return loadPolicyAt(repo, (await findDefaultBranch(repo))?.commit ?? base);
}
