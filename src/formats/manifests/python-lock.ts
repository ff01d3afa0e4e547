import * as z from 'zod';
import { shaped } from '../reports/malformed.ts';
import { type Contents, emptyContents } from './contents.ts';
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
  const entry = z.object({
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
      metadata: z.object({}).optional(),
    })
    .refine((lock) => lock.version ?? lock.metadata ?? lock.package[0], { path: ['package'] });
});

export function readPythonLock(text: string): Contents {
  const contents = emptyContents();
  for (const { source, version, ...entry } of shaped(Lock, parseToml(text), 'lockfile').package) {
    const name = pythonName(entry.name);
    const path = source.editable ?? source.virtual ?? source.directory ?? source.path ?? entry.path;
    const url = source.git ?? source.url ?? source.registry ?? entry.git ?? entry.url;
    if (path === '.') contents.self = name;
    if (path !== undefined || source.type === 'directory' || source.type === 'file') contents.local.push(name);
    else contents.dependencies.push({ name, version, source: url && sourceOf(url) });
  }
  return contents;
}
