import {
  type RunContext,
  type Verdict,
  type VerifierResult,
  verdictExitCode,
  worstExitCode,
} from '../core/model/verdict.ts';
import { renderVerifierResult, reportLine } from '../core/render/verdict.ts';
import { VERIFIERS } from '../core/verifiers.ts';
import { print, printJson } from '../io/terminal/output.ts';
import { withRunContext } from '../io/terminal/run-context.ts';
import { packageSpecs } from './running/on-demand.ts';
import { orBroken, type PlannedRun, saveVerdict, saveVerdictIn } from './verdict.ts';

/** How every `permit verdict` command ends: the report, one VERDICT line, the full file and the exit code. */
export async function emitVerdict(
  verifier: string,
  { out, json }: { out?: string; json?: boolean },
  run: (context: RunContext) => Promise<VerifierResult>,
): Promise<void> {
  const result = await withRunContext((context) => orBroken(verifier, () => run(context)));
  if (json) printJson(result.verdict);
  else print(renderVerifierResult(result));
  process.exitCode = verdictExitCode(result.verdict);
  if (out) await saveVerdict(result, out);
}

/** Several verifiers in turn, each with its report and VERDICT line. The worst decides the exit code. */
export async function emitVerdicts(
  plan: readonly PlannedRun[],
  { outDir, json, list, packages }: { outDir?: string; json?: boolean; list?: boolean; packages?: boolean },
): Promise<void> {
  if (packages) {
    const planned = VERIFIERS.filter((entry) => plan.some(({ name }) => name === entry.name));
    return print(planned.flatMap((entry) => packageSpecs(entry.packages ?? {})).join(' '));
  }
  const say = json ? () => {} : print;
  if (plan.length === 0) say('No verifier has anything to do.');
  const verdicts: Verdict[] = [];
  for (const { name, reason, run } of plan) {
    say(`${name}: ${reason}`);
    if (list) continue;
    const result = await withRunContext(run);
    say(result ? renderVerifierResult(result) : 'There is nothing to judge.');
    if (!result) continue;
    verdicts.push(result.verdict);
    if (outDir) await saveVerdictIn(outDir, result);
  }
  if (json) printJson({ schema: 'permit-verdicts/1', verdicts });
  process.exitCode = worstExitCode(verdicts);
}

/** For work that ends with no verdict, such as one share of a measurement. */
export async function emitReport(run: (context: RunContext) => Promise<string[]>): Promise<void> {
  print((await withRunContext(run)).map(reportLine).join('\n'));
}
