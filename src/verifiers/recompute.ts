import { hasCode } from '../core/model/errors.ts';
import { absent, type Evidence, present } from '../core/model/evidence.ts';
import type { Verdict, VerifierResult } from '../core/model/verdict.ts';
import type { Policy } from '../core/policy/schema.ts';
import type { Recompute } from '../io/gather/context.ts';
import type { Range } from '../io/git/range.ts';

const FILE_VERIFIERS: Record<string, (range: Range, policy: Policy) => Promise<VerifierResult | undefined>> = {
  api: async (range, { verifiers }) => (await import('./api/index.ts')).judgeApiRange(range, verifiers.api),
  i18n: async (range, { verifiers }) => (await import('./i18n/index.ts')).judgeI18nRange(range, verifiers.i18n),
};

/** Runs those of the wanted verifiers that need only files, so that no job's word has to be taken for them. */
export const recompute: Recompute = async (wanted, range, policy) => {
  const verdicts: Record<string, Evidence<Verdict>> = {};
  for (const [name, judge] of Object.entries(FILE_VERIFIERS).filter(([name]) => wanted.has(name))) {
    try {
      const result = await judge(range, policy);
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
