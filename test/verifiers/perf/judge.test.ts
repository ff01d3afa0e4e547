import { describe, expect, it } from 'vitest';
import { compareSamples } from '../../../src/verifiers/perf/judge.ts';
import { plot } from '../../../src/verifiers/perf/plot.ts';
import { printedNumber } from '../../../src/verifiers/perf/printed-number.ts';
import { simulate } from './simulate.ts';

describe('under 5% noise, at the default settings', () => {
  it('passes identical code in 90% of trials, and calls it a regression in at most 5%', () => {
    const { within, regression } = simulate({ slowDown: 0, noise: 0.05 }, 100);
    expect(within).toBeGreaterThanOrEqual(0.9);
    expect(regression).toBeLessThanOrEqual(0.05);
  });

  it('finds a 20% slow-down in 95% of trials', () => {
    expect(simulate({ slowDown: 0.2, noise: 0.05 }, 100).regression).toBeGreaterThanOrEqual(0.95);
  });

  it('seldom takes a side on a slow-down right at the threshold', () => {
    const { within, regression } = simulate({ slowDown: 0.1, noise: 0.05 }, 100);
    expect(Math.max(within, regression)).toBeLessThanOrEqual(0.05);
  });
});

it('is unsure of a slow-down that noise hides, and does not pass it', () => {
  const { within, undecided } = simulate({ slowDown: 0.15, noise: 0.3 }, 40);
  expect(within).toBeLessThanOrEqual(0.05);
  expect(undecided).toBeGreaterThan(0.8);
});

it.each([
  { head: 100, higherIsBetter: false, kind: 'within' },
  { head: 109, higherIsBetter: false, kind: 'within' },
  { head: 110, higherIsBetter: false, kind: 'undecided' },
  { head: 111, higherIsBetter: false, kind: 'regression' },
  { head: 50, higherIsBetter: false, kind: 'within' },
  { head: 50, higherIsBetter: true, kind: 'regression' },
  { head: 200, higherIsBetter: true, kind: 'within' },
])('a steady 100 against $head, higher is better $higherIsBetter: $kind', ({ head, higherIsBetter, kind }) => {
  const samples = { base: Array(5).fill(100), head: Array(5).fill(head) };
  expect(compareSamples(samples, { threshold: 0.1, confidence: 0.95, higherIsBetter }).kind).toBe(kind);
});

it('plots both sides on one axis', () => {
  expect(plot({ base: [10, 10, 11, 13], head: [17, 19, 20, 20] }, String)).toEqual([
    'base  █···▄·······▄···························  median 10.5',
    'head  ···························▄·······▄···█  median 19.5',
    '      10                                    20',
  ]);
});

it.each([
  ['12.5\n', undefined, 12.5],
  ['starting 3 workers\r\ntook 1,250 ms\r\n\r\n', undefined, 1250],
  ['p95: \x1b[32m4e-3\x1b[0m s', undefined, 0.004],
  ['10%\r100%\r7ms', undefined, 7],
  ['mean 3 ms\nmean 4 ms (20 runs)\ndone', 'mean (\\S+) ms', 4],
])('reads %j with the pattern %s', (stdout, pattern, value) => {
  expect(printedNumber(stdout, 'head', pattern).value).toBe(value);
});

it.each([
  ['', undefined, 'exactly one number'],
  ['20 runs in 4 ms', undefined, 'exactly one number'],
  ['12,5 ms', undefined, 'exactly one number'],
  ['0', undefined, 'no positive number'],
  ['-3', undefined, 'no positive number'],
  ['mean 12,5 ms', 'mean (\\S+)', 'no positive number'],
  ['nothing', 'mean (\\S+)', 'no match'],
])('does not guess at %j with the pattern %s', (stdout, pattern, message) => {
  expect(() => printedNumber(stdout, 'head', pattern)).toThrow(message);
});
