import type { RunContext, VerifierResult } from '../../../core/model/verdict.ts';
import { quarantineResult } from '../quarantine-result.ts';
import { runQuarantined } from '../quarantine-run.ts';
import { type VerdictFlakyOptions, withFlakySettings } from '../run.ts';

/** How often each quarantined test fails at one commit. A `command` stands in for the policy's list. */
export function remeasureQuarantined(
  options: Omit<VerdictFlakyOptions, 'base'>,
  context: RunContext = {},
): Promise<VerifierResult> {
  const head = options.head ?? 'HEAD';
  return withFlakySettings({ ...options, base: head, head }, async (range, settings) => {
    const commands = options.command === undefined ? [...new Set(settings.quarantined)] : [options.command];
    return quarantineResult(await runQuarantined(range, commands, settings, context), settings, range.head);
  });
}
