import * as z from 'zod';
import { shaped } from '../reports/malformed.ts';
import { addChecksums } from './checksums.ts';
import { type Contents, emptyContents } from './contents.ts';
import { sourceOf } from './source.ts';
import { parseToml } from './syntax.ts';

const Lock = z.lazy(() =>
  z.object({
    package: z.array(
      z.object({
        name: z.string(),
        version: z.string(),
        source: z.string().optional(),
        checksum: z.string().optional(),
      }),
    ),
    metadata: z.record(z.string(), z.unknown()).default({}),
  }),
);

export function readCargoLock(text: string): Contents {
  const contents = emptyContents();
  const lock = shaped(Lock, parseToml(text), 'Cargo.lock');
  for (const { name, version, source, checksum } of lock.package) {
    // The first format kept its checksums in a table of their own.
    const digest = checksum ?? lock.metadata[`checksum ${name} ${version} (${source})`];
    if (typeof digest === 'string' && digest !== '<none>')
      addChecksums(contents, { name, version, file: 'package' }, `sha256:${digest}`);
    if (source) contents.dependencies.push({ name, version, source: sourceOf(source) });
    else contents.local.push(name);
  }
  return contents;
}
