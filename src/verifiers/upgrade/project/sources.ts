import { posix } from 'node:path';
import type TS from 'typescript';
import { ts } from '../compiler.ts';
import { splitSpecifier } from '../package-json.ts';
import { remember } from '../remember.ts';
import { type NpmProject, SOURCE } from './project.ts';

/** Where the compiler sees the project. */
export const PROJECT = '/project/';

/** How Node ends up loading an import: natively, as a `require` that a compiler wrote, or not at all. */
export type ImportMode = 'import' | 'compiled' | 'bundled';

/** The project's source files as the compiler sees them. Shared by every package and both of its versions. */
export class Sources {
  readonly project: NpmProject;
  readonly host: TS.ModuleResolutionHost;
  readonly parsed = new Map<string, TS.SourceFile>();
  readonly #configs = new Map<string, TS.CompilerOptions>();
  readonly #resolved = new Map<string, TS.ResolvedModuleFull | undefined>();
  #importers?: Map<string, string[]>;
  #workspaces?: Map<string, string>;

  constructor(project: NpmProject) {
    this.project = project;
    const readFile = (path: string): string | undefined =>
      path.startsWith(PROJECT) ? project.files.get(path.slice(PROJECT.length)) : undefined;
    this.host = { readFile, fileExists: (path) => readFile(path) !== undefined };
  }

  /** The source files that name a package in a string, which is cheaper to find than an import. */
  naming(name: string): string[] {
    const marks = [...`'"\``].flatMap((quote) => [`${quote}${name}${quote}`, `${quote}${name}/`]);
    return [...this.project.files]
      .filter(([, text]) => marks.some((mark) => text.includes(mark)))
      .map(([path]) => path);
  }

  /** These files and all that import them, however indirectly. */
  withImporters(paths: string[]): string[] {
    this.#importers ??= this.#findImporters();
    const found = new Set(paths);
    for (const path of found) for (const importer of this.#importers.get(path) ?? []) found.add(importer);
    return [...found];
  }

  /** A file of the project itself: by relative path, tsconfig `paths` or workspace name. */
  resolve(specifier: string, from: string): TS.ResolvedModuleFull | undefined {
    return remember(this.#resolved, `${posix.dirname(from)}\0${specifier}`, () => {
      const { paths, baseUrl, pathsBasePath } = this.#config(from);
      const options = {
        paths,
        baseUrl,
        pathsBasePath,
        allowJs: true,
        moduleResolution: ts.ModuleResolutionKind.Bundler,
      };
      const { name, subpath } = splitSpecifier(specifier);
      const member = this.#workspace(name);
      const inMember = member ? [posix.join(member, subpath), posix.join(member, 'src', subpath)] : [];
      return [specifier, ...inMember]
        .map((target) => ts.resolveModuleName(target, PROJECT + from, options, this.host).resolvedModule)
        .find((module) => module !== undefined);
    });
  }

  importMode(path: string): ImportMode {
    const [manifest] = this.project.above(path, 'package.json');
    const isModule = manifest !== undefined && this.project.manifest(manifest).type === 'module';
    const { module, moduleResolution, noEmit } = this.#config(path);
    if (/\.m[jt]s$/.test(path)) return 'import';
    if (path.endsWith('.cts')) return 'compiled';
    if (moduleResolution === ts.ModuleResolutionKind.Bundler || path.endsWith('.jsx')) return 'bundled';
    if (isModule) return 'import';
    if (!/\.tsx?$/.test(path) || noEmit || module === undefined) return 'bundled';
    const emitsRequire = module === ts.ModuleKind.CommonJS || /^Node/.test(ts.ModuleKind[module]);
    return emitsRequire ? 'compiled' : 'bundled';
  }

  #workspace(name: string): string | undefined {
    // A package.json that cannot be read is a fixture; one that a source depends on is reported where it is used.
    const named = (path: string): [string, string][] => {
      const { name: own } = ts.parseConfigFileTextToJson(path, this.project.files.get(path) ?? '').config ?? {};
      return typeof own === 'string' ? [[own, PROJECT + posix.dirname(path)]] : [];
    };
    this.#workspaces ??= new Map(this.project.manifestPaths.flatMap(named));
    return this.#workspaces.get(name);
  }

  #config(path: string): TS.CompilerOptions {
    const [file] = this.project.above(path, 'tsconfig.json', 'jsconfig.json');
    if (!file) return {};
    return remember(this.#configs, file, () => {
      const { config = {} } = ts.readConfigFile(PROJECT + file, this.host.readFile);
      const host = { ...this.host, useCaseSensitiveFileNames: true, readDirectory: (): string[] => [] };
      return ts.parseJsonConfigFileContent(config, host, posix.dirname(PROJECT + file)).options;
    });
  }

  #findImporters(): Map<string, string[]> {
    const importers = new Map<string, string[]>();
    for (const [path, text] of this.project.files) {
      if (!SOURCE.test(path)) continue;
      for (const { fileName } of ts.preProcessFile(text, true, true).importedFiles) {
        const target = this.resolve(fileName, path)?.resolvedFileName.slice(PROJECT.length);
        if (target) remember(importers, target, () => []).push(path);
      }
    }
    return importers;
  }
}
