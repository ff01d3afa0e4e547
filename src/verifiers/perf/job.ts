import { lacksCommand, type VerifierJob } from '../job.ts';
import { verdictPerf } from './run.ts';

export default {
  run: async (job, context) =>
    job.options.policy.verifiers.perf.command ? verdictPerf(job.options, context) : lacksCommand('perf', job),
} satisfies VerifierJob;
