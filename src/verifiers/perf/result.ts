import { median } from '../../core/model/median.ts';
import { makeVerdict, type Outcome, type VerifierResult } from '../../core/model/verdict.ts';
import { count, shortSha } from '../../core/model/words.ts';
import { SIDES } from '../running/side.ts';
import { BOOTSTRAP } from '../statistics/bootstrap.ts';
import { percent, rounded } from '../statistics/figures.ts';
import { compareSamples, type Samples, type SpeedComparison, type Tolerance } from './judge.ts';
import { plot } from './plot.ts';

type Settings = Tolerance & { metric: 'time' | 'output' };

export function perfResult(
  samples: Samples,
  settings: Settings,
  commits: Record<keyof Samples, string>,
): VerifierResult {
  const { threshold, confidence, metric } = settings;
  const comparison = compareSamples(samples, settings);
  const { test } = comparison;
  const [outcome, detail] = conclude(comparison, settings);
  const [ratio, lower, upper] = [comparison.ratio, comparison.lower, comparison.upper].map((n) => rounded(n, 4));
  const unit = metric === 'time' ? 'ms' : undefined;
  const evidence = [
    ...SIDES.map((where) => ({ where, runs: samples[where].length, median: rounded(median(samples[where]), 6), unit })),
    { ratio, lower, upper, confidence, threshold, ...BOOTSTRAP },
    { u: test.u, p_beyond: rounded(test.greater), p_within: rounded(test.less), method: test.method },
    ...SIDES.map((of) => ({ of, samples: samples[of].map((value) => rounded(value, 6)) })),
  ];
  const report = [
    `base ${shortSha(commits.base)}, head ${shortSha(commits.head)}, ${count(samples.base.length, 'run')} a side`,
    ...plot(samples, metric === 'time' ? duration : (value) => String(rounded(value, 5))),
    '',
    detail,
  ];
  return {
    verdict: makeVerdict('perf', { outcome, detail, evidence, base: commits.base, head: commits.head }),
    report,
  };
}

function conclude(
  { kind, ratio, lower, upper }: SpeedComparison,
  { threshold, confidence }: Settings,
): [Outcome, string] {
  const change = (value: number): string => `${value < 1 ? '' : '+'}${((value - 1) * 100).toFixed(1)}%`;
  const measured = `slow-down ${change(ratio)} (${percent(confidence)} interval ${change(lower)} to ${change(upper)})`;
  const limit = `the threshold of ${percent(threshold)}`;
  if (kind === 'within') return ['PASS', `NO REGRESSION: ${measured}, within ${limit}`];
  if (kind === 'regression') return ['FAIL', `REGRESSION: ${measured}, beyond ${limit}`];
  return [
    'UNSURE',
    `INCONCLUSIVE: ${measured} may lie on either side of ${limit}. Raise --runs, or use a quieter machine`,
  ];
}

function duration(milliseconds: number): string {
  return milliseconds < 1000 ? `${rounded(milliseconds, 4)} ms` : `${rounded(milliseconds / 1000, 4)} s`;
}
