import type { SettingChange, SetupFinding } from '../../../core/model/setup.ts';
import type { Policy } from '../../../core/policy/schema.ts';
import type { Installation } from '../installation.ts';

/** What a check says. `permit doctor` prints it; `permit init` makes its changes. */
export interface Diagnosis extends Omit<SetupFinding, 'check'> {
  changes?: SettingChange[];
  /** While this stands, no secret is stored and the executor is not started. */
  exposesSecrets?: true;
}

export interface InstallationFacts extends Installation {
  policy: Policy;
  now: number;
}

/** A check gives what is wrong. When it gives nothing, `passed` says what holds; without that, it did not apply. */
export interface SetupCheck<Facts> {
  name: string;
  faults(facts: Facts): Iterable<Diagnosis>;
  passed(facts: Facts): string | undefined;
}

const RUN_INIT = 'Run `permit init`.';
export const OR_SEPARATE = 'Or give the executor a project of its own: `permit init --executor-project GROUP/PROJECT`.';

export function problem(message: string, fix: string): Diagnosis {
  return { status: 'problem', message, fix };
}

export function warning(message: string, fix: string): Diagnosis {
  return { status: 'warning', message, fix };
}

export function mendedByInit(
  message: string,
  change: SettingChange,
  status: SetupFinding['status'] = 'problem',
): Diagnosis {
  return { status, message, fix: RUN_INIT, changes: [change] };
}

export function exposing(message: string, fix: string): Diagnosis {
  return { ...problem(message, fix), exposesSecrets: true };
}

export function runChecks<Facts>(checks: readonly SetupCheck<Facts>[], facts: Facts): (SetupFinding & Diagnosis)[] {
  return checks.flatMap(({ name: check, faults, passed }) => {
    const found = [...faults(facts)];
    const message = found.length === 0 ? passed(facts) : undefined;
    return message ? [{ check, status: 'ok', message }] : found.map((diagnosis) => ({ check, ...diagnosis }));
  });
}

export function findingOf({ check, status, message, fix }: SetupFinding): SetupFinding {
  return { check, status, message, ...(fix && { fix }) };
}

/** The checks are worded for a project that is set up alone. */
export function saidOfGroup(group: string): <T extends SetupFinding>(finding: T) => T {
  return (finding) => ({
    ...finding,
    fix: finding.fix?.replace(` ${OR_SEPARATE}`, '').replaceAll('`permit init`', `\`permit init --group ${group}\``),
  });
}
