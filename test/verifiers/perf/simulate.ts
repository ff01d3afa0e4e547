import { compareSamples } from '../../../src/verifiers/perf/judge.ts';
import { PerfSettings } from '../../../src/verifiers/perf/settings.ts';
import { seededRandom } from '../../../src/verifiers/statistics/random.ts';

export interface Conditions {
  /** 0.2 makes head 20% slower. */
  slowDown: number;
  /** The standard deviation of a run, as a share of its mean. */
  noise: number;
  /** The share of runs that a busy machine makes take twice as long. */
  spikes?: number;
}

/** How often the real comparison, at its default settings, gives each answer. */
export function simulate({ slowDown, noise, spikes = 0 }: Conditions, trials: number) {
  const settings = PerfSettings.parse({});
  const random = seededRandom(1);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const sample = (mean: number) =>
    Array.from({ length: settings.runs }, () => mean * (1 + noise * normal()) * (random() < spikes ? 2 : 1));
  const seen = { within: 0, regression: 0, undecided: 0 };
  for (let trial = 0; trial < trials; trial++) {
    seen[compareSamples({ base: sample(100), head: sample(100 * (1 + slowDown)) }, settings).kind]++;
  }
  return { within: seen.within / trials, regression: seen.regression / trials, undecided: seen.undecided / trials };
}
