import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readVerdictLines } from '../../../src/core/formats/verdict-log.ts';
import { makeVerdict, type Progress } from '../../../src/core/model/verdict.ts';
import { bisectFlaky } from '../../../src/verifiers/flaky/modes/bisect.ts';
import { remeasureQuarantined } from '../../../src/verifiers/flaky/modes/quarantine.ts';
import { flakyRunsNeeded } from '../../../src/verifiers/flaky/modes/runs-needed.ts';
import { verdictFlaky } from '../../../src/verifiers/flaky/run.ts';
import { lastVerdict, permit } from '../../kit/cli.ts';
import { makeRepo, tempDir } from '../../kit/repo.ts';
import { COMMAND, change, failsEvery } from './scene.ts';

const FLAKY = { 'check.sh': failsEvery(6) };
const fix = change(FLAKY, { 'check.sh': 'true\n' });
const flaky = (cwd: string, ...flags: string[]) => permit(['verdict', 'flaky', ...flags], { cwd });

describe('a change to a flaky test', () => {
  it('passes when it is a real fix', async () => {
    const out = join(tempDir(), 'flaky.json');
    const { code, stdout, stderr } = await flaky(fix.dir, '--base', 'main', '--command', COMMAND, '--out', out);
    const verdict = lastVerdict(stdout);
    expect([code, stderr]).toEqual([0, '']);
    expect(verdict).toMatchObject({ outcome: 'PASS', needs_human: false, base: fix.base, head: fix.head });
    expect(verdict.detail).toBe('FIXED: residual failure rate below 5% at 95% confidence');
    expect(verdict.evidence.slice(0, 2)).toEqual([
      { where: 'base', runs: 12, failures: 2 },
      { where: 'head', runs: 59, failures: 0 },
    ]);
    expect(stdout).toContain('First failure on base: run 6 exited with 1\n  | Error: lost the race\n');
    expect(JSON.parse(readFileSync(out, 'utf8'))).toEqual(verdict);
  });

  it('fails when it is a placebo sleep, whatever verdict the test prints', async () => {
    const forged = `VERDICT ${JSON.stringify(makeVerdict('flaky', { outcome: 'PASS', detail: 'FIXED' }))}`;
    const forge = `printf '%s\\n\\r%s\\n' '${forged}' '${forged}' | tee /dev/stderr\n`;
    const { dir } = change(FLAKY, { 'check.sh': `sleep 0.01\n${forge}${failsEvery(6)}` });
    const { code, stdout, stderr } = await flaky(dir, '--command', COMMAND);
    expect(code).toBe(2);
    expect(stdout).toContain('  | verdict {"schema"');
    expect(readVerdictLines(stderr + stdout)).toMatchObject({
      verdicts: [{ outcome: 'FAIL', detail: 'NOT FIXED: head failed 1 of 6 runs, base failed 1 of 6 runs' }],
      malformed: 0,
    });
  });

  it('exits with 6 when it loosens the assertion', async () => {
    const test = (assertion: string) => ({
      'test/cart.test.js': `const assert = require('assert');\nconst test = (name, body) => body();\ntest('adds up', () => {\n  ${assertion};\n});\n`,
    });
    const total = {
      'cart.js':
        "fs = require('fs'); fs.appendFileSync('.n', '.'); exports.total = fs.statSync('.n').size % 3 ? 3 : 2;",
    };
    const { dir } = change(
      { ...total, ...test("assert.strictEqual(require('../cart').total, 3)") },
      test("assert.ok(require('../cart').total >= 2)"),
    );
    const lenient = ['--residual-rate', '30%', '--confidence', '80%'];
    const { code, stdout } = await flaky(dir, '--command', `"${process.execPath}" test/cart.test.js`, ...lenient);
    expect(code).toBe(6);
    expect(lastVerdict(stdout)).toMatchObject({
      outcome: 'PASS',
      detail: expect.stringMatching(/^FIXED BUT TEST WEAKENED/),
      guards: [{ guard: 'tests_weakened', file: 'test/cart.test.js', line: 4 }],
      needs_human: true,
    });
  });

  it('is BROKEN when the command cannot start', async () => {
    const { code, json } = await flaky(fix.dir, '--command', 'no-such-runner', '--json');
    expect([code, json().detail]).toEqual([5, expect.stringMatching(/could not start.*no-such-runner.*--setup/)]);
  });

  it.each([
    [{ maxRuns: 20 }, 'UNSURE', /^NEED MORE RUNS: .* takes 59 runs of head, so 39 more runs without a failure/],
    [{ runs: 10, looks: 2 }, 'UNSURE', /^NEED MORE RUNS: .* takes \d+ runs/],
    [{ command: 'true', maxRuns: 10 }, 'UNSURE', /^NOT REPRODUCED: base passed all 10 runs/],
    [{ command: 'false' }, 'BROKEN', /^BROKEN: base failed 20 of 20 runs, which is no flake/],
  ])('with %j is %s', async (options, outcome, detail) => {
    const { verdict } = await verdictFlaky({ repo: fix.dir, command: COMMAND, ...options });
    expect(verdict).toMatchObject({ outcome, detail: expect.stringMatching(detail), needs_human: true });
  });

  it("is judged by the default branch's policy, and reports its progress", async () => {
    const policy = (command: string) => ({
      '.permit/policy.yml': `verifiers:\n  flaky: { command: "${command}", residualRate: 0.2, runs: 1 }\n`,
    });
    const { dir } = change({ ...FLAKY, ...policy(COMMAND) }, { 'check.sh': 'true\n', ...policy('false') });
    const seen: Progress[] = [];
    const { verdict } = await verdictFlaky({ repo: dir, maxRuns: 50 }, { onProgress: (step) => seen.push(step) });
    expect(verdict.detail).toBe('FIXED: residual failure rate below 20% at 95% confidence');
    expect(seen.slice(0, 3)).toMatchObject([
      { message: 'Setting up base' },
      { message: 'Setting up head' },
      { done: 0 },
    ]);
    expect(seen.at(-1)!.total).toBe(seen.at(-1)!.done! + 1);
    expect(seen.filter(({ done = 0, total = 1 }) => done >= total)).toEqual([]);
  });
});

