import { describe, expect, it } from 'vitest';
import { makeVerdict } from '../../src/core/model/verdict.ts';
import { applyEdits, readAnswer } from '../../steps/lib/repair/edits.ts';
import { whyNotRepair } from '../../steps/lib/repair/limits.ts';
import { renderBrief } from '../../steps/lib/repair/render.ts';
import { type RepairTask, repairTasks } from '../../steps/lib/repair/task.ts';
import { factsOf, replacing } from '../core/guards/facts.ts';
import { redact, sanitise } from '../flow-runner/sanitise.ts';

const { categoryOf } = factsOf({});
const UPGRADE: RepairTask = { verifier: 'upgrade', head: 'abc', findings: [], files: ['src/a.js'], leftOut: [] };
const PROOF: RepairTask = { ...UPGRADE, verifier: 'proof', files: undefined };

describe('the task', () => {
  const tasksFor = (verifier, outcome, ...evidence) =>
    repairTasks({ [verifier]: makeVerdict(verifier, { outcome, detail: '', evidence }) }, 'abc', categoryOf);

  it('opens no test, manifest, CI file or policy, whatever the verdict names', () => {
    const closed = ['test/a.test.js', 'package.json', '.gitlab-ci.yml', '.permit/policy.yml'];
    const evidence = ['src/a.js', ...closed].map((file) => ({ kind: 'removed-member', file }));
    expect(tasksFor('upgrade', 'FAIL', ...evidence, { kind: 'compared' })).toMatchObject([
      { files: ['src/a.js'], findings: [{ file: 'src/a.js' }], leftOut: closed },
    ]);
  });

  it.each([
    ['upgrade', 'UNSURE', { kind: 'untyped' }, 0],
    ['i18n', 'FAIL', { kind: 'length', severity: 'warning' }, 0],
    ['i18n', 'FAIL', { kind: 'tags', severity: 'error' }, 1],
    ['proof', 'PASS', { kind: 'caught' }, 0],
    ['proof', 'UNSURE', { kind: 'survived' }, 1],
    ['api', 'FAIL', { kind: 'removed' }, 0],
  ])('%s %s with %j gives %i', (verifier, outcome, entry, tasks) => {
    expect(tasksFor(verifier, outcome, { ...entry, file: 'src/a.js' })).toHaveLength(tasks);
  });

  it('reaches the model whole, and short enough', () => {
    const finding = { kind: 'tags', file: 'src/a.js', key: 'password', reason: 'loses <b> and <!-- it' };
    const brief = renderBrief({ ...UPGRADE, findings: Array(999).fill(finding) }, 1);
    expect(sanitise(brief)).toBe(brief);
    expect(brief).toContain('loses <b>');
    expect(brief.length).toBeLessThan(16_000);
  });
});

describe("the model's edits", () => {
  const TEXT = 'const password = "hunter2";\napp.del(a);\napp.del(b);\n';
  const apply = (...edits: object[]) =>
    Object.fromEntries(applyEdits(readAnswer(JSON.stringify({ edits })).edits, new Map([['a.js', TEXT]])));

  it('go in one after another, as typed', () => {
    const edits = ['a', 'b'].map((name) => ({ path: 'a.js', old: `del(${name})`, new: `delete("$&${name}")` }));
    expect(apply(...edits, { path: '.github/b.js', new: 'b' })).toEqual({
      'a.js': 'const password = "hunter2";\napp.delete("$&a");\napp.delete("$&b");\n',
      '.github/b.js': 'b',
    });
  });

  it.each([
    [{ old: redact(TEXT), new: '' }, 'blanked'],
    [{ old: 'del(a)', new: redact(TEXT) }, 'blanked'],
    [{ path: 'b.js', new: redact(TEXT) }, 'blanked'],
    [{ old: 'app.del' }, 'more than once'],
    [{ old: 'app.put' }, 'is not in a.js'],
    [{ old: '' }, 'the whole of a.js'],
    [{ path: 'b.js', old: 'b' }, 'does not exist'],
    [{ path: 'test/../a.js' }, 'no plain path'],
    [{ path: '/a.js' }, 'no plain path'],
    [{ path: 'test/.GIT/config' }, 'no plain path'],
    [{ new: 7 }, 'list of edits'],
    [{ new: 'x'.repeat(70_000) }, 'over 64 KB'],
  ])('are refused (%#)', (edit, why) => {
    expect(() => apply({ path: 'a.js', new: 'x', ...edit })).toThrow(why);
  });
});

describe('the commit', () => {
  const SOURCE = 'app.del(a);\n';
  const TEST = "it('adds', () => {\n  expect(add(1)).toBe(2);\n});\n";
  const MORE = TEST.replace('adds', 'adds two').replace('add(1)', 'add(0) + 1');
  const lines = (count: number) => Array.from({ length: count }, (_, n) => `call(${n});\n`).join('');

  it.each<[string, RepairTask, object, string | undefined]>([
    ['a fix', UPGRADE, { 'src/a.js': replacing(SOURCE, 'del', 'delete') }, undefined],
    ['200 lines', UPGRADE, { 'src/a.js': [SOURCE, SOURCE + lines(200)] }, undefined],
    ['201 lines', UPGRADE, { 'src/a.js': [SOURCE, SOURCE + lines(201)] }, 'the limit is 200'],
    ['nothing', UPGRADE, {}, 'change nothing'],
    ['a suppression', UPGRADE, { 'src/a.js': [SOURCE, `// @ts-nocheck\n${SOURCE}`] }, 'evidence_changed'],
    ['a new file of tests', PROOF, { 'test/b.test.js': [undefined, MORE] }, undefined],
    ['a test at the end', PROOF, { 'test/a.test.js': [TEST, TEST + MORE] }, undefined],
    ['a change to the code', PROOF, { 'src/a.js': [SOURCE, SOURCE + MORE] }, 'may only add tests'],
    ['a changed test', PROOF, { 'test/a.test.js': [TEST, TEST.replace('2', '3') + MORE] }, 'other than add'],
    [
      'a line in a test',
      PROOF,
      { 'test/a.test.js': replacing(TEST, '{\n', `{\n  return;\n${MORE}`) },
      'other than add',
    ],
    ['a helper with no test', PROOF, { 'test/setup.js': [undefined, 'process.exit(0);\n'] }, 'other than add'],
    ['a focused test', PROOF, { 'test/a.test.js': [TEST, TEST + MORE.replace('it(', 'it.only(')] }, 'tests_weakened'],
  ])('with %s', (_, task, edits, why) => {
    expect(whyNotRepair(task, factsOf(edits as any))).toEqual(why && expect.stringContaining(why));
  });

  it('may not change a named file that the pipeline runs', () => {
    const uses = new Map([['src/a.js', { kind: 'whole', by: '.gitlab-ci.yml', parts: [] }]]);
    const diff = { ...factsOf({ 'src/a.js': replacing(SOURCE, 'del', 'delete') }), pipelineFiles: { uses } };
    expect(whyNotRepair(UPGRADE, diff)).toContain('a file that .gitlab-ci.yml uses');
  });
});
