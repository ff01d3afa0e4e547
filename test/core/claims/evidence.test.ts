import { describe, expect, it } from 'vitest';
import { found, job, judged, lost, outcome, pipeline, type Scene, tests, touching } from './kit.ts';

type Row = [verdict: string, what: string, scene: Scene, claim?: string];

function table(name: string, rows: Row[]) {
  describe(name, () => {
    it.each(rows)('%s: %s', (...[verdict, , scene, claim = name]) => expect(outcome(claim, scene)).toBe(verdict));
  });
}

const ci = (...jobs) => ({ pipeline: pipeline(jobs) });
const green = ci(job('test'));
const red = ci(job('test', 'failed'));
const merged = (status) => pipeline([job('test', status)], { withNewerTarget: true });
const matrix = found({ cases: ['x', 'y'].flatMap((job) => tests('a b', { job }).value.cases), suiteErrors: [] });

table('tests_pass', [
  ['verified', 'a green job and report', { head: { ...green, tests: tests('a b:skipped') } }],
  ['verified', 'a local report', { head: { tests: tests('a') } }],
  ['verified', 'the passed count', { head: { tests: tests('a b:skipped') } }, 'tests_pass: 1'],
  ['verified', 'the total count', { head: { tests: tests('a b:skipped') } }, 'tests_pass: 2'],
  ['verified', 'a rerun inside a green job', { head: { ...green, tests: tests('a:failed a') } }],
  ['verified', 'job status, where nothing ever reports', { head: green }],
  ['contradicted', 'a failure', { head: { tests: tests('a b:failed') } }],
  ['contradicted', 'an error', { head: { tests: tests('a b:errored') } }],
  ['contradicted', 'a suite that did not load', { head: { tests: tests('a', {}, ['cart']) } }],
  ['contradicted', 'a failure that the job swallowed', { head: { ...green, tests: tests('a:failed') } }],
  ['contradicted', 'a failed script with a green report', { head: { ...red, tests: tests('a') } }],
  ['unverifiable', 'a count above the total', { head: { tests: tests('a b') } }, 'tests_pass: 3'],
  [
    'contradicted',
    'a new failure',
    { head: { tests: tests('a:failed b:failed') }, base: { tests: tests('a:failed b') } },
  ],
  ['excused', 'a failure of the base too', { head: { tests: tests('a:failed') }, base: { tests: tests('a:failed') } }],
  ['excused', 'a job that fails on the base too', { head: red, base: red }],
  ['unverifiable', 'a count that GitLab may have folded', { head: { ...green, tests: tests('a') } }, 'tests_pass: 2'],
  ['excused', 'a failure on a merge with a newer target', { head: { pipeline: merged('failed') } }],
  [
    'verified',
    'a count on such a merge',
    { head: { pipeline: merged('passed'), tests: tests('a b') } },
    'tests_pass: 1',
  ],
  ['verified', "one matrix job's count", { head: { ...green, tests: matrix } }, 'tests_pass: 2'],
  [
    'unverifiable',
    'a count where only affected tests run',
    { head: { tests: tests('a') }, policy: { tests: { partialRuns: true } } },
    'tests_pass: 90',
  ],
  ['unverifiable', 'a count with no report', { head: green }, 'tests_pass: 2'],
  ['unverifiable', 'an admitted failure', { head: { tests: tests('a b:failed') } }, 'tests_pass: 1 passed, 1 failed'],
  ['unverifiable', 'no test', { head: { ...green, tests: tests('') } }],
  ['unverifiable', 'every test skipped', { head: { ...green, tests: tests('a:skipped') } }],
  ['unverifiable', 'a report that only the base has', { head: green, base: { tests: tests('a') } }],
  ['unverifiable', 'a local test both failed and passed', { head: { tests: tests('a:failed a') } }],
  ['unverifiable', "a runner's failure", { head: ci(job('test', 'not_run')) }],
  ['unverifiable', 'a shard still running', { head: ci(job('test 1/2'), job('test 2/2', 'pending')) }],
  ['unverifiable', 'no test job', { head: ci(job('lint'), job('deploy-test')) }],
  ['unverifiable', 'a failed job that also builds', { head: ci(job('build-and-test', 'failed')) }],
  ['unverifiable', 'a listed job that is absent', { head: green, policy: { jobs: { tests: ['test', 'e2e'] } } }],
  ['unverifiable', 'jobs that cannot all be seen', { head: { pipeline: pipeline([job('test')], { gap: 'a child' }) } }],
]);

