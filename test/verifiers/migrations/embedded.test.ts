import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { withEmbeddedDatabase } from '../../../src/verifiers/migrations/database/embedded.ts';
import { type Command, hold, testCases, tool, verdictOf } from './bench.ts';

let held: Awaited<ReturnType<typeof hold>>;
beforeAll(async () => {
  held = await hold((work) => withEmbeddedDatabase({ timeoutSeconds: 60 }, work));
});
afterAll(() => held.close());

describe('the cases', () => testCases(() => held.database));

const TABLE = 'create table users (id integer)';
const NEW_FILE = [{ status: 'added', path: 'migrations/2.sql' }];
const afterBase = (head: Command, changes: object[] = []) => verdictOf(held.database, tool([TABLE]), head, changes);
const throwing = (text: string) => () => Promise.reject(new Error(text));

it.each([
  ['role', 'UNSURE', ['dropped_default']],
  ['note', 'PASS', []],
])('takes dropping the default of %s for %s', async (column, outcome, kinds) => {
  const table = "create table users (role text not null default 'user', note text default '')";
  const verdict = await verdictOf(
    held.database,
    tool([table]),
    tool([table, `alter table users alter ${column} drop default`]),
  );
  expect([verdict.outcome, verdict.evidence.map(({ kind }) => kind)]).toEqual([outcome, kinds]);
});

describe('what is no fault of the change', () => {
  it.each([
    ['create extension postgis', /extension "postgis" is not available.*--database-url/],
    ['grant select on users to app', /role "app" does not exist/],
    ['copy users from stdin', /PGlite cannot copy/],
    ['drop database shop', /only the database that it is given/],
  ])('is BROKEN: %s', async (sql, message) => {
    await expect(afterBase(tool([TABLE, sql]))).rejects.toThrow(message);
  });

  it('has the usual extensions', async () => {
    const sql = 'create extension citext; create extension "uuid-ossp"; create extension vector';
    expect((await afterBase(tool([TABLE, sql]))).outcome).toBe('PASS');
  });

  it.each([
    [TABLE, /second run.*must skip/],
    [`drop table if exists users; ${TABLE}`, /drops tables each time/],
  ])('is BROKEN for a command that keeps no record: %s', async (sql, message) => {
    const command: Command = (client) => client.query(sql);
    await expect(verdictOf(held.database, command, command)).rejects.toThrow(message);
  });
});

describe('a tool that fails with no error from the database', () => {
  it('is FAIL when it repeats for a change to the migrations', async () => {
    const { outcome, detail } = await afterBase(throwing('Conflicting migrations'), NEW_FILE);
    expect([outcome, detail]).toEqual(['FAIL', expect.stringContaining('Conflicting migrations')]);
  });

  it('is BROKEN when no migration changed, a module or a service is missing, or it does not repeat', async () => {
    await expect(afterBase(throwing('Bad settings'))).rejects.toThrow('exited with 1 on head');
    await expect(afterBase(throwing("Cannot find module 'x'"), NEW_FILE)).rejects.toThrow('Cannot find module');
    await expect(afterBase(throwing('Redis: Connection refused'), NEW_FILE)).rejects.toThrow('Redis');
    const runs = [throwing('Blip'), tool([TABLE])];
    await expect(afterBase((client) => runs.shift()!(client), NEW_FILE)).rejects.toThrow('Blip');
  });
});

describe('a command that succeeds', () => {
  it('shows nothing when there was nothing to apply, and needs a look if there should have been', async () => {
    expect(await afterBase(tool([TABLE]))).toMatchObject({ outcome: 'PASS', vacuous: true });
    expect(await afterBase(tool([TABLE]), NEW_FILE)).toMatchObject({
      outcome: 'UNSURE',
      evidence: [{ kind: 'not_run' }],
    });
  });

  it('needs a look when it went on after an error', async () => {
    const verdict = await afterBase((client) => client.query('alter table users drop nothing').catch(() => {}));
    expect(verdict).toMatchObject({ outcome: 'UNSURE', evidence: [{ kind: 'ignored_error', table: 'users' }] });
  });

  it('is not blamed for a drop that it rolled back', async () => {
    const sql = 'begin; drop table users; rollback; alter table users add name text';
    expect((await afterBase(tool([TABLE, sql]))).outcome).toBe('PASS');
  });

  it('gets its own results, and none of a probe', async () => {
    let results: unknown;
    await afterBase(async (client) => {
      const several: any = await client.query(
        "select 1 as n; insert into users values (2) returning id; select 'é;' as s",
      );
      results = [...several, await client.query('select $1::int as p', [3])].map(({ rows }) => rows);
    });
    expect(results).toEqual([[{ n: 1 }], [{ id: 2 }], [{ s: 'é;' }], [{ p: 3 }]]);
  });
});

it('quotes a statement without a secret that it took from the environment', async () => {
  vi.stubEnv('READER_PASSWORD', 'open-sesame');
  onTestFinished(() => void vi.unstubAllEnvs());
  const { evidence } = await afterBase(tool([TABLE, "insert into logins values ('reader', 'open-sesame')"]));
  expect(evidence).toMatchObject([{ statement: "insert into logins values ('reader', '[hidden]')" }]);
  await expect(afterBase(tool([TABLE, "alter role reader password 'open-sesame'"]))).rejects.toThrow("'[hidden]'");
});