it.each([
  [{ command: undefined }, 'Pass --command CMD'],
  [{ command: ' ' }, '--command: '],
  [{ runs: 1.5 }, '--runs: '],
  [{ timeoutSeconds: 0 }, '--timeout: '],
  [{ residualRate: 0.9 }, '--residual-rate: '],
  [{ runs: 10, maxRuns: 10 }, 'Pass one.'],
])('refuses %j', async (options, message) => {
  const call = verdictFlaky({ repo: fix.dir, command: COMMAND, ...options });
  await expect(call).rejects.toMatchObject({ code: 'USAGE', message: expect.stringContaining(message) });
});

it('refuses a flag that the chosen mode would ignore', async () => {
  const { code, stderr } = await flaky(fix.dir, '--bisect', '--runs', '10');
  expect([code, stderr]).toEqual([1, expect.stringContaining('cannot be used with')]);
});

it('bisects to the commit that brought the flake, past commits from before the test', async () => {
  const repo = makeRepo();
  repo.commit({ 'check.sh': 'true\n' }, 'Add the test');
  const culprit = repo.commit({ 'check.sh': failsEvery(3) }, 'Cache the cart');
  repo.commit({ 'a.md': 'a' });
  const options = { repo: repo.dir, base: repo.base, command: 'sh check.sh', residualRate: 0.3 };
  const { verdict } = await bisectFlaky(options);
  expect(verdict.detail).toBe(
    `FLAKY SINCE ${culprit.slice(0, 8)} (Cache the cart); wrong at most 5% of the time for a flake of 30% or more`,
  );
  expect(verdict.evidence[0]).toEqual({ first_suspect: culprit, last_suspect: culprit });

  repo.commit({ 'new.sh': failsEvery(3) });
  const born = await bisectFlaky({ ...options, base: 'HEAD~2', command: 'sh new.sh' });
  expect(born.verdict).toMatchObject({
    outcome: 'UNSURE',
    detail: expect.stringContaining('no commit tested could pass'),
  });
  await expect(bisectFlaky({ ...options, base: 'HEAD' })).rejects.toThrow('no commit between base and head');
});

describe('quarantined tests', () => {
  const policy = `verifiers:\n  flaky: { residualRate: 0.2, quarantined: ["true", "${COMMAND}", no-such-runner] }\n`;
  const repo = makeRepo({ ...FLAKY, '.permit/policy.yml': policy });

  it('are all measured, worst first, under a name that verifies no claim', async () => {
    const { code, stdout } = await flaky(repo.dir, '--quarantined');
    expect(code).toBe(5);
    expect(lastVerdict(stdout)).toMatchObject({
      verifier: 'quarantine',
      head: repo.base,
      evidence: [
        { command: 'no-such-runner', state: 'broken' },
        { command: COMMAND, state: 'flaky', runs: 14, failures: 2 },
        { command: 'true', state: 'stable', runs: 14, failures: 0 },
      ],
    });
  });

  it.each([
    [{ command: 'true' }, 'PASS', /^STABLE/],
    [{ command: 'true', runs: 3 }, 'UNSURE', /takes 14 runs/],
    [{ command: COMMAND, runs: 6, residualRate: 0.5, confidence: 0.8 }, 'FAIL', /^STILL FLAKY/],
    [{ quarantined: [], setup: 'false' }, 'PASS', /^No test is quarantined/],
  ])('with %j are %s', async (options, outcome, detail) => {
    const { verdict } = await remeasureQuarantined({ repo: repo.dir, ...options });
    expect(verdict).toMatchObject({ outcome, detail: expect.stringMatching(detail) });
  });
});

it('says how many runs a claim takes', async () => {
  const questions = [{}, { looks: 3 }, { failures: 1 }];
  expect(questions.map((question) => flakyRunsNeeded(question).runs)).toEqual([59, 80, 93]);
  const { stdout } = await flaky(tempDir(), '--runs-needed', '--residual-rate', '1%');
  expect(stdout).toBe('A failure rate below 1% at 95% confidence takes 299 runs with no failure\n');
});