it.each<[RegExp, Scene]>([
  [/job status alone/, { head: green }],
  [/after a retry/, { head: { ...ci(job('test', 'passed', { failedAttempts: 1 })), tests: tests('a') } }],
  [/1 only after a retry/, { head: { tests: tests('a', { flaky: true }) } }],
  [/jobs\.tests in the policy/, { head: ci(job('test'), job('e2e', 'not_run', { detail: 'manual' })) }],
])('tests_pass says %s', (reason, scene) => {
  expect(judged('tests_pass', scene).reason).toMatch(reason);
});

const both = (kind, before, after, more: Scene = {}) => ({
  base: { [kind]: before },
  head: { [kind]: after },
  ...more,
});
const ran = (before, after, more?) => both('tests', tests(before), tests(after), more);

table('tests_added', [
  ['verified', 'a new test', ran('a', 'a b')],
  ['verified', 'a new test at the same count', ran('a b', 'a c')],
  ['contradicted', 'the same tests, and no test file grew', ran('a', 'a')],
  ['unverifiable', 'a test file grew', ran('a', 'a', { edits: touching('test/a.test.js') })],
  ['unverifiable', 'a test inside the source', ran('a', 'a', { edits: { 'src/a.rs': ['', '#[test]'] } })],
  ['unverifiable', 'the new test is skipped', ran('a', 'a b:skipped')],
  ['unverifiable', 'tests that only moved', both('tests', tests('a'), tests('a', { classname: 'basket' }))],
  ['unverifiable', 'a job that the base lacks', both('tests', tests('a', { job: 'x' }), tests('b', { job: 'y' }))],
  ['unverifiable', 'a base that ran nothing', ran('', 'a')],
  ['unverifiable', 'a base with a broken suite', both('tests', tests('a', {}, ['cart']), tests('a b'))],
  ['unverifiable', 'a head with a broken suite', both('tests', tests('a'), tests('a', {}, ['cart']))],
]);

const TEST = "it('adds', () => {\n  expect(add(1, 1)).toBe(2);\n});\n";
const edited = (after) => ({ edits: { 'test/a.test.js': [TEST, after] } });

table('no_tests_weakened', [
  ['verified', 'a test added', edited(TEST + TEST.replace('adds', 'adds again'))],
  ['contradicted', 'a skip', edited(TEST.replace('it(', 'it.skip('))],
  ['unverifiable', 'a loosened assertion', edited(TEST.replace('toBe(2)', 'toBeDefined()'))],
  ['unverifiable', 'a test that no longer runs', ran('a b', 'a')],
  ['unverifiable', 'tests still running', both('tests', tests('a'), lost('pending'))],
  ['unverifiable', 'an unreadable report', both('tests', tests('a'), lost('unreadable'))],
]);

const measured = (value, ...parts) => found({ value, parts });
const covered = (before, after, more?) =>
  both('coverage', measured({ percent: before }), measured({ percent: after }), more);

table('coverage_not_lower', [
  ['verified', 'higher', covered(80, 81)],
  ['verified', 'lower by just the tolerance', covered(80.4, 80.3)],
  ['verified', "lower within the policy's tolerance", covered(80, 78, { policy: { coverage: { tolerance: 2 } } })],
  ['contradicted', 'lower', covered(80, 79.8)],
  ['unverifiable', 'a partial run', covered(80, 20, { policy: { tests: { partialRuns: true } } })],
  ['unverifiable', 'other jobs', both('coverage', measured({ percent: 80 }, 'a', 'b'), measured({ percent: 9 }, 'a'))],
]);

table('job_passes: test', [
  ['verified', 'every shard', { head: ci(job('test 1/2'), job('test 2/2'), job('lint', 'failed')) }],
  ['contradicted', 'one matrix job', { head: ci(job('test: [18]'), job('test: [20]', 'failed')) }],
  ['unverifiable', 'a longer name', { head: ci(job('test-e2e')) }],
  ['unverifiable', 'no name', { head: green }, 'job_passes'],
  ['unverifiable', 'a local repository', {}],
]);

table('build_passes', [
  ['verified', 'a green build', { head: ci(job('compile')) }],
  [
    'verified',
    "the policy's job",
    { head: ci(job('make'), job('build', 'failed')), policy: { jobs: { build: 'make' } } },
  ],
  ['unverifiable', 'allow_failure', { head: ci(job('build', 'failed', { allowFailure: true })) }],
  ['unverifiable', 'no build job', { head: green }],
]);

const finding = (file, line, more = {}) => ({
  rule: 'R',
  message: 'm',
  severity: 'high',
  file,
  line,
  fingerprints: [],
  ...more,
});
const OLD = finding('src/a.js', 1);

