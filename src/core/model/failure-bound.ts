import betaQuantile from '@stdlib/stats-base-dists-beta-quantile';

export interface Tally {
  runs: number;
  failures: number;
}

/** The one-sided Clopper-Pearson upper bound on the failure rate. */
export function upperBound({ runs, failures }: Tally, confidence: number): number {
  return failures === runs ? 1 : betaQuantile(confidence, failures + 1, runs - failures);
}
