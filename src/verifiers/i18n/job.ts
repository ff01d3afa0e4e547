import type { VerifierJob } from '../job.ts';
import { judgeI18nRange } from './index.ts';
import { judgeI18nChange } from './run.ts';

export default {
  run: ({ range, options }) => judgeI18nChange(range, options.policy.verifiers.i18n),
  recompute: (range, policy) => judgeI18nRange(range, policy.verifiers.i18n),
} satisfies VerifierJob;
