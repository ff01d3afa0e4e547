import { mkdtemp, readFile, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { decodeText } from '../../core/formats/text.ts';
import { messageOf, PermitError } from '../../core/model/errors.ts';

export const MAX_FILE_BYTES = 200 * 1024 * 1024;

/** Reads a file that the user named, refusing one past the limit before it is loaded. */
export async function readBytes(path: string, maxBytes = MAX_FILE_BYTES): Promise<Buffer> {
  const unreadable = (cause: NodeJS.ErrnoException): never => {
    const why = { ENOENT: 'there is no such file', EISDIR: 'it is a directory' }[cause.code ?? ''] ?? messageOf(cause);
    throw new PermitError('USAGE', `Cannot read ${path}: ${why}. Check the path.`, { cause });
  };
  const { size } = await stat(path).catch(unreadable);
  if (size > maxBytes) {
    throw new PermitError('TOO_LARGE', `${path} is over the limit of ${maxBytes / 1024 / 1024} MB. Split it.`);
  }
  return readFile(path).catch(unreadable);
}

export async function readText(path: string, maxBytes = MAX_FILE_BYTES): Promise<string> {
  return decodeText(await readBytes(path, maxBytes));
}

export async function withTempDir<T>(work: (dir: string) => Promise<T>): Promise<T> {
  const dir = await mkdtemp(join(tmpdir(), 'permit-'));
  try {
    return await work(dir);
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}
