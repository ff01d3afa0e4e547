import * as z from 'zod';
import { shaped } from '../reports/malformed.ts';
import { addChecksums } from './checksums.ts';
import { type Contents, emptyContents, entriesOf } from './contents.ts';
import { pythonName } from './python-requirement.ts';
import { sourceOf } from './source.ts';
import { parseToml } from './syntax.ts';

/** Poetry, uv and PDM share one shape, and differ in how they name a source. */
const Lock = z.lazy(() => {
  const text = z.string().optional();
  const source = z.object({
    type: text,
    url: text,
    registry: text,
    git: text,
    editable: text,
    virtual: text,
    directory: text,
    path: text,
  });
  const file = z.object({ file: text, url: text, filename: text, path: text, hash: text });
  const files = z.array(file).default([]);
  const entry = z.object({
    files,
    wheels: files,
    sdist: file.optional(),
    name: z.string(),
    version: text,
    source: source.default({}),
    git: text,
    url: text,
    path: text,
  });
  return z
    .object({
      package: z.array(entry).default([]),
      version: z.number().optional(),
      // Before Poetry 1.3, the files had a table of their own.
      metadata: z.object({ files: z.record(z.string(), files).optional() }).optional(),
    })
    .refine((lock) => lock.version ?? lock.metadata ?? lock.package[0], { path: ['package'] });
});

export function readPythonLock(text: string): Contents {
  const contents = emptyContents();
  const lock = shaped(Lock, parseToml(text), 'lockfile');
  const apart = new Map(
    entriesOf(lock.metadata?.files).map(([key, files]) => [pythonName(key.split(' ')[0] ?? ''), files]),
  );
  for (const { source, version, ...entry } of lock.package) {
    const name = pythonName(entry.name);
    for (const one of [entry.files, entry.wheels, entry.sdist ?? [], apart.get(name) ?? []].flat()) {
      const file = (one.file ?? one.filename ?? one.url ?? one.path ?? '').split('/').at(-1);
      addChecksums(contents, { name, version, file }, one.hash);
    }
    const path = source.editable ?? source.virtual ?? source.directory ?? source.path ?? entry.path;
    const url = source.git ?? source.url ?? source.registry ?? entry.git ?? entry.url;
    if (path === '.') contents.self = name;
    if (path !== undefined || source.type === 'directory' || source.type === 'file') contents.local.push(name);
    else contents.dependencies.push({ name, version, source: url && sourceOf(url) });
  }
  return contents;
}
