import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, PermitError } from '../../../core/model/errors.ts';
import type { RunContext, VerifierResult } from '../../../core/model/verdict.ts';
import { plainJson } from '../../../core/render/plain.ts';
import { readText } from '../../../io/system/files.ts';
import { withCommand } from '../../running/measured-settings.ts';
import { withBothSides } from '../../running/workspace.ts';
import { usualRuns } from '../constants.ts';
import { fixedEvidence, judgeLastLook } from '../fixed.ts';
import { weakenedTests } from '../guard.ts';
import { measure } from '../measure.ts';
import { describeCounts, flakyResult } from '../result.ts';
import { type VerdictFlakyOptions, withFlakySettings } from '../run.ts';
import { combineShards, parseShard, parseShardName, type ShardCounts, shardSchedule } from '../shards.ts';

const MAX_COUNTS_BYTES = 1024 * 1024;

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
  const { counts: dir = 'permit-counts', head = 'HEAD' } = options;
  const file = join(dir, `flaky-${place.shard}-of-${place.shards}.json`);
  return withFlakySettings({ ...options, head }, async (range, chosen) => {
    const { command, setup, timeoutSeconds, runs = usualRuns(chosen.residualRate) } = withCommand(chosen, 'flaky');
    await mkdir(dir, { recursive: true }).catch(unwritable);
    const { counts, failures } = await withBothSides(range, chosen, context, (sides) =>
      measure(sides, command, shardSchedule({ ...place, runs }), context),
    );
    const measured = { base: range.base, head: range.head, command, setup, timeoutSeconds, runs };
    const counted: ShardCounts = { schema: 'permit-flaky-counts/1', ...place, ...measured, counts };
    await writeFile(file, `${plainJson(counted, 2)}\n`).catch(unwritable);
    const next = `Wrote ${file}. Judge all ${place.shards} together with --combine.`;
    return { counted, report: [...describeCounts(range, counts), ...failures, '', next] };
  });
}

/** The verdict on all the shards of one measurement, which must be of this change and these settings. */
export function combineFlakyShards(options: VerdictFlakyOptions & { files: string[] }): Promise<VerifierResult> {
  return withFlakySettings({ ...options, head: options.head ?? 'HEAD' }, async (range, settings, policy) => {
    const read = async (file: string): Promise<ShardCounts> => parseShard(await readText(file, MAX_COUNTS_BYTES), file);
    const { command, setup } = settings;
    const expected = { base: range.base, head: range.head, command, setup, runs: settings.runs };
    const { counts, runs, shards } = combineShards(await Promise.all(options.files.map(read)), expected);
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

function unwritable(cause: unknown): never {
  throw new PermitError('USAGE', `Cannot write the counts: ${messageOf(cause)}. Check --counts.`, { cause });
}
