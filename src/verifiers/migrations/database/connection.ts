import type pg from 'pg';
import { messageOf, PermitError } from '../../../core/model/errors.ts';
import { importOnDemand } from '../../running/on-demand.ts';
import { MIGRATIONS_PACKAGES } from '../packages.ts';

/** An empty database that is ours until the verdict is in. */
export interface Database {
  url: string;
  name: string;
  /** PGlite has one session, which all its connections share. */
  embedded: boolean;
  /** How long to wait for an answer. */
  timeoutSeconds: number;
}

type Server = Pick<Database, 'url' | 'timeoutSeconds'>;

const MAX_CONNECT_SECONDS = 30;

/** Not yet connected, so that the caller can listen to how the server greets it. */
export async function clientFor({ url, timeoutSeconds }: Server): Promise<pg.Client> {
  const { Client } = await importOnDemand<typeof pg>('pg', MIGRATIONS_PACKAGES);
  const client = new Client({
    connectionString: url,
    connectionTimeoutMillis: Math.min(timeoutSeconds, MAX_CONNECT_SECONDS) * 1000,
    query_timeout: timeoutSeconds * 1000,
  });
  // The query that is waiting fails too, and says why.
  return client.on('error', () => {});
}

/** Runs one statement on a connection of its own, and gives its first value. */
export async function ask<Value>(server: Server, sql: string): Promise<Value> {
  const client = await clientFor(server);
  try {
    await client.connect();
    return (await client.query({ text: sql, rowMode: 'array' })).rows[0]?.[0] as Value;
  } catch (cause) {
    const why = messageOf(cause) || (cause as NodeJS.ErrnoException).code;
    const next = 'Check that it is up, and that --database-url names a user who may create databases.';
    throw new PermitError('NETWORK', `PostgreSQL at ${client.host}:${client.port} failed (${why}). ${next}`, { cause });
  } finally {
    // `end` waits for the server, which may be the one that hangs.
    void client.end();
    client.connection.stream.destroy();
  }
}
