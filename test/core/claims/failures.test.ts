import { describe, expect, it } from 'vitest';
import { outageIn } from '../../../src/core/formats/outage-log.ts';
import { found, job, judged, lost, outcome, pipeline, type Scene, tests, touching } from './kit.ts';

const ci = (...jobs) => ({ pipeline: pipeline(jobs) });
const DOCS = touching('docs/guide.md');
const percent = (value) => found({ value: { percent: value }, parts: [] });

describe.each([
  ['tests_pass', 'test'],
  ['build_passes', 'build'],
  ['lint_clean', 'lint'],
  ['job_passes: types', 'types'],
])('%s, when its job failed', (claim, name) => {
  const failed = (more = {}) => ci(job(name, 'failed', more));
  const reporting = { reports: ['trace', name === 'test' ? 'junit' : 'sarif'] };
  const elsewhere = (other) => ({ ...ci(job(name)), otherFailures: [{ jobs: [job(other, 'failed')] }] });

  it.each<[string, string, Scene]>([
    ['contradicted', 'and passed on the base', {}],
    ['unverifiable', 'in a download', { head: failed({ outage: 'a download failed' }) }],
    ['unverifiable', "without the base's report", { base: ci(job(name, 'passed', reporting)) }],
    ['contradicted', 'with its report', { head: failed(reporting), base: ci(job(name, 'passed', reporting)) }],
    ['excused', 'beside docs alone', { edits: DOCS }],
    ['contradicted', 'beside docs and code', { edits: touching('docs/guide.md', 'src/a.js') }],
    ['excused', 'on the target too', { base: elsewhere(name) }],
    ['contradicted', 'and another job failed on the target', { base: elsewhere('deploy') }],
    ['excused', 'and the base has no pipeline', { base: { pipeline: lost('missing') } }],
    ['excused', 'and was cancelled on the base', { base: ci(job(name, 'not_run')) }],
    ['unverifiable', 'as the project allows', { head: failed({ allowFailure: true }) }],
    [
      'contradicted',
      'in one shard, and another met an outage',
      { head: ci(job(`${name} 1/2`, 'failed', { outage: 'a download failed' }), job(`${name} 2/2`, 'failed')) },
    ],
  ])('is %s %s', (verdict, _, scene) => {
    expect(outcome(claim, { head: failed(), base: ci(job(name)), ...scene })).toBe(verdict);
  });
});

describe('a failed test', () => {
  const run = (status, names, more = {}) => ({
    ...ci(job('test', status, more)),
    tests: tests(names, { job: 'test' }),
  });
  const base = run('passed', 'a b');
  const later = (names) => ({ ...base, otherFailures: [{ jobs: [job('test', 'failed')], tests: tests(names).value }] });

  it.each<[string, string, Scene]>([
    ['contradicted', 'that passed on the base', {}],
    ['contradicted', 'whatever the log says', { head: run('failed', 'a b:failed', { outage: 'a download failed' }) }],
    ['excused', 'beside docs alone', { edits: DOCS }],
    ['excused', 'that fails on the target too', { base: later('a b:failed') }],
    ['contradicted', 'where another fails on the target', { base: later('a:failed b') }],
    ['excused', 'where the base has no pipeline', { base: { pipeline: lost('missing') } }],
    [
      'contradicted',
      "where the base's job passed and its report expired",
      { base: { ...base, tests: lost('expired') } },
    ],
  ])('is %s %s', (verdict, _, scene) => {
    expect(outcome('tests_pass', { head: run('failed', 'a b:failed'), base, ...scene })).toBe(verdict);
  });
});

describe('a test job that is allowed to fail', () => {
  const side = (unit, e2e, e2eJob = e2e) => ({
    ...ci(job('test', unit), job('e2e', e2eJob, { allowFailure: true })),
    tests: found({
      cases: [...tests(`a:${unit}`, { job: 'test' }).value.cases, ...tests(`z:${e2e}`, { job: 'e2e' }).value.cases],
      suiteErrors: [],
    }),
  });

  it.each([
    ['verified', 'it fails on the base too', side('passed', 'failed'), side('passed', 'failed')],
    ['unverifiable', 'it passed on the base', side('passed', 'failed'), side('passed', 'passed')],
    ['unverifiable', 'it swallows its failure', side('passed', 'failed', 'passed'), side('passed', 'passed')],
    ['contradicted', 'another job fails beside it', side('failed', 'failed'), side('passed', 'failed')],
  ])('leaves tests_pass %s when %s', (verdict, _, head, base) => {
    expect(outcome('tests_pass', { head, base })).toBe(verdict);
  });
});

it('holds a change to docs to the jobs and findings that are about docs', () => {
  const docsJob = { edits: DOCS, head: ci(job('build-docs', 'failed')), base: ci(job('build-docs')) };
  expect(outcome('build_passes', docsJob)).toBe('contradicted');
  const finding = { rule: 'R', message: 'm', severity: 'high', file: 'docs/guide.md', line: 1, fingerprints: [] };
  const head = { ...ci(job('lint', 'failed')), lint: found({ value: [finding], parts: [] }) };
  const base = { ...ci(job('lint')), lint: found({ value: [], parts: [] }) };
  expect(outcome('lint_clean', { edits: DOCS, head, base })).toBe('contradicted');
});

it.each<[string, string, Scene]>([
  ['contradicted', 'beside code', {}],
  ['excused', 'beside docs alone', { edits: DOCS }],
  ['unverifiable', 'in a test job that died', { head: { ...ci(job('test', 'failed')), coverage: percent(3) } }],
])('a dip in coverage is %s %s', (verdict, _, scene) => {
  const dip = { head: { ...ci(job('test')), coverage: percent(79) }, base: { coverage: percent(80) } };
  expect(outcome('coverage_not_lower', { ...dip, ...scene })).toBe(verdict);
});

it('gives the real count of tests', () => {
  expect(judged('tests_pass: 2', { head: { tests: tests('a b c') } })).toMatchObject({
    verdict: 'verified',
    reason: '3 tests passed, none failed; the claim says 2',
  });
});

describe('a log', () => {
  it.each([
    'npm error code E503',
    '\u001b[31mnpm\u001b[0m ERR! code ECONNRESET\r',
    ' ERR_PNPM_FETCH_503  GET https://registry.example/a: Service Unavailable - 503',
    'ERROR: HTTP error 503 while getting https://files.example/a.whl',
    'go: example.com/a@v1.0.0: reading https://proxy.example/a.zip: 502 Bad Gateway',
    '[ERROR] Could not transfer artifact a:b:jar:1 from/to central: status code: 503',
    "E: Failed to fetch http://deb.example/a.deb  Temporary failure resolving 'deb.example'",
    'curl: (22) The requested URL returned error: 503',
    'Error response from daemon: toomanyrequests: You have reached your pull rate limit.',
    'write /builds/a.o: no space left on device',
  ])('shows an outage in %j', (line) => {
    expect(outageIn(`$ make\n${line}\nERROR: Job failed: exit code 1\n`)).toBeDefined();
  });

  it.each([
    'AssertionError: expected 503 to be 200',
    'Error: Service Unavailable',
    'npm error code E404',
    'npm error code ELIFECYCLE',
    'curl: (22) The requested URL returned error: 404',
    'WARNING: Failed to download a.whl: timed out, retrying',
    `npm error code E503\n${'compiling\n'.repeat(200)}src/a.ts(1,1): error TS2322`,
  ])('shows none in case %#', (log) => expect(outageIn(log)).toBeUndefined());
});