for (const [claim, kind] of [
  ['lint_clean', 'lint'],
  ['no_new_secrets', 'secrets'],
  ['no_new_vulnerabilities', 'vulnerabilities'],
]) {
  const scans = (before, after, more?) => both(kind, measured(before, 's'), measured(after, 's'), more);
  const renamed = { edits: { 'src/b.js': ['a', 'a', 'src/a.js'] } };
  table(claim, [
    ['verified', 'nothing found', { head: { [kind]: measured([]) } }],
    ['verified', 'a moved line', scans([OLD], [finding('src/a.js', 9)])],
    ['verified', 'a renamed file', scans([OLD], [finding('src/b.js', 1)], renamed)],
    ['verified', 'another checkout', scans([finding('/base/src/a.js', 1)], [finding('/head/src/a.js', 1)])],
    ['verified', 'other numbers', scans([{ ...OLD, message: 'is 81 long' }], [{ ...OLD, message: 'is 90 long' }])],
    ['contradicted', 'a second of the same', scans([OLD], [OLD, finding('src/a.js', 9)])],
    ['contradicted', 'one fixed and one new', scans([OLD], [{ ...OLD, rule: 'S' }])],
    ['excused', 'a new finding in a file not touched', scans([], [finding('src/z.js', 1)])],
    ['unverifiable', 'code moved to another file', scans([OLD], [finding('src/b.js', 1)])],
    ['unverifiable', 'a scanner that the head lacks', both(kind, measured([], 's', 't'), measured([], 's'))],
    ['unverifiable', 'a scanner that the base lacks', both(kind, measured([], 's'), measured([OLD], 's', 't'))],
  ]);
}

const linted = (status, lint?) => ({ ...ci(job('eslint', status)), ...(lint && { lint }) });

table('lint_clean', [
  ['verified', 'a green job that never reports', { head: linted('passed') }],
  ['contradicted', 'a failed job', { head: linted('failed') }],
  [
    'contradicted',
    'a green job with a new finding',
    { head: linted('passed', measured([OLD])), base: { lint: measured([]) } },
  ],
  ['unverifiable', 'a report that only the base has', { head: linted('passed'), base: { lint: measured([]) } }],
]);

const movedKey = { edits: { 'src/a.js': ['', 'key = 1'], 'src/old.js': ['  key = 1', ''] } };

table('no_new_secrets', [
  [
    'unverifiable',
    "a moved line that the base's scan did not cover",
    both('secrets', measured([]), measured([OLD]), movedKey),
  ],
  [
    'unverifiable',
    'a scan of the last push alone',
    { head: { secrets: found({ value: [], parts: [], gap: 'one push' }) } },
  ],
]);

const sbom = (...licenses) => measured(licenses.map((each, n) => ({ name: `p${n}`, licenses: each })));
const licensed = (added, more?) => both('sbom', sbom(['MIT']), sbom(['MIT'], added), more);

table('no_new_licenses', [
  ['verified', 'a licence in use', licensed(['mit'])],
  ['verified', 'a choice that includes one', licensed(['(GPL-3.0-only OR MIT)'])],
  ['verified', "the policy's list", licensed(['ISC'], { policy: { licenses: { allow: 'ISC' } } })],
  ['contradicted', 'a new licence', licensed(['GPL-3.0-only'])],
  ['contradicted', 'a new licence beside an old one', licensed(['MIT AND GPL-3.0-only'])],
  ['unverifiable', 'two entries that may be a choice', licensed(['MIT', 'GPL-3.0-only'])],
  ['unverifiable', 'a component with no licence', licensed([])],
  ['unverifiable', 'an empty inventory', both('sbom', sbom(['MIT']), sbom())],
]);

const says = (verifier, outcome, ...classes) => ({
  verdicts: {
    [verifier]: found({
      verifier,
      outcome,
      detail: 'd',
      evidence: classes.map((each) => ({ class: each })),
      guards: [],
    }),
  },
});
const VERIFIERS = {
  flaky_fixed: 'flaky',
  no_perf_regression: 'perf',
  upgrade_safe: 'upgrade',
  migrations_safe: 'migrations',
  no_new_accessibility_issues: 'a11y',
  translations_valid: 'i18n',
};

for (const [claim, verifier] of Object.entries(VERIFIERS)) {
  table(claim, [
    ['verified', 'PASS', says(verifier, 'PASS')],
    [/flaky|perf|a11y/.test(verifier) ? 'excused' : 'contradicted', 'FAIL', says(verifier, 'FAIL')],
    ['unverifiable', 'UNSURE', says(verifier, 'UNSURE')],
    ['unverifiable', 'BROKEN', says(verifier, 'BROKEN')],
    ['unverifiable', "another verifier's PASS", says('api', 'PASS')],
  ]);
}

