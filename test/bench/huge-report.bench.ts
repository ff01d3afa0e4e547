import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI } from '../kit/cli.ts';
import { makeRepo, tempDir } from '../kit/repo.ts';
import { type Figure, peakMegabytes } from './measure.ts';

const BYTES = 195 * 1024 * 1024;
const CASES_PER_SUITE = 50;
const OUTPUT = '12:00:01 INFO  shop.cart.Total → added an item &amp; kept the total of the cart\n'.repeat(5);

function testSuite(suite: number) {
  const testCase = (n: number) =>
    `<testcase classname="shop.cart.Total${suite}" name="adds item ${n} and keeps the total" time="0.012"><system-out>${OUTPUT}</system-out></testcase>\n`;
  const cases = Array.from({ length: CASES_PER_SUITE }, (_, n) => testCase(n));
  return Buffer.from(`<testsuite name="Total${suite}">\n${cases.join('')}</testsuite>\n`);
}

export default async function (): Promise<Figure[]> {
  const report = join(tempDir({ 'junit.xml': '<testsuites>\n' }), 'junit.xml');
  let suites = 0;
  for (let size = 0; size < BYTES; suites++) {
    const suite = testSuite(suites);
    appendFileSync(report, suite);
    size += suite.length;
  }
  appendFileSync(report, '</testsuites>\n');

  const cases = suites * CASES_PER_SUITE;
  const repo = makeRepo({ 'src/cart.js': 'export const total = 1;\n' });
  repo.branch();
  const claims = `## Claims\n- tests_pass: ${cases}\n- no_tests_weakened\n`;
  repo.commit({ 'src/cart.js': 'export const total = 2;\n' }, `Change\n\n${claims}`);
  // It exits 0 only if it read every case.
  const value = peakMegabytes([CLI, 'verify', '--reports', report, '--base-reports', report], { cwd: repo.dir });
  const name = 'verify with a 195 MB JUnit report on both sides, peak memory';
  return [{ name, value, unit: 'MB', atMost: 500, detail: `${cases} cases a side` }];
}
