import { join } from 'node:path';
import { CLI, ROOT } from '../kit/cli.ts';
import { tempDir } from '../kit/repo.ts';
import { type Figure, medians, peakMegabytes, ratio, runNode } from './measure.ts';

const SUITES = 1000;
const CASES_PER_SUITE = 50;
const TRACE = '    at Object.&lt;anonymous&gt; (src/cart/total.test.ts:41:17)\n'.repeat(12);

function testCase(suite: number, n: number) {
  const result = n === 0 ? `<failure message="expected 2 to be 3">${TRACE}</failure>` : n === 1 ? '<skipped/>' : '';
  return `<testcase classname="shop.cart.Total${suite}" name="adds item ${n} &amp; keeps the total" time="0.012">${result}</testcase>`;
}

function testSuite(suite: number) {
  const cases = Array.from({ length: CASES_PER_SUITE }, (_, n) => testCase(suite, n));
  return `<testsuite name="Total${suite}" tests="${CASES_PER_SUITE}" failures="1">\n${cases.join('\n')}\n</testsuite>`;
}

export default async function junit(): Promise<Figure[]> {
  const suites = Array.from({ length: SUITES }, (_, suite) => testSuite(suite));
  const file = join(tempDir({ 'junit.xml': `<testsuites>\n${suites.join('\n')}\n</testsuites>` }), 'junit.xml');
  const ours = [CLI, 'inspect', file, '--json'];
  const parse =
    "new (require('fast-xml-parser').XMLParser)({ ignoreAttributes: false }).parse(fs.readFileSync(process.argv[1], 'utf8'))";

  const { tests, failed } = JSON.parse(runNode(ours).stdout);
  if (tests !== SUITES * CASES_PER_SUITE || failed !== SUITES) throw new Error(`Read ${tests} tests, ${failed} failed`);

  const [ms, referenceMs] = await medians([() => runNode(ours), () => runNode(['-e', parse, file], { cwd: ROOT })], 5);
  return [
    ratio('50,000-case JUnit report against fast-xml-parser', ms!, referenceMs!, { atMost: 2 }),
    { name: '50,000-case JUnit report, peak memory', value: peakMegabytes(ours), unit: 'MB', atMost: 250 },
  ];
}
