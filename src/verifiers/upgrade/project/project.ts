import { posix } from 'node:path';
import semver from 'semver';
import { readManifest } from '../../../core/formats/manifests/index.ts';
import { isLockfilePath, isUnreadManifest, manifestKind } from '../../../core/formats/manifests/names.ts';
import { resolveAlias } from '../../../core/formats/manifests/npm-spec.ts';
import { messageOf, PermitError } from '../../../core/model/errors.ts';
import type { Manifest } from '../../../core/model/manifest.ts';
import { allDependencies, type PackageJson, parsePackageJson } from '../package-json.ts';
import { remember } from '../remember.ts';
import type { CodePlace } from '../types.ts';

export const SOURCE = /\.[cm]?[jt]sx?$/;
/** These hold imports too, in a syntax that the compiler does not read. */
export const EMBEDDED_SOURCE = /\.(vue|svelte|astro|mdx|coffee|s[ac]ss|less|css)$/;
const SETTINGS = /(^|\/)([jt]sconfig[^/]*\.json|\.nvmrc|\.node-version)$/;

export function isInstalled(path: string): boolean {
  return /(^|\/)(node_modules|\.git|\.yarn)(\/|$)/.test(path);
}

export function isManifest(path: string): boolean {
  return !isInstalled(path) && (manifestKind(path) !== undefined || isUnreadManifest(path) || isLockfilePath(path));
}

export function isProjectFile(path: string): boolean {
  return (
    isManifest(path) || (!isInstalled(path) && [SOURCE, EMBEDDED_SOURCE, SETTINGS].some((kind) => kind.test(path)))
  );
}

/** The sources, manifests and settings of one revision, by path from its root. */
export class NpmProject {
  readonly files: ReadonlyMap<string, string>;
  readonly #listings = new Map<string, Manifest>();
  readonly #manifests = new Map<string, PackageJson>();

  constructor(files: ReadonlyMap<string, string>) {
    this.files = files;
  }

  get manifestPaths(): string[] {
    return [...this.files.keys()].filter((path) => posix.basename(path) === 'package.json');
  }

  manifest(path: string): PackageJson {
    return remember(this.#manifests, path, () => parsePackageJson(path, this.files.get(path) ?? '{}'));
  }

  /** A manifest or lockfile of any ecosystem. */
  listing(path: string): Manifest | undefined {
    const text = this.files.get(path);
    try {
      return text === undefined ? undefined : remember(this.#listings, path, () => readManifest(path, text));
    } catch (cause) {
      throw new PermitError('UNREADABLE', `Cannot read ${path}: ${messageOf(cause)}`, { cause });
    }
  }

  lockfileOf(manifest: string): string | undefined {
    return this.above(
      manifest,
      'npm-shrinkwrap.json',
      'package-lock.json',
      'pnpm-lock.yaml',
      'yarn.lock',
      'bun.lock',
    )[0];
  }

  /** The versions that the lockfile holds for a dependency of this package.json, newest first. */
  locked(manifest: string, name: string): string[] {
    const spec = allDependencies(this.manifest(manifest)).get(name);
    const range = (spec && semver.validRange(resolveAlias(name, spec).range)) || '*';
    const lockfile = this.lockfileOf(manifest);
    const versions = ((lockfile && this.listing(lockfile)?.dependencies) || [])
      .filter((entry) => (entry.alias ?? entry.name) === name)
      .flatMap(({ version }) => semver.valid(version) ?? []);
    return semver.rsort(
      [...new Set(versions)].filter((version) => semver.satisfies(version, range, { includePrerelease: true })),
    );
  }

  /** The files with one of these names beside or above `path`, nearest first. */
  above(path: string, ...names: string[]): string[] {
    const directory = posix.dirname(path);
    const here = names.map((name) => posix.join(directory, name)).filter((file) => this.files.has(file));
    return directory === '.' ? here : [...here, ...this.above(directory, ...names)];
  }

  /** The package.json from which a source file gets a dependency. */
  declaring(path: string, name: string): string | undefined {
    return this.above(path, 'package.json').find((file) => allDependencies(this.manifest(file)).has(name));
  }

  /** The first line that names a package in a manifest or lockfile. */
  placeOf(file: string, name: string): CodePlace {
    const lines = (this.files.get(file) ?? '').split('\n');
    const index = [`"${name}":`, `/${name}"`, name]
      .map((text) => lines.findIndex((line) => line.includes(text)))
      .find((found) => found >= 0);
    return { file, line: (index ?? 0) + 1 };
  }
}
