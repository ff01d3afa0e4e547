import type { RunContext, VerifierResult } from '../../../core/model/verdict.ts';
import { withCommand } from '../../running/measured-settings.ts';
import { bisectResult } from '../bisect-result.ts';
import { runBisect } from '../bisect-run.ts';
import { type VerdictFlakyOptions, withFlakySettings } from '../run.ts';

/** The commit between base and head since which a test is flaky. Uncommitted work plays no part. */
export function bisectFlaky(options: VerdictFlakyOptions, context: RunContext = {}): Promise<VerifierResult> {
  return withFlakySettings({ ...options, head: options.head ?? 'HEAD' }, async (range, settings) =>
    bisectResult(await runBisect(range, withCommand(settings, 'flaky'), context), settings),
  );
}
