import * as z from 'zod';
import { shaped } from '../reports/malformed.ts';
import { type Contents, emptyContents, entriesOf, valuesOf } from './contents.ts';
import { addNpmSpec } from './npm-spec.ts';
import { addOverrides } from './package-json.ts';
import { parseLockYaml } from './syntax.ts';

const Workspace = z.lazy(() => {
  const specs = z.record(z.string(), z.string()).nullish();
  return z.object({ catalog: specs, catalogs: z.record(z.string(), specs).nullish(), overrides: specs });
});

export function readPnpmWorkspace(text: string): Contents {
  const { catalog, catalogs, overrides } = shaped(Workspace, parseLockYaml(text), 'pnpm workspace');
  const contents = emptyContents();
  for (const [key, spec] of entriesOf(catalog, ...valuesOf(catalogs))) addNpmSpec(contents, key, spec);
  addOverrides(contents, [overrides]);
  return contents;
}
