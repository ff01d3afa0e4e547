import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { verdictPerf } from '../../../src/verifiers/perf/run.ts';
import { lastVerdict, permit } from '../../kit/cli.ts';
import { tempDir } from '../../kit/repo.ts';
import { COUNT_RUN, change } from '../flaky/scene.ts';

const policy =
  'verifiers:\n  perf: { command: cat rate, pattern: "(\\\\d+) a second", higherIsBetter: true, runs: 5 }\n';
const repo = change(
  { cost: '100', rate: '900 a second', side: 'b', unit: '900 ms', pause: '0', '.permit/policy.yml': policy },
  { cost: '130', rate: '600 a second', side: 'h', unit: '1.2 s', pause: '0.2', '.permit/policy.yml': '' },
);
const perf = (options: object) => verdictPerf({ repo: repo.dir, warmup: 0, ...options });

it('fails a regression, with a plot and one verdict', async () => {
  const flags = ['--command', 'cat cost', '--metric', 'output', '--threshold', '20%'];
  const { code, stdout } = await permit(['verdict', 'perf', ...flags], { cwd: repo.dir });
  expect(code).toBe(2);
  expect(stdout).toMatch(/^base {2}█·+ {2}median 100\nhead {2}·+█ {2}median 130$/m);
  expect(lastVerdict(stdout)).toMatchObject({
    verifier: 'perf',
    detail: 'REGRESSION: slow-down +30.0% (95% interval +30.0% to +30.0%), beyond the threshold of 20%',
    base: repo.base,
    head: repo.head,
  });
});

it('refuses a threshold that could mean 10% or 1000%', async () => {
  const { code, stderr } = await permit(['verdict', 'perf', '--threshold', '10'], { cwd: repo.dir });
  expect([code, stderr]).toEqual([1, expect.stringContaining('such as 5% or 0.05')]);
});

it("takes its settings from the default branch's policy, not the change's", async () => {
  expect((await perf({})).verdict.detail).toMatch(/^REGRESSION: slow-down \+50\.0%/);
  expect((await perf({ threshold: 0.6 })).verdict.outcome).toBe('PASS');
});

it("measures wall time, and does not read another command by the policy's pattern", async () => {
  const { verdict } = await perf({ command: 'sleep $(cat pause)' });
  expect(verdict.evidence[1]).toMatchObject({ where: 'head', runs: 5, unit: 'ms' });
  expect(verdict.evidence[1]!.median).toBeGreaterThanOrEqual(200);
});

it('takes turns at going first, and throws the warm-up away', async () => {
  const order = join(tempDir(), 'order');
  const { verdict } = await perf({ command: `${COUNT_RUN}cat side >> ${order}; echo $n`, metric: 'output', warmup: 1 });
  expect(readFileSync(order, 'utf8')).toBe('bhhbbhhbbhhb');
  expect(verdict.evidence).toContainEqual({ of: 'head', samples: [2, 3, 4, 5, 6] });
  expect(verdict).toMatchObject({ outcome: 'UNSURE', needs_human: true });
});

it.each([
  [{ command: 'grep 100 cost' }, 'COMMAND_FAILED', 'The command exited with 1 on head'],
  [{ command: 'cat unit', metric: 'output' }, 'UNREADABLE', 'from "# ms" to "# s"'],
  [{ metric: 'time', higherIsBetter: true }, 'USAGE', '--metric output'],
  [{ pattern: '\\d+' }, 'USAGE', '--pattern: Expected a regular expression with one capturing group'],
  [{ runs: 3 }, 'USAGE', '--runs: '],
])('gives no answer for %j', async (options, code, message) => {
  await expect(perf(options)).rejects.toMatchObject({ code, message: expect.stringContaining(message) });
});
