import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { fixedDesign } from '../../src/verifiers/flaky/fixed.ts';
import { sequentialDesign } from '../../src/verifiers/flaky/sequential.ts';
import { lowerBound, runsNeeded, upperBound } from '../../src/verifiers/statistics/clopper-pearson.ts';
import { fisherLogP, fisherP } from '../../src/verifiers/statistics/fisher.ts';
import { asymptoticP, exactP, mannWhitney } from '../../src/verifiers/statistics/mann-whitney.ts';
import { ROOT } from '../kit/cli.ts';
import { DEFAULT_CLAIM, enumerate } from '../verifiers/flaky/simulate.ts';

const cases = (name: string): any[] =>
  JSON.parse(readFileSync(join(ROOT, `../shared/corpus/verifiers/statistics/${name}.json`), 'utf8')).cases;

function expectNear(found: number, expected: number, tolerance = Math.abs(expected) * 1e-7) {
  expect(Math.abs(found - expected), `${found} against ${expected}`).toBeLessThanOrEqual(tolerance);
}

it.each(cases('fisher'))('Fisher: $baseFailures/$baseRuns against $headFailures/$headRuns', (one) => {
  const base = { runs: one.baseRuns, failures: one.baseFailures };
  const head = { runs: one.headRuns, failures: one.headFailures };
  if (one.p > 0) expectNear(fisherP(base, head), one.p);
  else expectNear(fisherLogP(base, head) / Math.LN10, one.log10p);
});

it.each(cases('clopper-pearson'))('Clopper-Pearson: $failures/$runs at $confidence', (one) => {
  expectNear(upperBound(one, one.confidence), one.upper);
  expectNear(lowerBound(one, one.confidence), one.lower);
});

it.each(cases('runs-needed'))('runs needed: $residualRate at $confidence with $failures', (one) => {
  expect(runsNeeded(one.residualRate, one.confidence, one.failures)).toBe(one.runs);
});

it.each(cases('mann-whitney'))('Mann-Whitney: $id', ({ base, head, uHead, ...one }) => {
  const expectTails = (found: any, expected: any) => {
    // Null stands for a value that SciPy leaves undefined.
    for (const [tail, p] of Object.entries<number | null>(expected)) if (p !== null) expectNear(found[tail], p);
  };
  expect(mannWhitney(base, head).u).toBe(uHead);
  if (one.exact) expectTails(exactP(base, head), one.exact);
  expectTails(asymptoticP(base, head), one.asymptotic);
  expectTails(asymptoticP(base, head, 0), one.asymptoticNoContinuity);
});

const sequential = sequentialDesign(DEFAULT_CLAIM);
const fixed = fixedDesign({ ...DEFAULT_CLAIM, runs: 100, looks: 3 });

it.each(cases('sequential'))('sequential design: base $base, head $head', ({ strict, ...rates }) => {
  const { pFixed, meanRuns } = enumerate(sequential, rates);
  expectNear(pFixed, strict.pFixed, 1e-4);
  // Unlike the reference, ours goes on with base until it has passed once, to tell a flake from a broken command.
  expectNear(meanRuns, strict.meanRuns, 0.06 + rates.base / (1 - rates.base));
});

it.each(cases('sequential'))('fixed design: base $base, head $head', ({ seedCorrected, ...rates }) => {
  const { pFixed, meanRuns } = enumerate(fixed, rates);
  expectNear(pFixed, seedCorrected.pFixed, 1e-4);
  expectNear(meanRuns, seedCorrected.meanRuns, 0.06);
});
