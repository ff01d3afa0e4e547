import * as z from 'zod';
import { shaped } from '../reports/malformed.ts';
import { addChecksums, npmArchive } from './checksums.ts';
import { addScripted, type Contents, emptyContents, entriesOf } from './contents.ts';
import { isLocalSpec, npmSource, resolveAlias } from './npm-spec.ts';
import { parseManifestJson } from './syntax.ts';

const Entries = z.lazy(() => {
  const text = z.string().optional();
  // npm 6 writes `"resolved": false` for a bundled package.
  const entry = z.object({
    name: text,
    version: text,
    resolved: text.catch(undefined),
    integrity: text.catch(undefined),
    link: z.boolean().optional(),
    hasInstallScript: z.unknown().optional(),
    dependencies: z.unknown().optional(),
  });
  return z.record(z.string(), entry).optional();
});
const Lock = z.lazy(() =>
  z
    .object({
      name: z.string().optional(),
      lockfileVersion: z.number().optional(),
      packages: Entries,
      dependencies: z.unknown().optional(),
    })
    .refine((lock) => lock.lockfileVersion ?? lock.packages ?? lock.dependencies, { path: ['lockfileVersion'] }),
);

const FOLDER = 'node_modules/';

export function readPackageLock(text: string): Contents {
  const lock = shaped(Lock, parseManifestJson(text), 'npm lockfile');
  const contents = emptyContents(lock.name);
  if (!lock.packages) addTree(contents, lock.dependencies);
  for (const [path, entry] of entriesOf(lock.packages)) {
    const at = path.lastIndexOf(FOLDER);
    if (at === -1) continue;
    const key = path.slice(at + FOLDER.length);
    const name = entry.name ?? key;
    if (entry.hasInstallScript) addScripted(contents, name);
    if (entry.link || isLocalSpec(entry.resolved ?? '')) contents.local.push(name);
    else {
      const alias = name === key ? undefined : key;
      addChecksums(contents, { name, version: entry.version, file: npmArchive(entry.resolved) }, entry.integrity);
      contents.dependencies.push({ name, version: entry.version, source: npmSource(entry.resolved, name), alias });
    }
  }
  return contents;
}

/** Version 1 nests its entries, and keeps an alias, a path or a git address in `version`. */
function addTree(contents: Contents, tree: unknown): void {
  for (const [key, entry] of entriesOf(shaped(Entries, tree, 'npm lockfile'))) {
    const { name, range, alias } = resolveAlias(key, entry.version ?? '');
    const remote = npmSource(range, name);
    const version = remote ? range.split('#')[1] : range;
    if (isLocalSpec(range)) contents.local.push(name);
    else contents.dependencies.push({ name, version, source: npmSource(entry.resolved, name) ?? remote, alias });
    addChecksums(contents, { name, version, file: npmArchive(range) }, entry.integrity);
    addTree(contents, entry.dependencies);
  }
}
