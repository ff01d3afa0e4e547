import { closeSync, openSync, readSync } from 'node:fs';
import { mkdtemp, readFile, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { decodePieces, decodeText } from '../../core/formats/text.ts';
import { messageOf, PermitError } from '../../core/model/errors.ts';

export const MAX_FILE_BYTES = 200 * 1024 * 1024;

/** Small enough for the collector to free cheaply. */
const PIECE_BYTES = 32 * 1024;
const MAX_BYTES_READ_WHOLE = 1024 * 1024;

function unreadable(path: string, cause: NodeJS.ErrnoException): never {
  const why = { ENOENT: 'there is no such file', EISDIR: 'it is a directory' }[cause.code ?? ''] ?? messageOf(cause);
  throw new PermitError('USAGE', `Cannot read ${path}: ${why}. Check the path.`, { cause });
}

async function sizeWithin(path: string, maxBytes: number): Promise<number> {
  const { size } = await stat(path).catch((cause) => unreadable(path, cause));
  if (size <= maxBytes) return size;
  throw new PermitError('TOO_LARGE', `${path} is over the limit of ${maxBytes / 1024 / 1024} MB. Split it.`);
}

/** Reads a file that the user named, refusing one past the limit before it is loaded. */
export async function readBytes(path: string, maxBytes = MAX_FILE_BYTES): Promise<Buffer> {
  await sizeWithin(path, maxBytes);
  return readFile(path).catch((cause) => unreadable(path, cause));
}

/** Of a long file, `text` is the start, and the rest is read as it is asked for. */
export async function readLongText(path: string): Promise<{ text: string; rest?: Iterable<string> }> {
  if ((await sizeWithin(path, MAX_FILE_BYTES)) <= MAX_BYTES_READ_WHOLE) return { text: await readText(path) };
  const rest = decodePieces(piecesOf(path));
  return { text: rest.next().value, rest };
}

/** The file is open only during each read, so a reader may stop anywhere. */
function* piecesOf(path: string): Generator<Uint8Array> {
  for (let position = 0; ; ) {
    const bytes = Buffer.allocUnsafe(PIECE_BYTES);
    const length = readAt(path, bytes, position);
    if (length === 0) return;
    position += length;
    yield bytes.subarray(0, length);
  }
}

function readAt(path: string, bytes: Buffer, position: number): number {
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    return readSync(file, bytes, { position });
  } catch (cause) {
    return unreadable(path, cause as NodeJS.ErrnoException);
  } finally {
    if (file !== undefined) closeSync(file);
  }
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
