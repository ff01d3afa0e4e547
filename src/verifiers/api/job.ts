import type { VerifierJob } from '../job.ts';
import { judgeApiRange } from './index.ts';
import { judgeApiChange } from './run.ts';

export default {
  run: ({ range, options }, context) => judgeApiChange(range, options.policy.verifiers.api, context),
  recompute: (range, policy) => judgeApiRange(range, policy.verifiers.api),
} satisfies VerifierJob;
