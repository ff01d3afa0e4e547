import { PermitError } from '../../core/model/errors.ts';
import { reportLine } from '../../core/render/verdict.ts';
import { print, printJson } from '../../io/terminal/output.ts';
import { withRunContext } from '../../io/terminal/run-context.ts';
import { emitVerdict } from '../emit-verdict.ts';
import { type VerdictProofOptions, verdictProof } from './run.ts';
import { combineProofShards, measureProofShard } from './shards.ts';

interface ProofFlags extends VerdictProofOptions {
  shard?: string;
  counts?: string;
  combine?: string[];
  out?: string;
  json?: boolean;
}

export async function runProof(flags: ProofFlags): Promise<void> {
  const { shard, counts, combine, json } = flags;
  if (shard !== undefined) {
    const { share, report } = await withRunContext((context) => measureProofShard({ ...flags, shard }, context));
    return json ? printJson(share) : print(report.map(reportLine).join('\n'));
  }
  if (counts !== undefined)
    throw new PermitError('USAGE', '--counts has a meaning only with --shard. Add that, or leave it out.');
  await emitVerdict('proof', flags, (context) =>
    combine ? combineProofShards({ ...flags, files: combine }) : verdictProof(flags, context),
  );
}
