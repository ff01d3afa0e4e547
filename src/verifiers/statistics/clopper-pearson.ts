import betaQuantile from '@stdlib/stats-base-dists-beta-quantile';
import { type Tally, upperBound } from '../../core/model/failure-bound.ts';
import { smallestWhere } from './search.ts';

export { upperBound };

export function lowerBound({ runs, failures }: Tally, confidence: number): number {
  return failures === 0 ? 0 : betaQuantile(1 - confidence, failures, runs - failures + 1);
}

/** The fewest runs in all whose upper bound is below `rate`, when `failures` of them failed. */
export function runsNeeded(rate: number, confidence: number, failures = 0): number {
  return smallestWhere(failures + 1, (runs) => upperBound({ runs, failures }, confidence) < rate);
}
