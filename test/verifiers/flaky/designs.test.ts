import { describe, expect, it } from 'vitest';
import { planBisect } from '../../../src/verifiers/flaky/bisect.ts';
import { deriveConstants } from '../../../src/verifiers/flaky/constants.ts';
import { fixedDesign } from '../../../src/verifiers/flaky/fixed.ts';
import { sequentialDesign } from '../../../src/verifiers/flaky/sequential.ts';
import { seededRandom } from '../../../src/verifiers/statistics/random.ts';
import { DEFAULT_CLAIM, enumerate, play, search, simulate, simulateBisect } from './simulate.ts';

const sequential = sequentialDesign(DEFAULT_CLAIM);
const fixed = (runs: number, looks = 3) => fixedDesign({ ...DEFAULT_CLAIM, runs, looks });

/** `base` and `head` say that every nth run fails. */
function outcome(design: typeof sequential, every: { base: number; head: number }) {
  const { finding, base, head } = play(design, (side, run) => run % every[side] === 0);
  return [Object.values(finding).join(' '), `${base.failures}/${base.runs}`, `${head.failures}/${head.runs}`];
}
const never = Infinity;

describe('the sequential design', () => {
  it('derives its constants', () => {
    const constants = { cleanRuns: 59, reproducedBy: [0, 0, 17, 35, 54], giveUpAfter: 100, maxRuns: 300 };
    expect(deriveConstants(DEFAULT_CLAIM)).toEqual(constants);
  });

  it.each([
    { base: 6, head: never, expected: ['fixed', '2/12', '0/59'] },
    { base: 30, head: never, expected: ['fixed', '5/150', '0/150'] },
    { base: 6, head: 6, expected: ['not-fixed', '1/6', '1/6'] },
    { base: 6, head: 59, expected: ['not-fixed', '2/12', '1/59'] },
    { base: never, head: 1, expected: ['not-fixed', '0/1', '1/1'] },
    { base: never, head: never, expected: ['not-reproduced', '0/100', '0/100'] },
    { base: 80, head: never, expected: ['need-more-runs base 500', '3/300', '0/300'] },
    { base: 1, head: never, expected: ['always-fails', '20/20', '0/19'] },
    { base: 1, head: 1, expected: ['always-fails', '20/20', '1/1'] },
  ])('base fails every $base runs and head every $head: $expected', ({ expected, ...every }) => {
    expect(outcome(sequential, every)).toEqual(expected);
  });

  it('names the number of runs that turns NEED MORE RUNS into FIXED', () => {
    const capped = (maxRuns: number) =>
      outcome(sequentialDesign({ ...DEFAULT_CLAIM, maxRuns }), { base: 6, head: never });
    expect([20, 58, 59].map((cap) => capped(cap)[0])).toEqual([
      'need-more-runs head 59',
      'need-more-runs head 59',
      'fixed',
    ]);
  });

  it('calls a real fix of a 17% flake FIXED in 99% of trials, within 75 runs on average', () => {
    const { pFixed, meanRuns } = simulate(sequential, { base: 0.17, head: 0 }, 10_000);
    expect(pFixed).toBeGreaterThanOrEqual(0.99);
    expect(meanRuns).toBeLessThanOrEqual(75);
  });

  it.each([
    { base: 0.023, head: 0.023 },
    { base: 0.17, head: 0.05 },
    { base: 0.17, head: 0.17 },
  ])('gives a wrong FIXED in at most 5% of trials at base $base, head $head', (rates) => {
    const { pFixed } = simulate(sequential, rates, 40_000);
    expect(pFixed).toBeLessThanOrEqual(0.05);
    expect(pFixed).toBeCloseTo(enumerate(sequential, rates).pFixed, 2);
  });

  it.each([
    { residualRate: 0.05, confidence: 0.95 },
    { residualRate: 0.05, confidence: 0.95, maxRuns: 900 },
    { residualRate: 0.02, confidence: 0.9 },
    { residualRate: 0.1, confidence: 0.99 },
    { residualRate: 0.5, confidence: 0.8 },
  ])('keeps its promise at every rate for %o', (settings) => {
    const { residualRate, confidence } = settings;
    const design = sequentialDesign(settings);
    const rates = Array.from({ length: 24 }, (_, step) => 0.95 * 0.78 ** step);
    const wrong = rates.map((base) => enumerate(design, { base, head: Math.min(base, residualRate) }).pFixed);
    expect(Math.max(...wrong)).toBeLessThanOrEqual(1 - confidence);
    expect(Math.max(...wrong)).toBeGreaterThan((1 - confidence) / 2);
  });
});

