import type { Tally } from '../../core/model/failure-bound.ts';

export type { Tally };

export const NO_RUNS: Tally = { runs: 0, failures: 0 };

export function withRun({ runs, failures }: Tally, failed: boolean): Tally {
  return { runs: runs + 1, failures: failures + Number(failed) };
}
