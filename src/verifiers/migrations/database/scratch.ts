import { randomBytes } from 'node:crypto';
import { hasCode, PermitError } from '../../../core/model/errors.ts';
import { ask, type Database } from './connection.ts';

const MAX_DROP_SECONDS = 30;

/** Creates a database on the user's server, and drops it however the work ends. The URL's own is only connected to. */
export async function withScratchDatabase<T>(
  { url, timeoutSeconds }: Pick<Database, 'url' | 'timeoutSeconds'>,
  work: (database: Database) => Promise<T>,
): Promise<T> {
  const name = `permit_scratch_${randomBytes(8).toString('hex')}`;
  const scratch = parseServerUrl(url);
  scratch.pathname = name;
  const server = { url, timeoutSeconds };
  // Dropping a database that is still in use came with this version.
  if (Number(await ask(server, 'show server_version_num')) < 130_000) {
    throw new PermitError('COMMAND_FAILED', 'The server is older than PostgreSQL 13. Name a newer one.');
  }
  await ask(server, `create database ${name}`);
  try {
    return await work({ url: scratch.href, name, embedded: false, timeoutSeconds });
  } finally {
    const drop = `drop database if exists ${name} with (force)`;
    await ask({ url, timeoutSeconds: Math.min(timeoutSeconds, MAX_DROP_SECONDS) }, drop).catch((cause: unknown) => {
      if (!hasCode(cause, 'NETWORK')) throw cause;
      const message = `PostgreSQL stopped answering, so our scratch database may remain. Once it is back, run: ${drop}`;
      throw new PermitError('NETWORK', message, { cause });
    });
  }
}

/** No message repeats the URL, which may hold a password. */
function parseServerUrl(url: string): URL {
  const scheme = /^(?:jdbc:)?([a-z][a-z0-9]*)[\w+]*:(?:\/|$|.*\.(?:db|sqlite3?)$)/i.exec(url)?.[1];
  if (scheme !== undefined && !/^postgres(ql)?$/i.test(scheme)) {
    throw new PermitError('UNREADABLE', `--database-url names ${scheme}, and only PostgreSQL can be measured.`);
  }
  if (/^postgres(ql)?:\/\//i.test(url) && URL.canParse(url)) return new URL(url);
  const form = 'postgres://USER:PASSWORD@HOST:PORT/DATABASE, with special characters percent-encoded';
  throw new PermitError('USAGE', `--database-url is no PostgreSQL URL. Write it as ${form}.`);
}
