import fc from 'fast-check';
import { expect, it } from 'vitest';
import { median } from '../../../src/core/model/median.ts';
import { medianRatioInterval } from '../../../src/verifiers/statistics/bootstrap.ts';
import { lowerBound, runsNeeded, upperBound } from '../../../src/verifiers/statistics/clopper-pearson.ts';
import { fisherP } from '../../../src/verifiers/statistics/fisher.ts';
import { exactP, mannWhitney } from '../../../src/verifiers/statistics/mann-whitney.ts';
import { normalTail } from '../../../src/verifiers/statistics/normal.ts';

it("gives Fisher's p for the tea-tasting tables", () => {
  expect(fisherP({ runs: 4, failures: 4 }, { runs: 4, failures: 0 })).toBeCloseTo(1 / 70, 12);
  expect(fisherP({ runs: 4, failures: 3 }, { runs: 4, failures: 1 })).toBeCloseTo(17 / 70, 12);
  expect(fisherP({ runs: 4, failures: 0 }, { runs: 4, failures: 4 })).toBe(1);
});

it('bounds a rate as the closed forms do', () => {
  expect(upperBound({ runs: 100, failures: 0 }, 0.95)).toBeCloseTo(1 - 0.05 ** (1 / 100), 12);
  expect(lowerBound({ runs: 100, failures: 100 }, 0.95)).toBeCloseTo(0.05 ** (1 / 100), 12);
  expect([lowerBound({ runs: 5, failures: 0 }, 0.95), upperBound({ runs: 5, failures: 5 }, 0.95)]).toEqual([0, 1]);
});

it.each([
  [0.05, 0.95, 0, 59],
  [0.01, 0.95, 0, 299],
  [0.05, 1 - 0.05 / 3, 0, 80],
  [0.05, 0.95, 1, 93],
])('a rate below %d at %d with %d failures takes %d runs', (rate, confidence, failures, runs) => {
  expect(runsNeeded(rate, confidence, failures)).toBe(runs);
});

it('gives the Mann-Whitney p that dealing out the values in every way gives, ties included', () => {
  const sample = fc.array(fc.integer({ min: 1, max: 5 }), { minLength: 1, maxLength: 5 });
  const u = (base: number[], head: number[]) =>
    head.flatMap((h) => base.map((b) => (Math.sign(h - b) + 1) / 2)).reduce((sum, pair) => sum + pair);
  const agrees = fc.property(sample, sample, (base, head) => {
    const all = [...base, ...head];
    const dealt = (mask: number, bit: number) => all.filter((_, at) => ((mask >> at) & 1) === bit);
    const deals = Array.from({ length: 2 ** all.length }, (_, mask) => mask)
      .filter((mask) => dealt(mask, 1).length === head.length)
      .map((mask) => u(dealt(mask, 0), dealt(mask, 1)));
    const seen = u(base, head);
    expect(mannWhitney(base, head).u).toBe(seen);
    expect(exactP(base, head).greater).toBeCloseTo(deals.filter((one) => one >= seen).length / deals.length, 12);
    expect(exactP(base, head).less).toBeCloseTo(deals.filter((one) => one <= seen).length / deals.length, 12);
  });
  fc.assert(agrees, { seed: 1, numRuns: 60 });
});

it('approximates the rank test for large samples, even of one value', () => {
  const same = Array(200).fill(7);
  expect(mannWhitney(same, same)).toMatchObject({ method: 'asymptotic', greater: 1, less: 1 });
  expect(mannWhitney(same, Array(200).fill(8)).greater).toBeLessThan(1e-50);
});

it.each([
  [0, 0.5],
  [-1, 0.8413447460685429],
  [1.959963984540054, 0.025],
  [6, 9.865876450377e-10],
])('has the normal tail beyond %d', (z, p) => {
  expect(normalTail(z) / p).toBeCloseTo(1, 9);
});

it('takes medians by value', () => {
  expect([median([10, 9, 100]), median([10, 9, 100, 11])]).toEqual([10, 10.5]);
});

it('gives the same interval for the same values, around their ratio, and a wider one for more confidence', () => {
  const base = Array.from({ length: 21 }, (_, at) => 90 + at);
  const head = base.map((value) => value * 1.5);
  const interval = medianRatioInterval(head, base, 0.95);
  expect(medianRatioInterval([...head].reverse(), base, 0.95)).toEqual(interval);
  expect(interval.lower).toBeCloseTo(1.41, 1);
  expect(interval.upper).toBeCloseTo(1.59, 1);
  expect(medianRatioInterval(head, base, 0.999).upper).toBeGreaterThan(interval.upper);
});
