import * as z from 'zod';
import { isObject } from '../reports/format.ts';
import { shaped } from '../reports/malformed.ts';
import { type Contents, emptyContents, entriesOf } from './contents.ts';
import { addNpmSpec, splitDescriptor } from './npm-spec.ts';
import { parseManifestJson } from './syntax.ts';

const PackageJson = z.lazy(() => {
  // Old packages write an empty group as a list.
  const group = z.union([z.record(z.string(), z.string()), z.tuple([]).transform(() => ({}))]).nullish();
  return z.object({
    name: z.string().nullish(),
    dependencies: group,
    devDependencies: group,
    peerDependencies: group,
    optionalDependencies: group,
    overrides: z.unknown().optional(),
    resolutions: z.unknown().optional(),
    pnpm: z.object({ overrides: z.unknown().optional() }).nullish(),
  });
});

export function readPackageJson(text: string): Contents {
  const file = shaped(PackageJson, parseManifestJson(text), 'package.json');
  const contents = emptyContents(file.name);
  const groups = [file.dependencies, file.devDependencies, file.peerDependencies, file.optionalDependencies];
  for (const [key, spec] of entriesOf<string>(...groups)) addNpmSpec(contents, key, spec);
  // A peer range often repeats a workspace member that another group links.
  const local = new Set(contents.local);
  contents.dependencies = contents.dependencies.filter(({ name }) => !local.has(name));
  addOverrides(contents, [file.overrides, file.resolutions, file.pnpm?.overrides]);
  return contents;
}

/** An override that swaps in another package or source may bring in a third party that no group names. */
export function addOverrides(contents: Contents, tables: unknown[]): void {
  const forced = emptyContents();
  for (const [key, spec] of tables.flatMap((table) => flatten(table, ''))) addNpmSpec(forced, targetOf(key), spec);
  contents.overrides = forced.dependencies;
  for (const { name, alias, source } of forced.dependencies) {
    if (alias || source) contents.opaque.push(`an override of ${alias ?? name} with ${source ?? name}`);
  }
}

function flatten(table: unknown, parent: string): [string, string][] {
  if (!isObject(table)) return typeof table === 'string' ? [[parent, table]] : [];
  return Object.entries(table).flatMap(([key, value]) => flatten(value, key === '.' ? parent : key));
}

/** The last package of a selector such as `parent/@scope/child` or `parent>child@1`. */
function targetOf(selector: string): string {
  const steps =
    selector
      .split(/(?<![@ |])>(?![=\d])/)
      .at(-1)
      ?.split('/') ?? [];
  return splitDescriptor(steps.slice(steps.at(-2)?.startsWith('@') ? -2 : -1).join('/'))[0];
}
