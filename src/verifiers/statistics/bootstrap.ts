import { seededRandom } from './random.ts';

export interface Interval {
  lower: number;
  upper: number;
}

export const BOOTSTRAP = { resamples: 10_000, seed: 1 } as const;

/** A two-sided percentile interval for median(over) / median(under). The same values always give the same interval. */
export function medianRatioInterval(over: readonly number[], under: readonly number[], confidence: number): Interval {
  const random = seededRandom(BOOTSTRAP.seed);
  const [drawOver, drawUnder] = [medianDrawer(over, random), medianDrawer(under, random)];
  const ratios = new Float64Array(BOOTSTRAP.resamples).map(() => drawOver() / drawUnder()).sort();
  const outside = Math.floor(((1 - confidence) / 2) * ratios.length);
  return { lower: ratios[outside] as number, upper: ratios[ratios.length - 1 - outside] as number };
}

/** Draws medians of resamples. Counting how often each sorted value is picked spares a sort for each. */
function medianDrawer(values: readonly number[], random: () => number): () => number {
  const sorted = Float64Array.from(values).sort();
  const size = sorted.length;
  const picks = new Uint32Array(size);
  const valueAt = (position: number): number => {
    let index = 0;
    for (let passed = picks[0] as number; passed <= position; passed += picks[index] as number) index++;
    return sorted[index] as number;
  };
  return () => {
    picks.fill(0);
    for (let draw = 0; draw < size; draw++) (picks[Math.floor(random() * size)] as number)++;
    return (valueAt((size - 1) >> 1) + valueAt(size >> 1)) / 2;
  };
}
