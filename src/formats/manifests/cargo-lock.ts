import * as z from 'zod';
import { shaped } from '../reports/malformed.ts';
import { type Contents, emptyContents } from './contents.ts';
import { sourceOf } from './source.ts';
import { parseToml } from './syntax.ts';

const Lock = z.lazy(() =>
  z.object({ package: z.array(z.object({ name: z.string(), version: z.string(), source: z.string().optional() })) }),
);

export function readCargoLock(text: string): Contents {
  const contents = emptyContents();
  for (const { name, version, source } of shaped(Lock, parseToml(text), 'Cargo.lock').package) {
    if (source) contents.dependencies.push({ name, version, source: sourceOf(source) });
    else contents.local.push(name);
  }
  return contents;
}
