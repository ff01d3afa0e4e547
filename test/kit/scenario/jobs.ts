import { escapeHtml } from '../../stand-in/services/notes.ts';
import type { JobSpec } from '../../stand-in/state.ts';

/** A bare name is a test that passed. */
export type TestCase =
  | string
  | {
      name: string;
      status?: 'passed' | 'failed' | 'error' | 'skipped';
      classname?: string;
      file?: string;
      output?: string;
    };

/** What the default `test` job runs, on the base and on every MR. */
export const BASE_TESTS = ['adds an item', 'removes an item', 'totals the cart'];

export const failing = (name: string, output?: string): TestCase => ({ name, status: 'failed', output });
export const skipped = (name: string): TestCase => ({ name, status: 'skipped' });

const OUTCOMES = {
  passed: '',
  failed: '<failure message="expected 2 to be 3">expected 2 to be 3</failure>',
  error: '<error message="crashed">crashed</error>',
  skipped: '<skipped/>',
};

export function junit(tests: TestCase[], suite = 'shop') {
  const cases = tests.map((test) => {
    const {
      name,
      status = 'passed',
      classname = suite,
      file,
      output,
    } = typeof test === 'string' ? { name: test } : test;
    const attributes = Object.entries({ classname, name, file, time: '0.01' })
      .filter(([, value]) => value !== undefined)
      .map(([key, value]) => `${key}="${escapeHtml(value!)}"`);
    return `<testcase ${attributes.join(' ')}>${output ? `<failure>${escapeHtml(output)}</failure>` : OUTCOMES[status]}</testcase>\n`;
  });
  const open = `<testsuite name="${escapeHtml(suite)}" tests="${tests.length}">`;
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites>\n${open}\n${cases.join('')}</testsuite>\n</testsuites>\n`;
}

/** A job named `test` that lists its report under both `reports:junit` and `paths`, and fails if a test does. */
export function testJob(tests: TestCase[] = BASE_TESTS, overrides: Partial<JobSpec> = {}): JobSpec {
  const xml = junit(tests);
  const failed = tests.some((test) => typeof test !== 'string' && ['failed', 'error'].includes(test.status ?? ''));
  return {
    name: 'test',
    status: failed ? 'failed' : 'success',
    reports: { junit: xml },
    paths: { 'junit.xml': xml },
    ...overrides,
  };
}

/** A Cobertura report of these files, in which every line ran but those that hold `unrun`. */
export function cobertura(files: Record<string, string>, unrun?: RegExp) {
  const classes = Object.entries(files).map(([path, text]) => {
    const lines = text
      .trimEnd()
      .split('\n')
      .map((line, at) => `<line number="${at + 1}" hits="${unrun?.test(line) ? 0 : 1}"/>`);
    return `<class filename="${escapeHtml(path)}"><lines>${lines.join('')}</lines></class>`;
  });
  const packages = `<packages><package><classes>${classes.join('')}</classes></package></packages>`;
  return `<coverage line-rate="1"><sources><source>/builds/acme/shop</source></sources>${packages}</coverage>`;
}

/** The job, also reporting the coverage of these files. */
export function coveringJob(files: Record<string, string>, unrun?: RegExp, job = testJob()): JobSpec {
  const xml = cobertura(files, unrun);
  return { ...job, reports: { ...job.reports, cobertura: xml }, paths: { ...job.paths, 'coverage.xml': xml } };
}
