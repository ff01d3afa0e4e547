import { briefResult, type RunContext, type VerifierResult } from '../core/model/verdict.ts';
import type { Policy } from '../core/policy/schema.ts';
import type { Range } from '../io/git/range.ts';

/** A committed change, with what every verifier takes to judge it in a CI job. */
export interface ChangeJob {
  range: Range;
  options: { repo?: string; base: string; head: string; policy: Policy };
  /** The names of the claims in the description. */
  claims: string[];
  /** The directory where parallel jobs leave their shares. */
  counts?: string;
}

/** The default export of a verifier's `job.ts`. */
export interface VerifierJob {
  run(job: ChangeJob, context: RunContext): Promise<VerifierResult>;
  /** One parallel job's share of the work, such as `2/5`. Returns its report. */
  runShare?(job: ChangeJob, shard: string, context: RunContext): Promise<string[]>;
  /** For a verifier that needs only files. Undefined when the change holds nothing for it. */
  recompute?(range: Range, policy: Policy): Promise<VerifierResult | undefined>;
}

export async function loadJob(verifier: string): Promise<VerifierJob> {
  return (await import(`./${verifier}/job.ts`)).default;
}

/** The verdict of a verifier whose command the policy does not name. */
export function lacksCommand(
  verifier: string,
  { options: { base, head } }: ChangeJob,
  key = 'command',
): VerifierResult {
  const detail = `There is no command to measure. Set verifiers.${verifier}.${key} in the default branch's policy.`;
  return briefResult(verifier, { outcome: 'UNSURE', detail, vacuous: true, base, head });
}
