import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { messageOf, PermitError } from '../../../core/model/errors.ts';
import { howToInstall, importOnDemand } from '../../running/on-demand.ts';
import { throwIfCancelled } from '../../running/shell.ts';
import { MIGRATIONS_PACKAGES } from '../packages.ts';
import type { Database } from './connection.ts';

const MAX_START_SECONDS = 120;

const CONTRIB = `btree_gin btree_gist citext cube earthdistance fuzzystrmatch hstore intarray ltree moddatetime
  pg_stat_statements pg_trgm pgcrypto tablefunc unaccent uuid_ossp`.split(/\s+/);

const EXTENSIONS = ['@electric-sql/pglite-pgvector', ...CONTRIB.map((name) => `@electric-sql/pglite/contrib/${name}`)];

/** Text, because a one-file bundle has no second file to give a worker. Optimising the WebAssembly costs more than it saves. */
const SERVER = `(async () => {
  const { parentPort, workerData } = await import('node:worker_threads');
  (await import('node:v8')).setFlagsFromString('--liftoff-only');
  const load = (await import('node:module')).createRequire(workerData.from);
  const extensions = Object.assign({}, ...workerData.extensions.map((name) => load(name)));
  const db = await load('@electric-sql/pglite').PGlite.create({ extensions });
  const { PGLiteSocketServer } = load('@electric-sql/pglite-socket');
  const server = new PGLiteSocketServer({ db, host: '127.0.0.1', port: 0, maxConnections: 100 });
  await server.start();
  parentPort.postMessage(server.getServerConn());
})()`;

/** PGlite, in memory and in a thread: a query that never ends cannot block us, and nothing can outlive this process. */
export async function withEmbeddedDatabase<T>(
  { timeoutSeconds, signal }: { timeoutSeconds: number; signal?: AbortSignal },
  work: (database: Database) => Promise<T>,
): Promise<T> {
  await importOnDemand('pg', MIGRATIONS_PACKAGES);
  const workerData = { from: import.meta.url, extensions: EXTENSIONS };
  const worker = new Worker(SERVER, { eval: true, workerData, execArgv: [], stdout: true, stderr: true });
  // A crash closes its connections, which is how we learn of it.
  worker.on('error', () => {});
  for (const output of [worker.stdout, worker.stderr]) output.resume();
  try {
    const limit = AbortSignal.timeout(MAX_START_SECONDS * 1000);
    const [address] = await once(worker, 'message', {
      signal: AbortSignal.any(signal ? [signal, limit] : [limit]),
    }).catch((cause: unknown) => {
      throwIfCancelled(signal);
      const why = limit.aborted ? `it took over ${MAX_START_SECONDS} s` : messageOf(cause).split('\n')[0];
      const message = `The embedded PostgreSQL did not start (${why}). ${howToInstall(MIGRATIONS_PACKAGES)}`;
      throw new PermitError('NOT_FOUND', message, { cause });
    });
    const url = `postgres://postgres:postgres@${address}/postgres?sslmode=disable`;
    return await work({ url, name: 'postgres', embedded: true, timeoutSeconds });
  } finally {
    await worker.terminate();
  }
}
