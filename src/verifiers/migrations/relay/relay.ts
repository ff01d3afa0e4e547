import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { messageOf } from '../../../core/model/errors.ts';
import { probesFor } from '../database/catalog.ts';
import { clientFor, type Database } from '../database/connection.ts';
import type { Recording, Table } from '../observations.ts';
import { type Observer, RelayedSession } from './session.ts';
import { Hangup, message, stringsOf, Wire } from './wire.ts';

const PROTOCOL_3 = 3 << 16;
/** The requests for TLS and for GSSAPI encryption. */
const ASKS_TO_ENCRYPT = [80877103, 80877104];

/** Stands between the migrate command and the database. The command gets its address and password, never the server's. */
export interface Relay {
  url: URL;
  /** What the database is sent during `work`. With `watched`, also what each statement does to those tables. */
  record<T>(work: () => Promise<T>, watched?: readonly Table[]): Promise<[T, Recording]>;
}

export async function withRelay<T>(database: Database, work: (relay: Relay) => Promise<T>): Promise<T> {
  const password = randomBytes(16).toString('hex');
  const sockets = new Set<Socket>();
  let observer: Observer | undefined;
  const listener = createServer({ noDelay: true }, (socket) => {
    if (!observer) return void socket.destroy();
    sockets.add(socket.on('close', () => sockets.delete(socket)));
    void serve(socket, password, observer);
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const { port } = listener.address() as AddressInfo;
  const user = new URL(database.url).username || 'postgres';
  try {
    return await work({
      url: new URL(`postgresql://${user}:${password}@127.0.0.1:${port}/${database.name}`),
      async record(run, watched) {
        const recording: Recording = { connections: 0, statements: new Set(), steps: [], refusals: [] };
        observer = {
          database,
          recording,
          probes: watched && probesFor(watched.map(({ oid }) => oid)),
          open: new Set(),
        };
        try {
          return [await run(), recording];
        } finally {
          observer = undefined;
          for (const socket of sockets) socket.destroy();
        }
      },
    });
  } finally {
    listener.close();
  }
}

async function serve(socket: Socket, password: string, observer: Observer): Promise<void> {
  const { database, recording, open } = observer;
  const client = new Wire(socket);
  try {
    const settings = await admit(socket, client, password);
    if (!settings) return;
    recording.connections++;
    const isOnly = open.add(socket).size === 1;
    const upstream = await clientFor(database);
    const status = new Map<string, string>();
    upstream.connection.on('parameterStatus', ({ parameterName, parameterValue }) => {
      status.set(parameterName, parameterValue);
    });
    if (socket.destroyed) return;
    socket.on('close', () => upstream.connection.stream.destroy());
    await upstream.connect();
    // PGlite's one session still has what the last connection left in it.
    if (database.embedded && isOnly) await upstream.query('discard all');
    for (const setting of settings) await upstream.query('select set_config($1, $2, false)', setting);
    // From here on the connection is ours: pg has done the TLS and the password.
    const server = new Wire(upstream.connection.stream.removeAllListeners('data').pause());
    const statuses = [...status].map((pair) => message('S', ...pair));
    client.write(message('R', 0), ...statuses, message('K', 0, 0), message('Z', Buffer.from('I')));
    await new RelayedSession(client, server, observer).run();
  } catch (error) {
    const hasClientLeft = socket.destroyed || (error instanceof Hangup && error.wire === client);
    if (!hasClientLeft) recording.lost ??= messageOf(error);
  } finally {
    open.delete(socket);
    socket.destroySoon();
  }
}

/** The settings that the client asks for. Undefined if it gives the wrong password, or only came to cancel a query. */
async function admit(socket: Socket, client: Wire, password: string): Promise<[string, string][] | undefined> {
  let startup = await client.readUntyped();
  for (
    ;
    startup.length === 4 && ASKS_TO_ENCRYPT.includes(startup.readInt32BE());
    startup = await client.readUntyped()
  ) {
    socket.write('N');
  }
  if (startup.length < 4 || startup.readInt16BE() !== 3) return undefined;
  const pairs = [...startup.toString('utf8', 4).matchAll(/([^\0]+)\0([^\0]*)\0/g)].map(pairOf);
  const extensions = pairs.map(([name]) => name).filter((name) => name.startsWith('_pq_.'));
  if (startup.readInt32BE() !== PROTOCOL_3 || extensions.length > 0) {
    client.write(message('v', PROTOCOL_3, extensions.length, ...extensions));
  }
  client.write(message('R', 3));
  if (stringsOf((await client.read()).body)[0] !== password) {
    client.write(message('E', 'SFATAL', 'C28P01', 'Mwrong password: use the one in DATABASE_URL or PGPASSWORD', ''));
    return undefined;
  }
  const asked = pairs.flatMap(([name, value]): [string, string][] => {
    if (name === 'options') return [...value.matchAll(/(?:-c ?|--)([\w.]+)=(\S+)/g)].map(pairOf);
    // libpq may ask for the encoding `auto`, and we read every message as UTF-8.
    return /^(user|database|replication|client_encoding|_pq_\..*)$/.test(name) ? [] : [[name, value]];
  });
  // Whether a change to timestamptz rewrites the table depends on the zone, which must not be this machine's.
  return [['TimeZone', 'UTC'], ...asked];
}

function pairOf([, name = '', value = '']: RegExpMatchArray): [string, string] {
  return [name, value];
}