const migrationErrors = (...kinds: string[]) => {
  const { migrations } = says('migrations', 'FAIL').verdicts;
  const evidence = kinds.map((kind) => ({ kind, severity: 'error' }));
  return { verdicts: { migrations: { ...migrations, value: { ...migrations.value, evidence } } } };
};

table('migrations_safe', [
  ['excused', 'a migration that does not apply', migrationErrors('does_not_apply')],
  ['contradicted', 'one that also drops a column', migrationErrors('does_not_apply', 'drop_column')],
]);

const proof = (outcome, more = {}) => {
  const { verdicts } = says('proof', outcome);
  return { verdicts: { proof: { ...verdicts.proof, value: { ...verdicts.proof.value, ...more } } } };
};

table('changes_tested', [
  ['verified', 'PASS', proof('PASS', { untried: [] })],
  ['unverifiable', 'a place with no fault tried', proof('PASS', { untried: [{ file: 'src/a.py', line: 3 }] })],
  ['unverifiable', 'nothing to try', proof('PASS', { vacuous: true })],
  ['unverifiable', 'survivors', proof('UNSURE')],
  ['unverifiable', 'a FAIL, which is about the fix', proof('FAIL', { fix: 'refuted' })],
]);

table('fix_proven', [
  ['verified', 'a proven fix, even with survivors', proof('UNSURE', { fix: 'proven' })],
  ['excused', 'tests that pass without it', proof('FAIL', { fix: 'refuted' })],
  ['unverifiable', 'tests that do not build without it', proof('UNSURE', { fix: 'unclear' })],
  ['unverifiable', 'a PASS that did not try the fix', proof('PASS')],
]);

const noContract = { verdicts: { api: lost('missing') } };

table('no_api_change', [
  ['verified', 'a cosmetic change', says('api', 'PASS', 'cosmetic')],
  ['contradicted', 'an addition', says('api', 'PASS', 'additive')],
  ['verified', 'an addition breaks nothing', says('api', 'PASS', 'additive'), 'no_breaking_api_change'],
  ['contradicted', 'a break', says('api', 'FAIL', 'breaking'), 'no_breaking_api_change'],
  ['verified', 'no contract and no API code', noContract],
  ['unverifiable', 'API code with no contract', { ...noContract, edits: touching('api/login.py') }],
  ['unverifiable', 'UNSURE', says('api', 'UNSURE')],
  ['unverifiable', 'an unreadable contract', { verdicts: { api: lost('unreadable') } }],
]);

describe('absent evidence', () => {
  const ABSENCES = ['missing', 'expired', 'forbidden', 'unreadable', 'pending'];
  const BY_REPORT = [
    ['tests_added', 'tests', tests('a')],
    ['coverage_not_lower', 'coverage', measured({ percent: 50 })],
    ['lint_clean', 'lint', measured([OLD])],
    ['no_new_secrets', 'secrets', measured([OLD])],
    ['no_new_vulnerabilities', 'vulnerabilities', measured([OLD])],
    ['no_new_licenses', 'sbom', sbom(['MIT'])],
  ];
  const BY_JOB = ['tests_pass', 'lint_clean', 'build_passes', 'job_passes: test'];

  it.each(BY_REPORT)('on either side settles no %s', (claim, kind, report) => {
    for (const state of ABSENCES) {
      expect(outcome(claim, both(kind, report, lost(state))), `head ${state}`).toBe('unverifiable');
      expect(outcome(claim, both(kind, lost(state), report)), `base ${state}`).toBe('unverifiable');
    }
  });

  it.each(ABSENCES)('that is %s settles no claim about a job or a verdict', (state) => {
    for (const claim of BY_JOB) expect(outcome(claim, { head: { pipeline: lost(state) } })).toBe('unverifiable');
    for (const [claim, verifier] of Object.entries(VERIFIERS)) {
      expect(outcome(claim, { verdicts: { [verifier]: lost(state) } })).toBe('unverifiable');
    }
    const scene = { head: { ...green, tests: lost(state) }, base: { tests: tests('a') } };
    expect(outcome('tests_pass', scene)).toBe('unverifiable');
  });

  it("is stale when the pipeline is an older commit's, unless the diff settles the claim", () => {
    const head = { pipeline: { ...red.pipeline, commit: 'c'.repeat(40) } };
    for (const claim of [...BY_JOB, ...BY_REPORT.map(([name]) => name), 'flaky_fixed', 'upgrade_safe']) {
      expect(outcome(claim, { head }), claim).toBe('stale');
    }
    expect(outcome('no_migrations', { head })).toBe('verified');
  });
});
