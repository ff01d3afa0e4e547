import { type ChangeJob, lacksCommand, type VerifierJob } from '../job.ts';
import { sharesIn } from '../running/shares.ts';
import { combineFlakyShards, measureFlakyShard } from './modes/shards.ts';
import { verdictFlaky } from './run.ts';

export default {
  async run(job, context) {
    const flaky = { ...job.options, command: commandOf(job) };
    if (!flaky.command) return lacksCommand('flaky', job);
    return job.counts
      ? combineFlakyShards({ ...flaky, files: await sharesIn(job.counts, 'flaky') })
      : verdictFlaky(flaky, context);
  },
  async runShare(job, shard, context) {
    const command = commandOf(job);
    if (!command) return [];
    return (await measureFlakyShard({ ...job.options, command, shard, counts: job.counts }, context)).report;
  },
} satisfies VerifierJob;

function commandOf({ options }: ChangeJob): string | undefined {
  const { command, quarantined } = options.policy.verifiers.flaky;
  return command ?? (quarantined.length === 1 ? quarantined[0] : undefined);
}
