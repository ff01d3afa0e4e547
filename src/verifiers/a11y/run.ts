import { PermitError } from '../../core/model/errors.ts';
import type { RunContext, VerifierResult } from '../../core/model/verdict.ts';
import { withRange } from '../../io/git/range.ts';
import { type MeasuredOptions, overlay, policyFor } from '../running/measured-settings.ts';
import { auditChange } from './rounds.ts';
import { A11ySettings } from './settings.ts';

/** A setting that is left out comes from the policy. */
export type VerdictA11yOptions = MeasuredOptions & Partial<A11ySettings> & { pictures?: boolean };

/** The accessibility violations that a change adds to some pages. */
export function verdictA11y(options: VerdictA11yOptions, context: RunContext = {}): Promise<VerifierResult> {
  return withRange(options, async (range) => {
    const { start, dir, ...rest } = (await policyFor(range, options)).verifiers.a11y;
    // The caller's way to serve the pages replaces the policy's, of either kind.
    const settings = overlay(A11ySettings, options.start || options.dir ? rest : { ...rest, start, dir }, options);
    if (!settings.start && !settings.dir) {
      const next = "Pass --start CMD or --dir DIR, or set one under verifiers.a11y in the default branch's policy.";
      throw new PermitError('USAGE', `There are no pages to check. ${next}`);
    }
    return auditChange(range, { ...settings, pictures: options.pictures }, context);
  });
}
