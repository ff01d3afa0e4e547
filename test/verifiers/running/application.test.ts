import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { withRange } from '../../../src/io/git/range.ts';
import { type Application, withApplication, withApplicationSides } from '../../../src/verifiers/running/application.ts';
import { exchange } from '../../../src/verifiers/running/exchange.ts';
import { withWorkspace } from '../../../src/verifiers/running/workspace.ts';
import { makeRepo, tempDir } from '../../kit/repo.ts';

/** Notes its own id and those of two children, one of which leaves its process group. */
const SERVER = `
const [, , mode, pids] = process.argv;
const child = (detached) => require('node:child_process').spawn('sleep', ['100'], { detached, stdio: 'ignore' }).pid;
const mayLeave = process.platform === 'linux';
require('node:fs').writeFileSync(pids, [process.pid, child(false), child(mayLeave)].join(' '));
let asked = 0;
const server = require('node:http').createServer((request, response) => {
  if (mode === 'hangs') return;
  if (mode === 'dies' && request.url === '/work') throw new Error('out of stock');
  response.writeHead(mode === 'warms up' && asked++ < 3 ? 503 : 200).end();
});
if (mode === 'never listens') setInterval(() => {}, 1000);
else server.listen(process.env.PORT, process.env.HOST);
`;
const repo = makeRepo({ 'server.cjs': SERVER });
const ask = ({ origin, signal }: Application) => exchange(origin, { method: 'GET', path: '/work' }, signal);

function started(start: string, { work = ask, seconds = 30, signal = undefined as AbortSignal | undefined } = {}) {
  const preparation = { timeoutSeconds: 1, setupTimeoutSeconds: 1 };
  return withRange({ repo: repo.dir }, (range) =>
    withWorkspace({ repo: range.repo, name: 'head', commit: range.head }, preparation, {}, (workspace) =>
      withApplication(workspace, { start, startTimeoutSeconds: seconds }, { signal }, work),
    ),
  );
}

function server(mode: string) {
  const file = join(tempDir(), 'pids');
  const isAlive = (pid: string) => {
    try {
      return process.kill(Number(pid), 0) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
    } catch {
      return false;
    }
  };
  const alive = () => (existsSync(file) ? readFileSync(file, 'utf8').split(' ').filter(isAlive) : []);
  return { start: `node server.cjs '${mode}' '${file}'`, alive };
}

it.concurrent('waits until the application is ready, and stops it with its children', async ({ expect }) => {
  const { start, alive } = server('warms up');
  const work = (application: Application) => {
    expect(alive()).toHaveLength(process.platform === 'linux' ? 3 : 0);
    return ask(application);
  };
  expect(await started(start, { work })).toMatchObject({ status: 200 });
  await expect.poll(alive).toEqual([]);
});

it.concurrent.for([
  ['never listens', 2, 'gave no answer on $PORT within 2 s on head'],
  ['hangs', 2, 'gave no answer on $PORT within 2 s on head'],
  ['dies', 30, 'exited with 1 on head (Error: out of stock)'],
] as const)('names an application that %s, and leaves nothing', async ([mode, seconds, message], { expect }) => {
  const { start, alive } = server(mode);
  await expect(started(start, { seconds })).rejects.toThrow(message);
  await expect.poll(alive).toEqual([]);
});

it.each([
  ['no-such-program', /exited with 127 on head .*--setup/],
  ['sleep 100 &', /has to stay in the foreground/],
])('does not wait out the limit for `%s`', (start, message) =>
  expect(started(start, { seconds: 3600 })).rejects.toThrow(message),
);

it('stops the application when the caller cancels', async () => {
  const { start, alive } = server('serves');
  const controller = new AbortController();
  const work = (application: Application) => {
    controller.abort();
    return ask(application);
  };
  await expect(started(start, { work, signal: controller.signal })).rejects.toMatchObject({ code: 'CANCELLED' });
  await expect.poll(alive).toEqual([]);
});

afterEach(() => vi.unstubAllEnvs());

it("gives the application none of the caller's databases but the one that its command names", async () => {
  vi.stubEnv('DATABASE_URL', 'postgres://live/shop');
  vi.stubEnv('TEST_DATABASE_URL', 'postgres://spare/shop');
  const plan = { start: 'URL=$TEST_DATABASE_URL serve', timeoutSeconds: 30, setupTimeoutSeconds: 30 };
  const seen = await withRange({ repo: repo.dir }, (range) =>
    withApplicationSides(range, plan, {}, async ({ head }) => {
      await head.run('env');
      return ['live', 'spare'].map((host) => head.stdout().includes(`//${host}/`));
    }),
  );
  expect(seen).toEqual([false, true]);
});

it('quotes the last words of an application without its secrets', async () => {
  vi.stubEnv('SHOP_API_KEY', 'open-sesame');
  vi.stubEnv('SHOP_REGION', 'north-west');
  await expect(started('echo "Error: $SHOP_API_KEY in $SHOP_REGION at amqp://me:pw@queue"; exit 1')).rejects.toThrow(
    '(Error: [hidden] in north-west at amqp://me:[hidden]@queue)',
  );
});
