import { buffer } from 'node:stream/consumers';
import { decodeText } from '../../core/formats/text.ts';
import { readText } from '../system/files.ts';

/** A file's text, or standard input for `-`. */
export async function readInput(path: string): Promise<string> {
  return path === '-' ? decodeText(await buffer(process.stdin)) : readText(path);
}