describe('the fixed design', () => {
  it.each([
    { runs: 100, looks: 3, base: 6, head: never, expected: ['fixed', '16/100', '0/100'] },
    { runs: 100, looks: 3, base: 6, head: 70, expected: ['fixed', '33/200', '2/200'] },
    { runs: 100, looks: 3, base: 6, head: 6, expected: ['not-fixed', '16/100', '16/100'] },
    { runs: 100, looks: 3, base: never, head: never, expected: ['not-reproduced', '0/100', '0/100'] },
    { runs: 100, looks: 3, base: 1, head: 1, expected: ['always-fails', '20/20', '19/19'] },
    { runs: 100, looks: 1, base: 50, head: never, expected: ['need-more-runs base 250', '2/100', '0/100'] },
    { runs: 20, looks: 3, base: 6, head: never, expected: ['need-more-runs head 80', '10/60', '0/60'] },
    { runs: 58, looks: 1, base: 6, head: never, expected: ['need-more-runs head 59', '9/58', '0/58'] },
    { runs: 59, looks: 1, base: 6, head: never, expected: ['fixed', '9/59', '0/59'] },
    { runs: 5, looks: 1, base: 1, head: never, expected: ['always-fails', '5/5', '0/5'] },
  ])('$looks looks of $runs, base fails every $base and head every $head', ({ runs, looks, expected, ...every }) => {
    expect(outcome(fixed(runs, looks), every)).toEqual(expected);
  });

  it('corrects the bound for its looks, without which a head at the residual rate passes 7.1% of the time', () => {
    expect(simulate(fixed(100), { base: 0.17, head: 0.05 }, 2000).pFixed).toBeLessThan(0.04);
  });
});

describe('bisection', () => {
  it.each([1, 2, 7, 100])('among %d commits blames the wrong one for a 5% flake in at most 5% of trials', (commits) => {
    expect(simulateBisect(commits, 0.05, 2000).pWrong).toBeLessThanOrEqual(0.05);
  });

  it.each([
    { name: 'a test that came late', rateAt: (at: number) => (at < 90 ? 1 : at < 95 ? 0 : 0.3), first: 95, last: 95 },
    {
      name: 'a broken commit midway',
      rateAt: (at: number) => (at === 50 ? 1 : at < 20 ? 0 : 0.3),
      first: 20,
      last: 20,
    },
    {
      name: 'broken commits at the origin',
      rateAt: (at: number) => (at < 49 ? 0 : at < 52 ? 1 : 0.3),
      first: 49,
      last: 52,
    },
    { name: 'a test that was born flaky', rateAt: (at: number) => (at < 70 ? 1 : 0.3), first: 0, last: 70 },
  ])('steps around $name', ({ rateAt, first, last }) => {
    expect(search(planBisect(100, DEFAULT_CLAIM), rateAt, seededRandom(1)).end).toEqual({ kind: 'found', first, last });
  });

  it.each([
    [0, 'not-reproduced'],
    [1, 'head-untestable'],
    [0.3, 'flaky-at-base'],
  ])('at a rate of %d throughout ends as %s', (rate, kind) => {
    expect(search(planBisect(9, DEFAULT_CLAIM), () => rate, seededRandom(1)).end).toEqual({ kind });
  });
});
