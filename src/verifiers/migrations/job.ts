import { lacksCommand, type VerifierJob } from '../job.ts';
import { verdictMigrations } from './run.ts';

export default {
  run: async (job, context) =>
    job.options.policy.verifiers.migrations.command
      ? verdictMigrations(job.options, context)
      : lacksCommand('migrations', job),
} satisfies VerifierJob;
