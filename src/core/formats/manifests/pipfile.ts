import * as z from 'zod';
import { shaped } from '../reports/malformed.ts';
import { type Contents, emptyContents, entriesOf } from './contents.ts';
import { addPythonSpec, PythonIndexes, PythonSpecs } from './python-table.ts';
import { parseManifestJson, parseToml } from './syntax.ts';

const Pipfile = z.lazy(() => z.looseObject({ source: PythonIndexes }));
const PipfileLock = z.lazy(() => z.looseObject({ _meta: z.object({ sources: PythonIndexes }) }));

/** Every table that is not a setting is a group of packages. */
export function readPipfile(text: string): Contents {
  const { source, requires, scripts, pipenv, ...groups } = shaped(Pipfile, parseToml(text), 'Pipfile');
  return readGroups(groups, source);
}

export function readPipfileLock(text: string): Contents {
  const { _meta, ...groups } = shaped(PipfileLock, parseManifestJson(text), 'Pipfile.lock');
  const contents = readGroups(groups, _meta.sources);
  for (const entry of [...contents.dependencies, ...(contents.checksums ?? [])])
    entry.version = entry.version?.replace(/^==/, '');
  return contents;
}

function readGroups(groups: Record<string, unknown>, indexes: z.infer<typeof PythonIndexes>): Contents {
  const contents = emptyContents();
  for (const group of Object.values(groups)) {
    for (const [name, specs] of entriesOf(shaped(PythonSpecs, group, 'package group'))) {
      // A package that names no index comes from the first.
      for (const spec of specs) addPythonSpec(contents, name, { index: indexes?.[0]?.name, ...spec }, indexes);
    }
  }
  return contents;
}
