import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { exports as exportsOf, imports as importsOf, type Package } from 'resolve.exports';
import { type InstalledPackages, MODULES } from '../installation.ts';
import { splitSpecifier } from '../package-json.ts';
import type { Load } from '../uses/use.ts';

type Mode = Load['mode'];

const EXTENSIONS = ['', '.js', '.json', '.node'];

/** The file that Node, or a bundler, loads for a specifier. A package that the installation lacks becomes `wanted`. */
export function resolveFile(side: InstalledPackages, specifier: string, mode: Mode, from = '/'): string | undefined {
  if (specifier.startsWith('.')) return findFile(side, posix.join(posix.dirname(from), specifier), mode);
  if (specifier.startsWith('#')) {
    const scope = side.scopeOf(from);
    const target = scope && mapped(importsOf, scope.manifest as Package, specifier, mode);
    return target && !target.startsWith('#') ? resolveFile(side, target, mode, `${scope.directory}/_`) : undefined;
  }
  const { name, subpath } = splitSpecifier(specifier.replace(/\?.*/, ''));
  const manifest = side.packages.get(name)?.manifest;
  if (!manifest) return isBuiltin(specifier) ? undefined : void side.wanted.add(name);
  const root = MODULES + name;
  if (manifest.exports == null)
    return subpath === '.' ? findMain(side, root, mode) : findFile(side, posix.join(root, subpath), mode);
  const target = mapped(exportsOf, manifest as Package, subpath, mode);
  const path = target && posix.join(root, target);
  return path && side.bytes(path) ? path : undefined;
}

function mapped(
  through: typeof exportsOf | typeof importsOf,
  manifest: Package,
  entry: string,
  mode: Mode,
): string | undefined {
  const require = mode === 'require' || mode === 'compiled';
  const choices =
    mode === 'bundled' ? [{}, { browser: true, conditions: ['module'] }, { require: true }] : [{ require }];
  for (const choice of choices) {
    try {
      return through(manifest, entry, choice)?.[0];
    } catch {
      // The library throws for a subpath or condition that is not listed.
    }
  }
  return undefined;
}

function findFile(side: InstalledPackages, path: string, mode: Mode): string | undefined {
  if (mode === 'import') return side.bytes(path) && path;
  return withExtension(side, path, mode) ?? findMain(side, path, mode);
}

function findMain(side: InstalledPackages, directory: string, mode: Mode): string | undefined {
  const manifest = side.manifestIn(directory);
  const mains = [mode === 'bundled' && manifest?.module, manifest?.main].filter((main) => typeof main === 'string');
  return [...mains.flatMap((main) => [main, `${main}/index`]), 'index']
    .map((main) => withExtension(side, posix.join(directory, main), mode))
    .find((path) => path !== undefined);
}

function withExtension(side: InstalledPackages, path: string, mode: Mode): string | undefined {
  const extensions = mode === 'bundled' ? [...EXTENSIONS, '.mjs', '.jsx', '.ts', '.tsx'] : EXTENSIONS;
  return extensions.map((extension) => path + extension).find((file) => side.bytes(file));
}
