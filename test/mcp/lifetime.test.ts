import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { type Notice, progressReporter } from '../../src/mcp/progress.ts';
import { CLI, permit, ROOT } from '../kit/cli.ts';
import { makeRepo, tempDir } from '../kit/repo.ts';
import { connect, type Server } from './kit.ts';

const eventually = (read: () => unknown) => expect.poll(read, { timeout: 60_000, interval: 20 });

function isRunning(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** A server in the middle of a measurement whose command would run for ten minutes. */
async function stuck(mode?: 'auto') {
  const [repo, scratch, pidFile] = [makeRepo(), tempDir(), join(tempDir({ pid: '' }), 'pid')];
  repo.branch();
  repo.commit({ 'cart.txt': 'changed' });
  const server = await connect({ args: [CLI, 'mcp', '--repo', repo.dir], env: { TMPDIR: scratch }, mode });
  onTestFinished(server.close);
  const [controller, notices] = [new AbortController(), [] as { message?: string }[]];
  const command = `echo $$ > '${pidFile}'; exec sleep 600`;
  const options = { signal: controller.signal, onprogress: (notice: object) => void notices.push(notice) };
  const result = server.call('verify_flaky', { command }, options).catch((error) => error);
  await eventually(() => readFileSync(pidFile, 'utf8')).toMatch(/^\d+\n$/);
  const pid = Number(readFileSync(pidFile, 'utf8'));
  const leftBehind = () => [...readdirSync(scratch), ...(isRunning(pid) ? ['the command'] : [])];
  expect(leftBehind().length).toBeGreaterThan(1);
  return { server, controller, notices, result, leftBehind };
}

describe('a long run', () => {
  it.each([undefined, 'auto'] as const)('reports progress, and ends when cancelled (negotiation: %s)', async (mode) => {
    const { server, controller, notices, result, leftBehind } = await stuck(mode);
    await eventually(() => notices[0]?.message).toBe('Setting up base');
    expect((await server.call('flaky_runs_needed')).data.runs).toBe(59);
    controller.abort();
    expect(await result).toBeInstanceOf(Error);
    await eventually(leftBehind).toEqual([]);
    expect((await server.call('flaky_runs_needed')).data.runs).toBe(59);
  });

  it('makes a second measurement wait its turn', async () => {
    const { server, controller } = await stuck();
    const [marker, messages] = [join(tempDir(), 'ran'), [] as unknown[]];
    const input = { command: `touch '${marker}'; echo 1`, metric: 'output', runs: 5, warmup: 0 };
    const second = server.call('verify_perf', input, { onprogress: ({ message }) => void messages.push(message) });
    await eventually(() => messages).toEqual(['Waiting for an earlier measurement']);
    expect(existsSync(marker)).toBe(false);
    controller.abort();
    expect([(await second).data.verifier, existsSync(marker)]).toEqual(['perf', true]);
  });

  it.each([
    ['the client leaves', (server: Server) => server.close()],
    ['the server is told to stop', (server: Server) => process.kill(server.pid, 'SIGTERM')],
  ])('leaves no process or checkout when %s', async (_, end) => {
    const { server, leftBehind } = await stuck();
    await end(server);
    await eventually(() => isRunning(server.pid)).toBe(false);
    expect(leftBehind()).toEqual([]);
  });
});

it('sends progress that always rises, thins a flood and fills a silence', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const sent: Notice[] = [];
  const { report, stop } = progressReporter((notice) => sent.push(notice));
  for (let done = 1; done <= 1000; done++) {
    report({ message: 'Running', done, total: 1000 });
    vi.advanceTimersByTime(1);
  }
  report({ message: 'Next commit', done: 1, total: 10 });
  vi.advanceTimersByTime(20_000);
  stop();
  vi.advanceTimersByTime(60_000);
  expect(sent.map(({ progress }) => progress)).toEqual([1, 201, 401, 601, 801, 801.0001, 801.0002, 801.0003]);
  expect([sent[0]?.total, sent.at(-1)?.total]).toEqual([1000, undefined]);
});

describe('starting', () => {
  it("works as this repository's .mcp.json says", async () => {
    const { mcpServers } = JSON.parse(readFileSync(join(ROOT, '.mcp.json'), 'utf8'));
    const server = await connect({ ...mcpServers.permit, cwd: ROOT });
    onTestFinished(server.close);
    expect(server.client.getInstructions()).toContain('check_claims');
  });

  it('names a directory that is not there', async () => {
    expect(await permit(['mcp', '--repo', 'nowhere'])).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('nowhere'),
    });
  });

  it('is no part of the one-file bundles, nor of what the command loads at its start', () => {
    const holdsSdk = (file: string) => readFileSync(join(ROOT, 'dist', file), 'utf8').includes('tools/list');
    const atStart = new Set(['cli.js']);
    for (const file of atStart)
      for (const [, chunk] of readFileSync(join(ROOT, 'dist', file), 'utf8').matchAll(/(?:from|import)"\.\/(.+?)"/g))
        atStart.add(chunk!);
    const chunks = readdirSync(join(ROOT, 'dist')).filter((file) => file.endsWith('.js'));
    expect([atStart.size > 1, chunks.some(holdsSdk)]).toEqual([true, true]);
    expect([...atStart, 'bundle/permit.mjs', 'bundle/steps.mjs'].filter(holdsSdk)).toEqual([]);

    const { status, stderr } = spawnSync(process.execPath, [join(ROOT, 'dist/bundle/permit.mjs'), 'mcp'], {
      encoding: 'utf8',
    });
    expect([status, stderr]).toEqual([5, expect.stringContaining('needs the whole permit-gate package')]);
  });
});
