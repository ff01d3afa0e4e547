import type { Tally } from './tally.ts';

/** Fisher's exact test, one-sided: how often chance alone would put this many of the failures on base, or more. */
export function fisherP(base: Tally, head: Tally): number {
  return Math.exp(fisherLogP(base, head));
}

/** The natural logarithm of `fisherP`, which stays exact where p itself underflows. */
export function fisherLogP(base: Tally, head: Tally): number {
  const failures = base.failures + head.failures;
  const fewest = Math.max(0, failures - head.runs);
  // Each hypergeometric term comes from the one before, so no factorial of a million runs loses its last digits.
  const logTerms = [0];
  for (let k = fewest, logTerm = 0; k < Math.min(failures, base.runs); k++) {
    logTerm += Math.log(((failures - k) * (base.runs - k)) / ((k + 1) * (head.runs - failures + k + 1)));
    logTerms.push(logTerm);
  }
  return Math.min(0, logSum(logTerms.slice(base.failures - fewest)) - logSum(logTerms));
}

function logSum(logTerms: readonly number[]): number {
  const largest = logTerms.reduce((most, term) => Math.max(most, term));
  return largest + Math.log(logTerms.reduce((sum, term) => sum + Math.exp(term - largest), 0));
}
