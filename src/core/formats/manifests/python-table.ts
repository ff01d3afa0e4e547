import * as z from 'zod';
import { addChecksums } from './checksums.ts';
import type { Contents } from './contents.ts';
import { pythonName } from './python-requirement.ts';
import { sourceOf } from './source.ts';

/** The value of `name = …` in the tables of Poetry, Pipenv and uv's sources, as a list of alternatives. */
export const PythonSpecs = z.lazy(() => {
  const text = z.string().optional();
  const table = z.object({
    version: text,
    git: text,
    rev: text,
    tag: text,
    ref: text,
    branch: text,
    url: text,
    file: text,
    path: text,
    source: text,
    index: text,
    hashes: z.array(z.string()).optional(),
    workspace: z.union([z.boolean(), z.string()]).optional(),
  });
  const spec = z.union([table, z.string().transform((version): z.infer<typeof table> => ({ version }))]);
  return z.record(z.string(), z.union([z.array(spec), spec.transform((one) => [one])])).optional();
});
type Spec = NonNullable<z.infer<typeof PythonSpecs>>[string][number];

/** `indexes` gives the address of each package index that the file names. */
export function addPythonSpec(
  contents: Contents,
  key: string,
  spec: Spec,
  indexes: { name?: string; url?: string }[] = [],
): void {
  const name = pythonName(key);
  const download = spec.url ?? spec.file;
  if (spec.path !== undefined || spec.workspace || (download && !/^https?:/.test(download))) {
    contents.local.push(name);
    return;
  }
  const index = spec.source ?? spec.index;
  const url = spec.git ?? download ?? indexes.find((known) => index && known.name === index)?.url;
  const version = spec.version ?? spec.rev ?? spec.tag ?? spec.ref ?? spec.branch;
  addChecksums(contents, { name, version }, spec.hashes?.join(' '));
  contents.dependencies.push({ name, version, source: url && sourceOf(url) });
}

export const PythonIndexes = z.lazy(() =>
  z.array(z.object({ name: z.string().optional(), url: z.string().optional() })).optional(),
);
