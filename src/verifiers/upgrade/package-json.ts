import * as z from 'zod';
import { parseJsonFileAs } from '../../core/formats/json-file.ts';

// npm itself ignores a field of the wrong type, and old packages have many.
const text = z.string().optional().catch(undefined);
const ranges = z.record(z.string(), z.string()).catch({});

const PackageJson = z.object({
  name: text,
  type: text,
  main: text,
  module: text,
  exports: z.unknown().optional(),
  imports: z.unknown().optional(),
  bin: z.unknown().optional(),
  scripts: ranges,
  engines: z.object({ node: text }).catch({}),
  dependencies: ranges,
  devDependencies: ranges,
  optionalDependencies: ranges,
  peerDependencies: ranges,
  peerDependenciesMeta: z.record(z.string(), z.object({ optional: z.boolean().optional() })).catch({}),
});
export type PackageJson = z.infer<typeof PackageJson>;

export function parsePackageJson(path: string, json: string): PackageJson {
  return parseJsonFileAs(PackageJson, path, json, 'Correct the file.');
}

/** What a consumer of the package installs with it. */
export function runtimeDependencies(manifest: PackageJson): Map<string, string> {
  const { peerDependencies, dependencies, optionalDependencies } = manifest;
  return new Map(Object.entries({ ...peerDependencies, ...dependencies, ...optionalDependencies }));
}

/** What a checkout of the package installs. */
export function allDependencies(manifest: PackageJson): Map<string, string> {
  const { peerDependencies, devDependencies, dependencies, optionalDependencies } = manifest;
  return new Map(Object.entries({ ...peerDependencies, ...devDependencies, ...dependencies, ...optionalDependencies }));
}

/** `@scope/name/sub` is the package `@scope/name` and the subpath `./sub`. */
export function splitSpecifier(specifier: string): { name: string; subpath: string } {
  const name = specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
  return { name, subpath: `.${specifier.slice(name.length)}` };
}

export function typesPackageOf(name: string): string {
  return `@types/${name.replace(/^@([^/]+)\//, '$1__')}`;
}
