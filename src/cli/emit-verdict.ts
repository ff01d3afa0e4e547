import { orBroken, saveVerdict } from '../app/verdict.ts';
import { type RunContext, type VerifierName, type VerifierResult, verdictExitCode } from '../model/verdict.ts';
import { renderVerifierResult } from '../render/verdict.ts';
import { print } from './output.ts';
import { withRunContext } from './run-context.ts';

/** How every `permit verdict` command ends: the report, one VERDICT line, the full file and the exit code. */
export async function emitVerdict(
  verifier: VerifierName,
  { out, json }: { out?: string; json?: boolean },
  run: (context: RunContext) => Promise<VerifierResult>,
): Promise<void> {
  const result = await withRunContext((context) => orBroken(verifier, () => run(context)));
  print(json ? JSON.stringify(result.verdict, null, 2) : renderVerifierResult(result));
  process.exitCode = verdictExitCode(result.verdict);
  if (out) await saveVerdict(result.verdict, out);
}
