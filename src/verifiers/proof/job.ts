import { type ChangeJob, lacksCommand, type VerifierJob } from '../job.ts';
import { sharesIn } from '../running/shares.ts';
import { type VerdictProofOptions, verdictProof } from './run.ts';
import { combineProofShards, measureProofShard } from './shards.ts';

export default {
  async run(job, context) {
    if (!job.options.policy.verifiers.proof.command) return lacksCommand('proof', job);
    return job.counts
      ? combineProofShards({ ...optionsOf(job), files: await sharesIn(job.counts, 'proof') })
      : verdictProof(optionsOf(job), context);
  },
  async runShare(job, shard, context) {
    if (!job.options.policy.verifiers.proof.command) return [];
    return (await measureProofShard({ ...optionsOf(job), shard, counts: job.counts }, context)).report;
  },
} satisfies VerifierJob;

function optionsOf({ options, claims }: ChangeJob): VerdictProofOptions {
  return { ...options, fix: claims.includes('fix_proven') };
}
