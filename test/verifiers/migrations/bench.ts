import { once } from 'node:events';
import pg from 'pg';
import { expect, it } from 'vitest';
import { ask, type Database } from '../../../src/verifiers/migrations/database/connection.ts';
import { judgeMigrations } from '../../../src/verifiers/migrations/judge/judge.ts';
import { measureMigrations } from '../../../src/verifiers/migrations/measure.ts';
import { withRelay } from '../../../src/verifiers/migrations/relay/relay.ts';
import { migrationsResult } from '../../../src/verifiers/migrations/result.ts';
import { splitStatements } from '../../../src/verifiers/migrations/statements.ts';
import { BASE_SCHEMA, CASES } from './cases.ts';

type Send = (client: pg.Client, migration: string) => Promise<unknown>;

function eachStatement(queryMode?: 'extended'): Send {
  return async (client, migration) => {
    const statements = splitStatements(migration).map(({ source }) => source);
    const all = statements.length > 1 ? ['begin', ...statements, 'commit'] : statements;
    for (const text of all) await client.query({ text, queryMode } as pg.QueryConfig);
  };
}

/** The ways in which migration tools talk to a database. */
export const STYLES = {
  'a file at a time': ((client, migration) => client.query(migration)) as Send,
  'a statement at a time': eachStatement(),
  'prepared statements': eachStatement('extended'),
};

/** What a migrate command does with its connection. Throwing is exit code 1. */
export type Command = (client: pg.Client) => Promise<unknown>;

/** A small migration tool. Like some real ones, it reads its own table under a lock. */
export function tool(migrations: string[], send = STYLES['a file at a time']): Command {
  return async (client) => {
    await client.query('create table if not exists applied (n integer); begin; lock table applied');
    const done = (await client.query('select * from applied')).rows.length;
    await client.query('commit');
    for (const [n, migration] of [...migrations.entries()].slice(done)) {
      await send(client, migration);
      await client.query('insert into applied values ($1)', [n]);
    }
  };
}

/** Measures two commands that run in this process, on a database that is emptied first. */
export async function verdictOf(database: Database, base: Command, head: Command, changes: any[] = []) {
  await ask(database, 'do $$ begin drop schema if exists public, old cascade; create schema public; end $$');
  const measurement = await withRelay(database, (relay) => {
    const side = (name: string, command: Command): any => {
      let said: string[] = [];
      const run = async () => {
        const client = new pg.Client(relay.url.href).on('error', () => {});
        await client.connect();
        said = await command(client).then(
          () => [],
          (error) => [String(error)],
        );
        await client.end();
        return { exitCode: said.length, timedOut: false, milliseconds: 0 };
      };
      return { name, run, lastLines: () => said };
    };
    const sides = { base: side('base', base), head: side('head', head) };
    return measureMigrations({ command: 'migrate', database, relay, sides, touchesMigrations: changes.length > 0 });
  });
  const judgement = judgeMigrations(measurement, changes, (path) => path.startsWith('migrations/'));
  return migrationsResult(judgement, 'PostgreSQL', { base: 'base', head: 'head' }).verdict;
}

/** Holds a database open for a file of tests. */
export function hold(open: (work: (database: Database) => Promise<void>) => Promise<void>) {
  return new Promise<{ database: Database; close: () => Promise<void> }>((resolve, reject) => {
    const closing = new AbortController();
    const close = () => {
      closing.abort();
      return closed;
    };
    const closed = open(async (database) => {
      resolve({ database, close });
      await once(closing.signal, 'abort');
    });
    closed.catch(reject);
  });
}

/** Each case in one style, taking turns. MIGRATION_STYLES=all runs each in all three. */
export function testCases(database: () => Database) {
  const styles = Object.entries(STYLES);
  const runs = CASES.flatMap((each, index) =>
    styles
      .filter((_, turn) => process.env.MIGRATION_STYLES === 'all' || turn === index % styles.length)
      .map(([style, send]) => ({ ...each, style, send })),
  );
  it.each(runs)('$outcome: $name, $style', async ({ migrations, send, outcome, findings, blamed }) => {
    const verdict = await verdictOf(database(), tool([BASE_SCHEMA]), tool([BASE_SCHEMA, ...migrations], send));
    expect(verdict.evidence.map(({ kind, table }) => `${kind} ${table}`)).toEqual(findings);
    expect([verdict.outcome, verdict.vacuous]).toEqual([outcome, undefined]);
    if (outcome !== 'PASS') expect(verdict.evidence[0]?.statement).toContain(blamed ?? migrations.at(-1));
  });
}
