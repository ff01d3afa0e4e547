import betaQuantile from '@stdlib/stats-base-dists-beta-quantile';

export interface Tally {
  runs: number;
  failures: number;
}

/** The one-sided Clopper-Pearson upper bound on the failure rate. */
export function upperBound({ runs, failures }: Tally, confidence: number): number {
  return failures === runs ? 1 : betaQuantile(confidence, failures + 1, runs - failures);
}

/** The two-sided Clopper-Pearson interval of the failure rate. */
export function rateInterval({ runs, failures }: Tally, confidence: number): [low: number, high: number] {
  const oneSided = (1 + confidence) / 2;
  return [1 - upperBound({ runs, failures: runs - failures }, oneSided), upperBound({ runs, failures }, oneSided)];
}
