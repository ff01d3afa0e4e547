import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { afterEach, expect, it, vi } from 'vitest';
import { progressDisplay } from '../../../src/io/terminal/progress.ts';
import { verdictFlaky } from '../../../src/verifiers/flaky/run.ts';
import { CLI } from '../../kit/cli.ts';
import { makeRepo, tempDir } from '../../kit/repo.ts';
import { isRunning } from './scene.ts';

const repo = makeRepo({ name: 'committed\n' });
const oncePerSide = { repo: repo.dir, runs: 1, looks: 1 };
const scratch = () => join(tempDir(), 'seen');
const linesOf = (file: string) => readFileSync(file, 'utf8').trim().split('\n');
const PATIENT = { timeout: 60_000, interval: 50 };

async function expectEnded(pidFile: string) {
  await vi.waitFor(() => expect(linesOf(pidFile).map(Number).filter(isRunning)).toEqual([]), PATIENT);
}

afterEach(() => vi.unstubAllEnvs());

it('runs each side in its own checkout, with uncommitted work on head, and leaves the repository alone', async () => {
  const mine = makeRepo({ name: 'committed\n' });
  mine.git('tag', 'v1');
  mine.write({ name: 'edited\n', '.git/hooks/post-checkout': `#!/bin/sh\ntouch ${mine.dir}/hooked\n` });
  chmodSync(join(mine.dir, '.git/hooks/post-checkout'), 0o755);
  const seen = scratch();
  const command = `cat built >> ${seen}; git describe --tags >> ${seen}; git tag -d v1; mkdir -p ro/a; chmod 500 ro; rm name`;
  const { verdict, report } = await verdictFlaky({ ...oncePerSide, repo: mine.dir, setup: 'cp name built', command });
  expect(linesOf(seen)).toEqual(['committed', 'v1', 'edited', 'v1']);
  expect([verdict.dirty, report[0]]).toEqual([true, 'Head includes your uncommitted work.']);
  expect([mine.git('status', '--short'), mine.git('tag')]).toEqual(['M name', 'v1']);
});

it('keeps our secrets from the command, and points CI_PROJECT_DIR at its checkout', async () => {
  for (const name of ['GITLAB_TOKEN', 'PERMIT_SIGNING_KEY', 'CI_PROJECT_DIR', 'SHOP_MODE']) vi.stubEnv(name, 'set');
  const seen = scratch();
  const command = `cd "$CI_PROJECT_DIR" && echo "$GITLAB_TOKEN,$PERMIT_SIGNING_KEY,$SHOP_MODE,$(cat name)" > ${seen}`;
  const { report } = await verdictFlaky({ ...oncePerSide, command });
  expect(linesOf(seen)).toEqual([',,set,committed']);
  expect(report[0]).toMatch(/^Base and head are one commit/);
});

it('says which set-up failed, and why', async () => {
  const call = verdictFlaky({ ...oncePerSide, command: 'true', setup: 'echo "error: no lockfile"; echo bye; exit 7' });
  await expect(call).rejects.toThrow('The set-up exited with 7 on base (error: no lockfile). Check --setup.');
});

it('counts a run that hangs as a failure, and ends its whole group even if that ignores SIGTERM', async () => {
  const pids = scratch();
  const command = `[ -f ${pids} ] && exit; trap '' TERM; sleep 300 & echo $! > ${pids}; wait`;
  const { verdict, report } = await verdictFlaky({ ...oncePerSide, command, timeoutSeconds: 1 });
  expect(verdict.evidence[0]).toEqual({ where: 'base', runs: 1, failures: 1 });
  expect(report).toContainEqual(expect.stringContaining('run 1 timed out'));
  await expectEnded(pids);
});

it('neither waits for what a run left in the background, nor lets it live on', async () => {
  const pids = scratch();
  await verdictFlaky({ ...oncePerSide, command: `sleep 300 & echo $! >> ${pids}` });
  await expectEnded(pids);
});

it('stops between runs when its caller cancels', async () => {
  const [controller, seen] = [new AbortController(), scratch()];
  const call = verdictFlaky(
    { repo: repo.dir, command: `pwd >> ${seen}` },
    { signal: controller.signal, onProgress: ({ done }) => done === 2 && controller.abort() },
  );
  await expect(call).rejects.toMatchObject({ code: 'CANCELLED' });
  expect(linesOf(seen).map((dir) => existsSync(dir))).toEqual([false, false]);
});

it.each([
  { signal: 'SIGINT', code: 130, flags: ['flaky', '--command'] },
  { signal: 'SIGTERM', code: 143, flags: ['perf', '--command', 'true', '--setup'] },
] as const)('leaves no checkout, process or verdict after $signal', async ({ signal, code, flags }) => {
  const [TMPDIR, pids] = [tempDir(), scratch()];
  const args = [CLI, 'verdict', ...flags, `sleep 300 & echo $! > ${pids}; wait`];
  const child = spawn(process.execPath, args, { cwd: repo.dir, env: { ...process.env, TMPDIR } });
  const printed = child.stdout.toArray();
  await vi.waitFor(() => expect(readFileSync(pids, 'utf8')).toMatch(/\n/), PATIENT);
  expect(readdirSync(TMPDIR)).not.toEqual([]);
  child.kill(signal);
  expect(await once(child, 'exit')).toEqual([code, null]);
  expect([readdirSync(TMPDIR), await printed]).toEqual([[], []]);
  await expectEnded(pids);
});

it.each([
  { isTTY: true, shown: ['Setting up', 'Testing (10/100, about 90 s left)', 'Testing (11/100, about 9 min left)'] },
  { isTTY: false, shown: ['Testing (11/100, about 9 min left)'] },
])('estimates the time left from the runs alone (terminal: $isTTY)', ({ isTTY, shown }) => {
  vi.stubEnv('TERM', 'xterm');
  vi.stubEnv('CI', undefined);
  const ignore = () => true;
  const stream = Object.assign(new PassThrough(), { isTTY, cursorTo: ignore, moveCursor: ignore, clearLine: ignore });
  let seconds = 0;
  const display = progressDisplay(stream as any, () => seconds * 1000);
  display.show({ message: 'Setting up' });
  for (const [at, done] of [
    [30, 0],
    [40, 10],
    [100, 11],
  ] as const) {
    seconds = at;
    display.show({ message: 'Testing', done, total: 100 });
  }
  display.stop();
  expect([...new Set(String(stream.read()).match(/Setting up|Testing \(.*?\)/g))]).toEqual(shown);
});
