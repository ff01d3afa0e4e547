import betaQuantile from '@stdlib/stats-base-dists-beta-quantile';
import { smallestWhere } from './search.ts';
import type { Tally } from './tally.ts';

/** The one-sided Clopper-Pearson upper bound on the failure rate. */
export function upperBound({ runs, failures }: Tally, confidence: number): number {
  return failures === runs ? 1 : betaQuantile(confidence, failures + 1, runs - failures);
}

export function lowerBound({ runs, failures }: Tally, confidence: number): number {
  return failures === 0 ? 0 : betaQuantile(1 - confidence, failures, runs - failures + 1);
}

/** The fewest runs in all whose upper bound is below `rate`, when `failures` of them failed. */
export function runsNeeded(rate: number, confidence: number, failures = 0): number {
  return smallestWhere(failures + 1, (runs) => upperBound({ runs, failures }, confidence) < rate);
}
