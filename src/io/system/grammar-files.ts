import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';

/** A `.wasm` file by its package path. A build replaces this module with one that holds the files, compressed. */
export function readWasm(file: string): Promise<Uint8Array> {
  return readFile(createRequire(import.meta.url).resolve(file));
}
