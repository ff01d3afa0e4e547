import type { Tally } from '../statistics/tally.ts';

export interface Counts {
  base: Tally;
  head: Tally;
}

/** What FIXED has to show. */
export interface FixStandard {
  residualRate: number;
  confidence: number;
}

export type FlakyFinding =
  | { kind: 'fixed' | 'not-fixed' | 'not-reproduced' | 'always-fails' }
  /** `runs` is the number a side in all. It is exact when head lacks them, and assumes a steady rate when base does. */
  | { kind: 'need-more-runs'; lacking: keyof Counts; runs: number };

export interface RunSchedule<End> {
  /** The side to run next, or what ends the measurement. */
  next(counts: Counts): keyof Counts | End;
  /** Runs in all if nothing ends it early, for the time estimate. */
  expectedRuns(counts: Counts): number;
}

/** A way to measure, as pure functions of the counts so far, which lets tests simulate the very code that decides. */
export interface Design extends RunSchedule<FlakyFinding> {
  /** The figures behind a finding, for a person to check. */
  evidence(counts: Counts): Record<string, unknown>[];
}

/** A test that fails this often with no pass is broken rather than flaky. A flake of 80% does so once in 87 tries. */
export const ALWAYS_FAILS_AFTER = 20;

export function neverPassed({ runs, failures }: Tally): boolean {
  return runs > 0 && failures === runs;
}

export function alwaysFails(tally: Tally): boolean {
  return neverPassed(tally) && tally.runs >= ALWAYS_FAILS_AFTER;
}
