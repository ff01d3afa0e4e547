import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { PermitError } from '../../core/model/errors.ts';
import { type ChangeJob, lacksCommand, type VerifierJob } from '../job.ts';
import { combineFlakyShards, measureFlakyShard } from './modes/shards.ts';
import { verdictFlaky } from './run.ts';

export default {
  async run(job, context) {
    const flaky = { ...job.options, command: commandOf(job) };
    if (!flaky.command) return lacksCommand('flaky', job);
    return job.counts
      ? combineFlakyShards({ ...flaky, files: await sharesIn(job.counts) })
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

async function sharesIn(dir: string): Promise<string[]> {
  const names = await readdir(dir).catch((cause: unknown) => {
    throw new PermitError('NOT_FOUND', `No job left its counts in ${dir}. See the logs of the measuring jobs.`, {
      cause,
    });
  });
  return names.map((name) => join(dir, name));
}
