import type { VerifierJob } from '../job.ts';
import { judgeUpgradeChange } from './run.ts';

export default {
  run: ({ range, options: { repo, policy } }, context) =>
    judgeUpgradeChange(range, { repo, ...policy.verifiers.upgrade }, context),
} satisfies VerifierJob;
