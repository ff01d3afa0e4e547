import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { measureAutoShard, planAuto } from '../../../src/features/verdict/auto.ts';
import { verdictProof } from '../../../src/verifiers/proof/run.ts';
import { combineProofShards } from '../../../src/verifiers/proof/shards.ts';
import { lastVerdict, permit } from '../../kit/cli.ts';
import { tempDir } from '../../kit/repo.ts';
import { COUNT_RUN, change } from '../flaky/scene.ts';
import { policyWith } from '../shop.ts';

const command = 'node test/age.js';
const age = (condition: string) => `exports.isAdult = function (age) {\n  return ${condition};\n};\n`;
const checks = (...lines: string[]) =>
  `const { isAdult } = require('../src/age.js'), { strictEqual: is } = require('assert');\n${lines.join('\n')}\n`;
const BEFORE = { 'src/age.js': age('age > 18'), '.permit/policy.yml': policyWith({ proof: { command } }) };
const fixed = (...lines: string[]) =>
  change(BEFORE, { 'src/age.js': age('age >= 18'), 'test/age.js': checks(...lines) });
const [weak, strong] = [fixed('is(isAdult(30), true);'), fixed('is(isAdult(18), true);')];

it('lists the survivor first, as a diff, and leaves the repository alone', async () => {
  const { code, stdout } = await permit(['verdict', 'proof', '--base', 'main'], { cwd: weak.dir });
  expect(lastVerdict(stdout)).toMatchObject({
    outcome: 'UNSURE',
    lines: { changed: 1, tried: 1 },
    evidence: [
      { kind: 'survived', file: 'src/age.js', line: 2, fault: '- return age >= 18;\n+ return age > 18;' },
      { kind: 'caught' },
    ],
  });
  expect([code, weak.git('status', '--porcelain')]).toEqual([3, '']);
});

it.each([
  ['PASS', 'proven', strong],
  ['FAIL', 'refuted', weak],
  [
    'UNSURE',
    'unclear',
    change({}, { 'src/age.js': age('age >= 18'), 'test/age.js': checks('is(isAdult(18), true);') }),
  ],
])('is %s for a fix that is %s', async (outcome, fix, { dir }) => {
  expect((await verdictProof({ repo: dir, command, fix: true, runs: 1 })).verdict).toMatchObject({ outcome, fix });
});

it("tries a fix with the head's tests where they stand beside the code", async () => {
  const code = (value: number, test: string) => `fn f() -> u8 { ${value} }\n#[test]\nfn ${test}() {}\n`;
  const { dir } = change({ 'src/lib.rs': code(1, 'old') }, { 'src/lib.rs': code(2, 'new') });
  const newTestWantsTwo = "echo ran; ! grep -q 'fn new' src/lib.rs || grep -q '{ 2' src/lib.rs";
  expect((await verdictProof({ repo: dir, command: newTestWantsTwo, fix: true })).verdict.fix).toBe('proven');
});

it.each([
  ['fails with no fault', 'false', 'must pass with no fault'],
  ['fails on any edit', 'git diff --quiet', 'only spaces added'],
  ['passes only once', `${COUNT_RUN}[ $n = 1 ]`, 'only spaces added'],
])('refuses a command that %s', async (_, command, cause) => {
  await expect(verdictProof({ repo: strong.dir, command })).rejects.toThrow(cause);
});

it('replaces a fault that does not build, and gives each version a second of its own', async () => {
  const times = join(tempDir(), 'times');
  const noteTime = `t=$(date -r src/age.js +%s); ! grep -qs $t ${times} || exit 0; echo $t >> ${times}`;
  const compile = "! grep -q 'age > 18' src/age.js || { echo 'SyntaxError: no'; exit 1; }";
  const { verdict } = await verdictProof({ repo: weak.dir, command: `${noteTime}; ${compile}; ${command}`, runs: 1 });
  expect(verdict).toMatchObject({
    outcome: 'PASS',
    unbuilt: 1,
    evidence: [{ fault: expect.stringContaining('undefined') }],
  });
});

it('takes an endless run for caught', async () => {
  const { verdict } = await verdictProof({ repo: weak.dir, command: "grep -q '>=' src/age.js || sleep 60", runs: 1 });
  expect(verdict).toMatchObject({ outcome: 'PASS', evidence: [{ kind: 'caught', timedOut: true }] });
});

it('gives the same verdict from parallel jobs, and none while a share is missing', async () => {
  const options = { repo: weak.dir, counts: tempDir(), description: '## Claims\n- fix_proven\n' };
  const run = async (sharded?: string[]) => (await (await planAuto({ ...options, sharded }))[0]!.run({}))?.verdict;
  await measureAutoShard({ ...options, sharded: ['proof'], shard: '2/2' });
  expect(await run(['proof'])).toMatchObject({ outcome: 'BROKEN', detail: expect.stringContaining('shard 1 of 2') });
  await measureAutoShard({ ...options, sharded: ['proof'], shard: '1/2' });
  const whole = await run();
  expect([whole?.outcome, await run(['proof'])]).toEqual(['FAIL', whole]);
  const files = readdirSync(options.counts).map((name) => join(options.counts, name));
  await expect(combineProofShards({ repo: weak.dir, files, command: 'true' })).rejects.toThrow('has command');
});
