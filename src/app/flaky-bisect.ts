import type { RunContext, VerifierResult } from '../model/verdict.ts';
import { bisectResult } from '../verifiers/flaky/bisect-result.ts';
import { runBisect } from '../verifiers/flaky/bisect-run.ts';
import { withCommand } from './measured-settings.ts';
import { type VerdictFlakyOptions, withFlakySettings } from './verdict-flaky.ts';

/** The commit between base and head since which a test is flaky. Uncommitted work plays no part. */
export function bisectFlaky(options: VerdictFlakyOptions, context: RunContext = {}): Promise<VerifierResult> {
  return withFlakySettings({ ...options, head: options.head ?? 'HEAD' }, async (range, settings) =>
    bisectResult(await runBisect(range, withCommand(settings, 'flaky'), context), settings),
  );
}
