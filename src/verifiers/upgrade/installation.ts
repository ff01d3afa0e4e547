import { posix } from 'node:path';
import { decodeText } from '../../core/formats/text.ts';
import { type PackageJson, parsePackageJson, splitSpecifier } from './package-json.ts';

/** One published version, in memory. Nothing of it is written out or run. */
export interface Published {
  name: string;
  version: string;
  manifest: PackageJson;
  files: ReadonlyMap<string, Buffer>;
}

export const MODULES = '/node_modules/';

/** One side of an upgrade: the package and what it needs of others, as a flat `/node_modules`. */
export class InstalledPackages {
  readonly packages = new Map<string, Published>();
  /** Packages that a reading asked for and did not find. */
  readonly wanted = new Set<string>();
  readonly name: string;
  readonly main: Published;

  constructor(name: string, main: Published) {
    this.name = name;
    this.main = main;
    this.packages.set(name, main);
  }

  ownerOf(path: string): string | undefined {
    return path.startsWith(MODULES) ? splitSpecifier(path.slice(MODULES.length)).name : undefined;
  }

  bytes(path: string): Buffer | undefined {
    const name = this.ownerOf(path);
    return name ? this.packages.get(name)?.files.get(path.slice(MODULES.length + name.length + 1)) : undefined;
  }

  read(path: string): string | undefined {
    const bytes = this.bytes(path);
    return bytes && decodeText(bytes);
  }

  manifestIn(directory: string): PackageJson | undefined {
    const path = posix.join(directory, 'package.json');
    const text = this.read(path);
    return text === undefined ? undefined : parsePackageJson(path.slice(MODULES.length), text);
  }

  /** The nearest package.json, which decides whether a `.js` file is an ES module. */
  scopeOf(path: string): { directory: string; manifest: PackageJson } | undefined {
    const directory = posix.dirname(path);
    if (!directory.startsWith(MODULES)) return undefined;
    const manifest = this.manifestIn(directory);
    return manifest ? { directory, manifest } : this.scopeOf(directory);
  }
}
