import { median } from '../../core/model/median.ts';
import { type Interval, medianRatioInterval } from '../statistics/bootstrap.ts';
import { type MannWhitney, mannWhitney } from '../statistics/mann-whitney.ts';

/** Positive numbers, one for each measured run. */
export interface Samples {
  base: number[];
  head: number[];
}

export interface Tolerance {
  threshold: number;
  confidence: number;
  higherIsBetter: boolean;
}

export interface SpeedComparison extends Interval {
  kind: 'within' | 'regression' | 'undecided';
  /** Of the medians, turned so that above 1 is always worse. `lower` and `upper` bound it. */
  ratio: number;
  /** Head against a base made worse by the threshold: `greater` speaks for a regression, `less` against one. */
  test: MannWhitney;
}

/**
 * Both answers need evidence: "no significant difference" is also what noise gives. The interval and the rank test must
 * agree, since a bootstrap of few values is too narrow and a rank test says nothing of size.
 */
export function compareSamples(
  { base, head }: Samples,
  { threshold, confidence, higherIsBetter }: Tolerance,
): SpeedComparison {
  const [over, under] = higherIsBetter ? [base, head] : [head, base];
  const limit = 1 + threshold;
  const alpha = 1 - confidence;
  const { lower, upper } = medianRatioInterval(over, under, confidence);
  const atLimit = under.map((value) => value * limit);
  const test = mannWhitney(atLimit, over);
  const figures = { ratio: median(over) / median(under), lower, upper, test };
  if (upper < limit && test.less <= alpha) return { kind: 'within', ...figures };
  if (lower > limit && test.greater <= alpha) return { kind: 'regression', ...figures };
  return { kind: 'undecided', ...figures };
}
