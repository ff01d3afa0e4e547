import { PermitError } from '../../core/model/errors.ts';
import type { RunContext, VerifierResult } from '../../core/model/verdict.ts';
import type { Policy } from '../../core/policy/schema.ts';
import { type Range, withRange } from '../../io/git/range.ts';
import { type MeasuredOptions, overlay, policyFor, withCommand } from '../running/measured-settings.ts';
import { withNotices } from '../running/notices.ts';
import { withBothSides } from '../running/workspace.ts';
import { fixedDesign } from './fixed.ts';
import { weakenedTests } from './guard.ts';
import { measure } from './measure.ts';
import { flakyResult } from './result.ts';
import { sequentialDesign } from './sequential.ts';
import { FlakySettings } from './settings.ts';

/** A setting that is left out comes from the policy. */
export type VerdictFlakyOptions = MeasuredOptions & Partial<FlakySettings>;

/** Whether a change fixes a flaky test, from runs of it on base and head. */
export function verdictFlaky(options: VerdictFlakyOptions, context: RunContext = {}): Promise<VerifierResult> {
  return withFlakySettings(options, async (range, chosen, policy) => {
    const settings = withCommand(chosen, 'flaky');
    const runs = fixedRuns(settings, options);
    const design = runs === undefined ? sequentialDesign(settings) : fixedDesign({ ...settings, runs });
    const guards = await weakenedTests(range, policy);
    const { end, counts, failures } = await withBothSides(range, settings, context, (sides) =>
      measure(sides, settings.command, design, context),
    );
    const evidence = design.evidence(counts);
    const result = flakyResult({ claim: settings, commits: range, counts, finding: end, evidence, guards, failures });
    return withNotices(range, result);
  });
}

export function withFlakySettings<T>(
  options: VerdictFlakyOptions,
  work: (range: Range, settings: FlakySettings, policy: Policy) => Promise<T>,
): Promise<T> {
  return withRange(options, async (range) => {
    const policy = await policyFor(range, options);
    return work(range, overlay(FlakySettings, policy.verifiers.flaky, options), policy);
  });
}

/** Undefined for the sequential design, which a caller's `maxRuns` chooses over the policy's `runs`. */
function fixedRuns(settings: FlakySettings, given: VerdictFlakyOptions): number | undefined {
  if (given.maxRuns === undefined) return settings.runs;
  if (given.runs === undefined) return undefined;
  throw new PermitError('USAGE', '--runs chooses the fixed design and --max-runs limits the sequential one. Pass one.');
}
