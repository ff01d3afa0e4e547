import { PermitError } from '../../core/model/errors.ts';
import type { RunContext, VerifierResult } from '../../core/model/verdict.ts';
import { withRange } from '../../io/git/range.ts';
import { type MeasuredOptions, overlay, policyFor, withCommand } from '../running/measured-settings.ts';
import { withNotices } from '../running/notices.ts';
import { withBothSides } from '../running/workspace.ts';
import { type PerfPlan, takeSamples } from './measure.ts';
import { perfResult } from './result.ts';
import { PerfSettings } from './settings.ts';

/** A setting that is left out comes from the policy. */
export type VerdictPerfOptions = MeasuredOptions & Partial<PerfSettings>;

/** Whether a change slows a command down by more than the threshold. */
export function verdictPerf(options: VerdictPerfOptions, context: RunContext = {}): Promise<VerifierResult> {
  return withRange(options, async (range) => {
    const plan = planOf((await policyFor(range, options)).verifiers.perf, options);
    const samples = await withBothSides(range, plan, context, (sides) => takeSamples(sides, plan, context));
    return withNotices(range, perfResult(samples, plan, range));
  });
}

function planOf(fromPolicy: PerfSettings, options: VerdictPerfOptions): PerfPlan {
  // The policy says how to read its own command's output, which tells nothing of another command or of wall time.
  const isOtherCommand = options.command && fromPolicy.command && options.command !== fromPolicy.command;
  const forgotten =
    isOtherCommand || options.metric === 'time'
      ? { metric: undefined, pattern: undefined, higherIsBetter: undefined }
      : {};
  const settings = withCommand(overlay(PerfSettings, { ...fromPolicy, ...forgotten }, options), 'perf');
  const readsOutput = settings.pattern !== undefined || settings.higherIsBetter;
  if (settings.metric === 'time' && readsOutput) {
    throw new PermitError('USAGE', '--pattern and --higher-is-better are for a printed number. Use --metric output.');
  }
  return { ...settings, metric: settings.metric ?? (readsOutput ? 'output' : 'time') };
}
