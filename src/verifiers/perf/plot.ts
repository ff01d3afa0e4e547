import { median } from '../../core/model/median.ts';
import type { Samples } from './judge.ts';

const WIDTH = 40;
const LEVELS = '·▁▂▃▄▅▆▇█';

/** A one-line histogram of each side, on one axis and one scale. */
export function plot(samples: Samples, format: (value: number) => string): string[] {
  const all = [...samples.base, ...samples.head];
  const [least, most] = [Math.min(...all), Math.max(...all)];
  const histogram = (values: readonly number[]): number[] => {
    const bins = values.map((value) =>
      most > least ? Math.round(((value - least) / (most - least)) * (WIDTH - 1)) : 0,
    );
    return Array.from({ length: WIDTH }, (_, bin) => bins.filter((found) => found === bin).length);
  };
  const heights = { base: histogram(samples.base), head: histogram(samples.head) };
  const tallest = Math.max(...heights.base, ...heights.head);
  const row = (side: keyof Samples): string => {
    const bars = heights[side].map((height) => LEVELS[Math.ceil((height / tallest) * (LEVELS.length - 1))]);
    return `${side}  ${bars.join('')}  median ${format(median(samples[side]))}`;
  };
  const [left, right] = [format(least), format(most)];
  return [row('base'), row('head'), `      ${left} ${right.padStart(WIDTH - left.length - 1)}`];
}
