import { hasCode } from '../core/model/errors.ts';
import { absent, type Evidence, present } from '../core/model/evidence.ts';
import type { Verdict } from '../core/model/verdict.ts';
import { isRecomputed, runsChange } from '../core/verifiers.ts';
import type { Recompute } from '../io/gather/context.ts';
import { loadJob } from './job.ts';

/** Runs those of the wanted verifiers that need only files, so that no job's word has to be taken for them. */
export const recompute: Recompute = async (wanted, range, policy) => {
  const verdicts: Record<string, Evidence<Verdict>> = {};
  for (const name of [...wanted].filter(isRecomputed)) {
    try {
      const result = await (await loadJob(name)).recompute?.(range, policy);
      // Then only its CI job can give a verdict.
      if (!result && runsChange(name, policy.verifiers)) continue;
      verdicts[name] = result
        ? present(result.verdict, range.head, { name: `the ${name} verifier` })
        : absent('missing', `the change holds nothing for the ${name} verifier to judge`);
    } catch (error) {
      if (!hasCode(error, 'UNREADABLE', 'TOO_LARGE')) throw error;
      verdicts[name] = absent('unreadable', error.message);
    }
  }
  return verdicts;
};
