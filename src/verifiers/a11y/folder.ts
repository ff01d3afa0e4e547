import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { RunContext } from '../../core/model/verdict.ts';
import type { Application } from '../running/application.ts';
import { throwIfCancelled } from '../running/shell.ts';

/** Serves a built folder for as long as `work` takes. */
export async function withServer<T>(
  name: string,
  files: RequestListener,
  { signal = new AbortController().signal }: RunContext,
  work: (application: Application) => Promise<T>,
): Promise<T> {
  const server = createServer(files).listen(0, '127.0.0.1');
  await once(server, 'listening');
  try {
    return await work({ name, origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, signal });
  } finally {
    server.close().closeAllConnections();
    throwIfCancelled(signal);
  }
}
