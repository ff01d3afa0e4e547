import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { vi } from 'vitest';
import { ask } from '../../src/verifiers/migrations/database/connection.ts';

const DEBIAN = '/usr/lib/postgresql';
const NOBODY = 65534;

export async function freePort() {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), 'close');
  return port;
}

/** A cluster of its own, with a user who has a password, may create databases, and is no superuser. */
export async function startPostgres() {
  const bin = existsSync(DEBIAN) ? join(DEBIAN, readdirSync(DEBIAN).sort().at(-1)!, 'bin') : '';
  // PostgreSQL refuses to run as root, and nobody else can enter the tests' own temporary folder.
  const dir = mkdtempSync('/tmp/permit-postgres-');
  chmodSync(dir, 0o777);
  const asOwner = { cwd: dir, ...(process.getuid?.() === 0 && { uid: NOBODY, gid: NOBODY }) };
  writeFileSync(join(dir, 'password'), 'root-secret');
  const init = '-D data -U postgres -A scram-sha-256 --pwfile password -E UTF8 --no-locale --no-sync';
  execFileSync(join(bin, 'initdb'), init.split(' '), asOwner);
  const port = await freePort();
  const flags = ['-D', 'data', '-F', '-h', '127.0.0.1', '-p', String(port), '-k', '', '-c', 'jit=off'];
  const child = spawn(join(bin, 'postgres'), flags, { ...asOwner, stdio: 'ignore' });
  const exited = once(child, 'exit');
  const root = { url: `postgres://postgres:root-secret@127.0.0.1:${port}/postgres`, timeoutSeconds: 30 };
  await vi.waitFor(() => ask(root, 'select 1'), 30_000);
  await ask(root, "create user migrator createdb password 'user-secret'");
  return {
    url: `postgres://migrator:user-secret@127.0.0.1:${port}/postgres`,
    pid: child.pid!,
    ask: (sql: string) => ask(root, sql),
    async stop() {
      child.kill('SIGQUIT');
      await exited;
      rmSync(dir, { recursive: true, force: true });
    },
  };
}
