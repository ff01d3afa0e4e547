import * as z from 'zod';
import { messageOf, PermitError } from '../../core/model/errors.ts';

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
  try {
    return PackageJson.parse(JSON.parse(json));
  } catch (cause) {
    const why = cause instanceof z.ZodError ? 'it is not a JSON object' : messageOf(cause);
    const position = /position (\d+)/.exec(why)?.[1];
    const line = position ? `:${json.slice(0, Number(position)).split('\n').length}` : '';
    throw new PermitError('UNREADABLE', `Cannot read ${path}${line}: ${why}. Correct the file.`, { cause });
  }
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
