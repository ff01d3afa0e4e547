import * as z from 'zod';
import type { RunContext, VerifierResult } from '../../core/model/verdict.ts';
import { count } from '../../core/model/words.ts';
import {
  oneOfEachShard,
  parseShardName,
  readShares,
  refuseShares,
  ShareHeader,
  writeShare,
} from '../running/shares.ts';
import { FIX_FINDINGS, type FixFinding } from './claims.ts';
import { proofResult } from './result.ts';
import { type ProofTask, runShareOf, type VerdictProofOptions, withProofTask } from './run.ts';
import { FaultTrial } from './trials.ts';

const ProofShare = z.object({
  schema: z.literal('permit-proof-counts/1'),
  ...ShareHeader.shape,
  /** How many faults the plan has: another release or policy may plan others. */
  planned: z.int(),
  trials: z.array(FaultTrial),
  fix: z.enum(Object.keys(FIX_FINDINGS) as FixFinding[]).optional(),
});
export type ProofShare = z.infer<typeof ProofShare>;

/** One job's share of the faults. It gives no verdict: only all the shares together can. */
export async function measureProofShard(
  options: VerdictProofOptions & { shard: string; counts?: string },
  context: RunContext = {},
): Promise<{ share: ProofShare; report: string[] }> {
  const place = parseShardName(options.shard);
  return withProofTask({ ...options, head: options.head ?? 'HEAD' }, async (task) => {
    const { file, share } = await writeShare<ProofShare>(options.counts, 'proof', place, async () => ({
      schema: 'permit-proof-counts/1',
      ...place,
      ...headerOf(task),
      ...(await runShareOf(task, place, context)),
    }));
    const next = `Judge all ${place.shards} together with --combine.`;
    return { share, report: [`Tried ${count(share.trials.length, 'fault')}, and wrote ${file}. ${next}`] };
  });
}

/** The verdict on all the shards, which must be of this change and these settings. */
export function combineProofShards(options: VerdictProofOptions & { files: string[] }): Promise<VerifierResult> {
  return withProofTask({ ...options, head: options.head ?? 'HEAD' }, async (task) => {
    const shares = await readShares(ProofShare, options.files);
    oneOfEachShard<ProofShare>(shares, headerOf(task));
    const fix = shares.find(({ shard }) => shard === 1)?.fix;
    if (task.fix && !fix) throw refuseShares('Shard 1 ran without --fix');
    return proofResult(task.plan, { trials: shares.flatMap(({ trials }) => trials), fix }, task.range);
  });
}

function headerOf({
  range: { base, head },
  settings,
  plan,
}: ProofTask): Omit<ShareHeader, 'shard' | 'shards'> & { planned: number } {
  const { command, setup, timeoutSeconds, runs } = settings;
  return { base, head, command, setup, timeoutSeconds, runs, planned: plan.faults.length };
}
