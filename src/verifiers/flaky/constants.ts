import { runsNeeded } from '../statistics/clopper-pearson.ts';
import { fisherP } from '../statistics/fisher.ts';
import { smallestWhere } from '../statistics/search.ts';
import type { Tally } from '../statistics/tally.ts';
import { alwaysFails, type FixStandard } from './design.ts';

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
export function deriveConstants({
  residualRate,
  confidence,
  maxRuns: cap,
}: FixStandard & { maxRuns?: number }): Constants {
  const alpha = 1 - confidence;
  const cleanRuns = runsNeeded(residualRate, confidence);
  const maxRuns = cap ?? Math.ceil(15 / residualRate);
  const giveUpAfter = Math.min(usualRuns(residualRate), maxRuns);
  for (let level = alpha; ; level *= 0.9) {
    const constants = { cleanRuns, reproducedBy: boundary(level, cleanRuns), giveUpAfter, maxRuns };
    if (holdsAtEqualRates(constants, residualRate, alpha * GRID_MARGIN)) return constants;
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

/** Above the residual rate `cleanRuns` bounds the error. At a very low one, base is given up before it ever fails. */
function holdsAtEqualRates(constants: Constants, residualRate: number, alpha: number): boolean {
  for (let rate = residualRate; rate * constants.giveUpAfter > alpha; rate /= GRID_STEP) {
    if (!isRarelyFixed(constants, rate, alpha)) return false;
  }
  return true;
}

/** Whether FIXED has a chance of at most `alpha` when both sides fail at `rate`. Follows every count that base can reach. */
function isRarelyFixed(constants: Constants, rate: number, alpha: number): boolean {
  const { cleanRuns, giveUpAfter, maxRuns } = constants;
  if (cleanRuns > maxRuns) return true;
  // Entry k: the chance that base has failed k times and is still being run.
  const open = [1];
  let fixed = 0;
  for (let runs = 1; runs <= maxRuns; runs++) {
    const headPasses = (1 - rate) ** Math.max(runs, cleanRuns);
    // All that is still open may yet end as FIXED. Once that is harmless, there is no need to know how much does.
    if (fixed + headPasses * open.reduce((sum, chance) => sum + chance, 0) <= alpha) return true;
    open.push(0);
    for (let failures = open.length - 1; failures >= 0; failures--) {
      const chance =
        (open[failures] as number) * (1 - rate) + (failures > 0 ? (open[failures - 1] as number) * rate : 0);
      const reproduced = isReproduced(constants, { runs, failures });
      if (reproduced) fixed += chance * headPasses;
      const abandoned = failures === 0 ? runs >= giveUpAfter : alwaysFails({ runs, failures });
      open[failures] = reproduced || abandoned ? 0 : chance;
    }
    if (fixed > alpha) return false;
    while (open.at(-1) === 0) open.pop();
  }
  return true;
}
