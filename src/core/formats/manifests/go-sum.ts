import * as z from 'zod';
import { malformed } from '../reports/malformed.ts';
import { addChecksums } from './checksums.ts';
import { type Contents, emptyContents } from './contents.ts';

const Checksum = z.lazy(() => z.tuple([z.string(), z.string().startsWith('v'), z.string().regex(/^h\d+:.+=$/)]));

export function readGoSum(text: string): Contents {
  const contents = emptyContents();
  for (const [index, line] of text.split('\n').entries()) {
    if (line.trim() === '') continue;
    const fields = Checksum.safeParse(line.trim().split(/\s+/)).data;
    if (!fields) throw malformed(`The go.sum is malformed at line ${index + 1}`);
    const [version, file = 'module'] = fields[1].split('/');
    contents.dependencies.push({ name: fields[0], version });
    addChecksums(contents, { name: fields[0], version, file }, fields[2]);
  }
  return contents;
}
