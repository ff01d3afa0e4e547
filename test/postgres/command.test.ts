import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { CLI, lastVerdict, permit } from '../kit/cli.ts';
import { type Files, makeRepo, tempDir } from '../kit/repo.ts';
import { isRunning } from '../verifiers/flaky/scene.ts';
import { freePort, startPostgres } from './server.ts';

const MIGRATE = `set -e
sql() { psql -XAtq -v ON_ERROR_STOP=1 "$@"; }
done=$(sql -c 'create table if not exists applied (file text)' -c 'select file from applied')
for file in migrations/*.sql; do
  echo "$done" | grep -qx "$file" || sql -1 -f "$file" -c "insert into applied values ('$file')"
done
[ ! -f then.sh ] || . ./then.sh
`;
const repo = makeRepo({ 'migrate.sh': MIGRATE, 'migrations/1.sql': 'create table users (id integer, name text);\n' });

let server: Awaited<ReturnType<typeof startPostgres>>;
beforeAll(async () => {
  server = await startPostgres();
});
afterEach(async () => {
  expect(await server.ask("select count(*) from pg_database where datname !~ '^(postgres|template.)$'")).toBe('0');
});
afterAll(() => server.stop());

function argumentsFor(files: Files, flags: string[]) {
  repo.git('switch', '--detach', repo.base);
  repo.commit(files);
  return ['verdict', 'migrations', '--repo', repo.dir, '--base', 'main', '--command', 'sh migrate.sh', ...flags];
}

async function judge(files: Files, flags: string[] = [], env = {}) {
  const { code, stdout, stderr } = await permit(argumentsFor(files, ['--database-url', server.url, ...flags]), { env });
  expect(stdout + stderr).not.toContain('user-secret');
  return { code, ...lastVerdict(stdout) };
}

/** A command that starts a child, writes down its id, and then does something. */
function withChild(then: string) {
  const file = join(tempDir(), 'pid');
  const files = { 'then.sh': `sleep 600 & echo $! > ${file}; ${then}` };
  return { files, hasStarted: () => existsSync(file), isLeft: () => isRunning(Number(readFileSync(file, 'utf8'))) };
}

it("passes a safe change, and keeps the caller's database from the set-up and the command", async () => {
  const callers = { DATABASE_URL: 'postgres://callers', PGHOST: 'callers', PGSERVICE: 'callers' };
  const check = '! env | grep -e callers -e user-secret && [ -n "$DATABASE_URL" ]';
  const sql = 'alter table users add age integer;\ncopy users (id) from stdin;\n1\n\\.\n';
  const files = { 'migrations/2.sql': sql, 'then.sh': `${check} && psql "$DATABASE_URL" -c 'select age from users'` };
  expect(await judge(files, ['--setup', check], callers)).toMatchObject({ code: 0, outcome: 'PASS', evidence: [] });
});

it('names the table, the statement and the safe way, and finds an edited migration', async () => {
  const files = {
    'migrations/1.sql': 'create table users ();\n',
    'migrations/2.sql': 'alter table users\n  drop name;\n',
  };
  const dropped = { kind: 'drop_column', table: 'users', statement: 'alter table users drop name', severity: 'error' };
  expect(await judge(files)).toMatchObject({
    code: 2,
    evidence: [
      { ...dropped, advice: expect.stringContaining('First deploy') },
      { kind: 'edited_migration', file: 'migrations/1.sql' },
    ],
  });
});

describe('is BROKEN, and leaves nothing behind, for a command that', () => {
  it.each([
    ['hangs', 'wait', /timed out after 3\.\d s on head/],
    ['hangs in a query', "psql -c 'select pg_sleep(600)'", /timed out after 3\.\d s on head/],
    ['dies', 'kill -9 $$', /(signal|137) on head/],
    ['never starts', 'no-such-tool', /127 on head/],
    ['makes another database', 'createdb other', /only the database that it is given/],
    ['loses its connection', "psql -c 'select pg_terminate_backend(pg_backend_pid())'", /stopped serving on head/],
  ])('%s', async (_, then, detail) => {
    const { files, isLeft } = withChild(then);
    expect(await judge(files, ['--timeout', '3'])).toMatchObject({ code: 5, detail: expect.stringMatching(detail) });
    expect(isLeft()).toBe(false);
  });

  it('uses another database', async () => {
    expect(await judge({}, ['--command', 'touch shop.sqlite3'])).toMatchObject({
      code: 5,
      detail: expect.stringContaining('Only PostgreSQL'),
    });
  });

  it('hangs in a query on the embedded database', async () => {
    const { files, isLeft } = withChild("psql -c 'do $$ begin loop end loop; end $$'");
    const { code, stdout } = await permit(argumentsFor(files, ['--timeout', '5']));
    expect([code, lastVerdict(stdout).detail, isLeft()]).toEqual([5, expect.stringMatching(/timed out.*head/), false]);
  });
});

describe('is BROKEN for a server that', () => {
  const brokenAt = async (url: string, detail: RegExp, files = {}) =>
    expect(await judge(files, ['--database-url', url, '--timeout', '3'])).toMatchObject({
      code: 5,
      detail: expect.stringMatching(detail),
    });

  it('never started', async () => brokenAt(`postgres://u:user-secret@127.0.0.1:${await freePort()}/x`, /ECONNREFUSED/));

  it('is no PostgreSQL', async () => brokenAt(`mysql://u:user-secret@127.0.0.1:${await freePort()}/x`, /names mysql/));

  it('hangs', async () => {
    const silent = createServer().listen(0, '127.0.0.1').unref();
    await once(silent, 'listening');
    await brokenAt(`postgres://u:user-secret@127.0.0.1:${(silent.address() as AddressInfo).port}/x`, /timeout/);
    silent.close();
  });

  it('dies, and says what to drop', async () => {
    const doomed = await startPostgres();
    const files = { 'then.sh': `kill -QUIT ${doomed.pid}; psql -c 'select pg_sleep(600)'` };
    await brokenAt(doomed.url, /stopped answering.*drop database if exists permit_scratch_/, files).finally(
      doomed.stop,
    );
  });
});

it('leaves nothing behind when it is interrupted', async () => {
  const { files, hasStarted, isLeft } = withChild('wait');
  const child = execFile(process.execPath, [CLI, ...argumentsFor(files, ['--database-url', server.url])]);
  await vi.waitFor(() => expect(hasStarted()).toBe(true), 30_000);
  child.kill('SIGINT');
  expect([(await once(child, 'exit'))[0], isLeft()]).toEqual([130, false]);
});
