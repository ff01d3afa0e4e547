import { PermitError } from '../../core/model/errors.ts';
import { reportLine } from '../../core/render/verdict.ts';
import { print, printJson } from '../../io/terminal/output.ts';
import { withRunContext } from '../../io/terminal/run-context.ts';
import { emitVerdict } from '../emit-verdict.ts';
import { bisectFlaky } from './modes/bisect.ts';
import { remeasureQuarantined } from './modes/quarantine.ts';
import { flakyRunsNeeded } from './modes/runs-needed.ts';
import { combineFlakyShards, measureFlakyShard } from './modes/shards.ts';
import { type VerdictFlakyOptions, verdictFlaky } from './run.ts';

interface FlakyFlags extends Omit<VerdictFlakyOptions, 'quarantined'> {
  bisect?: boolean;
  shard?: string;
  counts?: string;
  combine?: string[];
  quarantined?: boolean;
  runsNeeded?: boolean;
  failures?: number;
  out?: string;
  json?: boolean;
}

export async function runFlaky({ quarantined, ...flags }: FlakyFlags): Promise<void> {
  const { bisect, shard, combine, runsNeeded, json } = flags;
  if (flags.counts !== undefined && shard === undefined) throw needs('--counts', '--shard');
  if (flags.failures !== undefined && !runsNeeded) throw needs('--failures', '--runs-needed');
  if (runsNeeded) {
    const answer = flakyRunsNeeded(flags);
    return json ? printJson(answer) : print(answer.detail);
  }
  if (shard !== undefined) {
    const { counted, report } = await withRunContext((context) => measureFlakyShard({ ...flags, shard }, context));
    return json ? printJson(counted) : print(report.map(reportLine).join('\n'));
  }
  await emitVerdict('flaky', flags, (context) => {
    if (combine) return combineFlakyShards({ ...flags, files: combine });
    if (quarantined) return remeasureQuarantined(flags, context);
    return bisect ? bisectFlaky(flags, context) : verdictFlaky(flags, context);
  });
}

function needs(flag: string, mode: string): PermitError {
  return new PermitError('USAGE', `${flag} has a meaning only with ${mode}. Add that, or leave it out.`);
}
