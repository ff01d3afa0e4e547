import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

/** A `.wasm` file by its package path. A build replaces this module with one that holds the files, compressed. */
export function readWasm(file: string): Uint8Array {
  return readFileSync(createRequire(import.meta.url).resolve(file));
}
