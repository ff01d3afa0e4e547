import type { RunContext, VerifierResult } from '../../../core/model/verdict.ts';
import { withCommand } from '../../running/measured-settings.ts';
import { parseShardName, readShares, writeShare } from '../../running/shares.ts';
import { withBothSides } from '../../running/workspace.ts';
import { usualRuns } from '../constants.ts';
import { fixedEvidence, judgeLastLook } from '../fixed.ts';
import { weakenedTests } from '../guard.ts';
import { measure } from '../measure.ts';
import { describeCounts, flakyResult } from '../result.ts';
import { type VerdictFlakyOptions, withFlakySettings } from '../run.ts';
import { combineShards, ShardCounts, shardSchedule } from '../shards.ts';

export interface FlakyShardOptions extends VerdictFlakyOptions {
  /** Such as "2/4". */
  shard: string;
  /** The directory for this shard's file. */
  counts?: string;
}

/** One job's share of a long measurement. It gives no verdict: only all the shares together can. */
export async function measureFlakyShard(
  options: FlakyShardOptions,
  context: RunContext = {},
): Promise<{ counted: ShardCounts; report: string[] }> {
  const place = parseShardName(options.shard);
  return withFlakySettings({ ...options, head: options.head ?? 'HEAD' }, async (range, chosen) => {
    const { command, setup, timeoutSeconds, runs = usualRuns(chosen.residualRate) } = withCommand(chosen, 'flaky');
    const report: string[] = [];
    const { file, share } = await writeShare(options.counts, 'flaky', place, async (): Promise<ShardCounts> => {
      const { counts, failures } = await withBothSides(range, chosen, context, (sides) =>
        measure(sides, command, shardSchedule({ ...place, runs }), context),
      );
      report.push(...describeCounts(range, counts), ...failures);
      const measured = { base: range.base, head: range.head, command, setup, timeoutSeconds, runs };
      return { schema: 'permit-flaky-counts/1', ...place, ...measured, counts };
    });
    return {
      counted: share,
      report: [...report, '', `Wrote ${file}. Judge all ${place.shards} together with --combine.`],
    };
  });
}

/** The verdict on all the shards of one measurement, which must be of this change and these settings. */
export function combineFlakyShards(options: VerdictFlakyOptions & { files: string[] }): Promise<VerifierResult> {
  return withFlakySettings({ ...options, head: options.head ?? 'HEAD' }, async (range, settings, policy) => {
    const { command, setup } = settings;
    const expected = { base: range.base, head: range.head, command, setup, runs: settings.runs };
    const { counts, runs, shards } = combineShards(await readShares(ShardCounts, options.files), expected);
    const plan = { ...settings, runs, looks: 1 };
    return flakyResult({
      claim: settings,
      commits: range,
      counts,
      finding: judgeLastLook(plan, counts),
      evidence: [...fixedEvidence(plan, counts), { shards }],
      guards: await weakenedTests(range, policy),
    });
  });
}
