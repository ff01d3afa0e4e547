import { expect, it } from 'vitest';
import { databaseEnvironment } from '../../../src/verifiers/migrations/environment.ts';
import { judgeFiles } from '../../../src/verifiers/migrations/judge/files.ts';
import { narrows } from '../../../src/verifiers/migrations/judge/narrowing.ts';
import { reachesBeyond, splitStatements } from '../../../src/verifiers/migrations/statements.ts';

it.each([
  ['a; b;; -- c; d', ['a', 'b']],
  [String.raw`a E'\';'; b '\'; c "x;"`, [String.raw`a E'\';'`, String.raw`b '\'`, 'c "x;"']],
  ['a $x$ ; $$ ; $x$; b$1$; c $1', ['a $x$ ; $$ ; $x$', 'b$1$', 'c $1']],
  ['create rule r do (a; b);\r\nc', ['create rule r do (a; b)', 'c']],
  ['begin; a /* ; /* ; */ ; */ b; end', ['begin', 'a b', 'end']],
  ["a 'never closed; b", ["a 'never closed; b"]],
])('splits %j', (sql, texts) => {
  expect(splitStatements(sql).map(({ text }) => text)).toEqual(texts);
});

it.each([
  ['create database other', true],
  ['DROP DATABASE ours', true],
  ['alter database other set x = 1', true],
  ['alter database ours rename to kept', true],
  ['alter system set fsync = off', true],
  ['ALTER DATABASE "ours" SET x = 1', false],
  ['create table databases (id integer)', false],
])('%s reaches beyond its database: %s', (sql, expected) => {
  expect(reachesBeyond(sql, 'ours')).toBe(expected);
});

it.each([
  ['text', 'character varying(255)'],
  ['character varying(20)[]', 'character varying(10)[]'],
  ['integer', 'smallint'],
  ['numeric', 'numeric(10,2)'],
  ['numeric(10,2)', 'numeric(9,1)'],
  ['numeric(10,0)', 'numeric(9,0)'],
  ['numeric', 'bigint'],
  ['double precision', 'real'],
  ['real', 'integer'],
  ['text', 'uuid'],
  ['text', 'integer'],
  ['timestamp with time zone', 'date'],
  ['timestamp without time zone', 'timestamp(3) without time zone'],
])('%s to %s narrows, and the way back does not', (wide, narrow) => {
  const [from, to] = [wide, narrow].map((name) => ({ name, labels: null }));
  expect([narrows(from!, to!), narrows(to!, from!)]).toEqual([true, false]);
});

it.each([
  ['text', 'public.citext'],
  ['json', 'jsonb'],
  ['timestamp(6) without time zone', 'timestamp with time zone'],
])('%s and %s are as wide as each other', (one, other) => {
  const [a, b] = [one, other].map((name) => ({ name, labels: null }));
  expect([narrows(a!, b!), narrows(b!, a!)]).toEqual([false, false]);
});

const edit = (path: string, more: object = {}): any => ({
  status: 'modified',
  path,
  oldPath: path,
  before: 'create table a ();',
  after: 'create table b ();',
  added: [{ line: 1, text: 'create table b ();' }],
  removed: [],
  ...more,
});
const unchanged = { after: 'create table a ();', added: [] };

it.each([
  ['edited_migration', edit('shop/migrations/0001_initial.py')],
  ['edited_migration', edit('prisma/migrations/20240101_init/migration.sql')],
  ['edited_migration', edit('migrations/versions/ae1027a6acf_add.py')],
  ['edited_migration', edit('db/migrations/V2__add.sql')],
  ['edited_migration', edit('sql/001.sql')],
  ['changed_history', edit('migrations/001.down.sql')],
  ['changed_history', edit('migrations/001.sql', { status: 'deleted' })],
  ['changed_history', edit('migrations/001.sql', { status: 'renamed', path: 'migrations/002.sql', ...unchanged })],
  [undefined, edit('migrations/001.sql', unchanged)],
  [undefined, edit('migrations/002.sql', { status: 'added' })],
  [undefined, edit('migrations/meta/0001_snapshot.json')],
  [undefined, edit('migrations/env.py')],
  [undefined, edit('migrations/R__views.sql')],
  [undefined, edit('db/structure.sql')],
  [undefined, edit('sql/002.sql', { before: 'create table never_run ();' })],
])('finds %s in change %#', (kind, change) => {
  const known = { inCategory: (path: string) => path.includes('migrations/'), ranOnce: new Set(['create table a ()']) };
  expect(judgeFiles([change], known).map((finding) => finding.kind)).toEqual(kind ? [kind] : []);
});

it("takes away each of the caller's ways to a database", () => {
  const callers = {
    PGSERVICE: 'live',
    PGHOSTADDR: 'live',
    DB_HOST: 'live',
    DIRECT_URL: 'postgresql://live/shop',
    GOOSE_DBSTRING: 'host=live dbname=shop',
    ConnectionStrings__Shop: 'Host=live',
    SHOP_DB_HOST: 'live',
    RDS_HOSTNAME: 'live',
    ACCELERATE: 'prisma+postgres://live/',
  };
  const ours = { ...callers, DATABASE_URL: 'live', PGHOST: 'live', HOME: '/home' };
  const env = { ...ours, ...databaseEnvironment(ours, new URL('postgresql://u:p@127.0.0.1:7/scratch')) };
  expect(JSON.stringify(env)).not.toContain('live');
  expect(env).toMatchObject({ HOME: '/home', PGHOST: '127.0.0.1', PGPORT: '7', PGDATABASE: 'scratch' });
});
