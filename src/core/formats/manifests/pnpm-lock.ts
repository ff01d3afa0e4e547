import * as z from 'zod';
import { malformed, shaped } from '../reports/malformed.ts';
import { addChecksums, npmArchive } from './checksums.ts';
import { addScripted, type Contents, emptyContents, entriesOf, valuesOf } from './contents.ts';
import { isLocalSpec, npmSource } from './npm-spec.ts';
import { parseLockYaml } from './syntax.ts';

const Lock = z.lazy(() => {
  const text = z.string().optional();
  const group = z
    .record(z.string(), z.union([z.string(), z.object({ version: z.string() }).transform(({ version }) => version)]))
    .nullish();
  const importer = z.object({ dependencies: group, devDependencies: group, optionalDependencies: group });
  const resolution = z.object({ tarball: text, repo: text, directory: text, integrity: text }).optional();
  return importer.extend({
    lockfileVersion: z.string(),
    importers: z.record(z.string(), importer.nullable()).nullish(),
    packages: z
      .record(z.string(), z.object({ name: text, version: text, resolution, requiresBuild: text }).nullable())
      .nullish(),
  });
});

export function readPnpmLock(text: string): Contents {
  const contents = emptyContents();
  // pnpm may keep its own packages in a first document.
  const documents = text.split(/^---$/m).filter((document) => /^[^#\s]/m.test(document));
  if (documents.length === 0) throw malformed('The file is empty');
  for (const document of documents) addDocument(contents, document);
  return contents;
}

function addDocument(contents: Contents, text: string): void {
  const lock = shaped(Lock, parseLockYaml(text), 'pnpm lockfile');
  for (const importer of [lock, ...valuesOf(lock.importers)]) {
    for (const [name, version] of entriesOf(
      importer?.dependencies,
      importer?.devDependencies,
      importer?.optionalDependencies,
    )) {
      if (version.startsWith('link:')) contents.local.push(name);
    }
  }
  for (const [key, entry] of entriesOf(lock.packages)) {
    const [keyName, keyVersion] = splitKey(key);
    const name = entry?.name ?? keyName;
    const { tarball, repo, directory, integrity } = entry?.resolution ?? {};
    const version = entry?.version ?? keyVersion;
    if (entry?.requiresBuild === 'true') addScripted(contents, name);
    addChecksums(contents, { name, version, file: npmArchive(tarball) }, integrity);
    if (directory !== undefined || isLocalSpec(tarball ?? '')) contents.local.push(name);
    else
      contents.dependencies.push({
        name,
        version,
        source: npmSource(repo ?? tarball, name),
      });
  }
}

/** `name@1.0.0(peer@2.0.0)`, or before version 6 `name/1.0.0_peer@2.0.0`. A slash or a registry's host may lead. */
function splitKey(key: string): [name: string, version: string] {
  const [, name = key, rest = ''] = /^(?:[^/@]*\/)?((?:@[^/]+\/)?[^/@]+)[/@]?(.*)/.exec(key) ?? [];
  return [name, rest.replace(/[(_].*/, '')];
}
