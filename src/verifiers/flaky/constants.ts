import { runsNeeded } from '../statistics/clopper-pearson.ts';
import { fisherP } from '../statistics/fisher.ts';
import { smallestWhere } from '../statistics/search.ts';
import type { Tally } from '../statistics/tally.ts';
import { alwaysFails, type Claim } from './design.ts';

/** The numbers that the sequential design runs by. */
export interface Constants {
  /** Head must pass this many runs in a row. */
  cleanRuns: number;
  /** Entry k is the last run by which k failures show that base is flaky. Past the end of the list, any run. */
  reproducedBy: number[];
  /** A base with no failure in this many runs is not reproduced. */
  giveUpAfter: number;
  maxRuns: number;
}

/**
 * FIXED is wrong when head fails at the residual rate or more, or as often as base. `cleanRuns` bounds the first error.
 * The second is computed exactly, and the bar for base is raised until it too is within the confidence.
 */
export function deriveConstants({ residualRate, confidence, maxRuns: cap }: Claim & { maxRuns?: number }): Constants {
  const alpha = 1 - confidence;
  const cleanRuns = runsNeeded(residualRate, confidence);
  const maxRuns = cap ?? Math.ceil(15 / residualRate);
  const giveUpAfter = Math.min(usualRuns(residualRate), maxRuns);
  for (let level = alpha; ; level *= 0.9) {
    const constants = { cleanRuns, reproducedBy: boundary(level, cleanRuns), giveUpAfter, maxRuns };
    if (worstErrorAtEqualRates(constants, residualRate) <= alpha * GRID_MARGIN) return constants;
  }
}

/** Enough runs to see a flake of this rate 99 times in 100. */
export function usualRuns(rate: number): number {
  return Math.ceil(5 / rate);
}

export function isReproduced({ reproducedBy }: Constants, { runs, failures }: Tally): boolean {
  return failures < runs && runs <= (reproducedBy[failures] ?? Infinity);
}

/** Where Fisher's test of base, against the clean runs that head still has to show, reaches `level`. */
function boundary(level: number, cleanRuns: number): number[] {
  // One failure is never enough. With k of them p never exceeds 2^-k, which ends the list.
  const lastRuns = [0, 0];
  for (let failures = 2; 2 ** -failures > level; failures++) {
    const tooLate = (runs: number): boolean =>
      fisherP({ runs, failures }, { runs: Math.max(runs, cleanRuns), failures: 0 }) > level;
    lastRuns.push(smallestWhere(failures, tooLate) - 1);
  }
  return lastRuns;
}

const GRID_STEP = 1.05;
/** The error is smooth in the rate: its peak exceeds the nearest grid point by far less than this allows. */
const GRID_MARGIN = 0.995;

/** Above the residual rate `cleanRuns` bounds the error, and far below one failure in `maxRuns` base shows nothing. */
export function worstErrorAtEqualRates(constants: Constants, residualRate: number): number {
  let worst = 0;
  for (let rate = residualRate; rate * constants.maxRuns > 0.1; rate /= GRID_STEP) {
    worst = Math.max(worst, chanceOfFixed(constants, rate, rate));
  }
  return worst;
}

/** The exact chance that the design says FIXED, by following every count that base can reach. */
export function chanceOfFixed(constants: Constants, baseRate: number, headRate: number): number {
  const { cleanRuns, giveUpAfter, maxRuns } = constants;
  if (cleanRuns > maxRuns) return 0;
  // Entry k: the chance that base has failed k times and is still being run.
  const open = [1];
  let fixed = 0;
  for (let runs = 1; runs <= maxRuns; runs++) {
    open.push(0);
    for (let failures = open.length - 1; failures >= 0; failures--) {
      const chance = (open[failures] as number) * (1 - baseRate) + (open[failures - 1] ?? 0) * baseRate;
      const reproduced = isReproduced(constants, { runs, failures });
      if (reproduced) fixed += chance * (1 - headRate) ** Math.max(runs, cleanRuns);
      const abandoned = failures === 0 ? runs >= giveUpAfter : alwaysFails({ runs, failures });
      open[failures] = reproduced || abandoned ? 0 : chance;
    }
    while (open.at(-1) === 0) open.pop();
  }
  return fixed;
}
