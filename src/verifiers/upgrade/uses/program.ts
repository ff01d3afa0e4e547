import { isBuiltin } from 'node:module';
import { dirname } from 'node:path';
import type TS from 'typescript';
import { ts } from '../compiler.ts';
import type { InstalledPackages } from '../installation.ts';
import { splitSpecifier, typesPackageOf } from '../package-json.ts';
import { PROJECT, type Sources } from '../project/sources.ts';
import { remember } from '../remember.ts';

export interface Typed {
  program: TS.Program;
  /** Some import in the package's declarations leads nowhere, so a member may only seem to be missing. */
  incomplete: boolean;
}

const NODE_TYPES = '/node_modules/@types/node/index.d.ts';
const libraries = new Map<string, TS.SourceFile>();
const declarations = new WeakMap<Buffer, Map<string, TS.SourceFile>>();

/** The project against one version's declarations. What they import and the installation lacks becomes `wanted`. */
export function createTypedProgram(sources: Sources, roots: string[], side: InstalledPackages): Typed {
  const options = compilerOptions();
  const libraryDirectory = dirname(ts.getDefaultLibFilePath(options));
  const isLibrary = (path: string): boolean => dirname(path) === libraryDirectory;
  const readFile = (path: string): string | undefined =>
    isLibrary(path) ? ts.sys.readFile(path) : (sources.host.readFile(path) ?? side.read(path));
  const fileExists = (path: string): boolean => sources.host.fileExists(path) || side.bytes(path) !== undefined;
  let incomplete = false;

  const resolve = (literal: TS.StringLiteralLike, file: TS.SourceFile): TS.ResolvedModuleFull | undefined => {
    const { name } = splitSpecifier(literal.text);
    const inProject = file.fileName.startsWith(PROJECT);
    const path = file.fileName.slice(PROJECT.length);
    if (inProject && name !== side.name) return sources.resolve(literal.text, path);
    if (!inProject && isBuiltin(literal.text)) return void side.wanted.add('@types/node');
    const mode = inProject ? modeOf(literal, sources, path) : ts.getModeForUsageLocation(file, literal, options);
    const found = ts.resolveModuleName(literal.text, file.fileName, options, host, undefined, undefined, mode);
    if (/^\.(d\.)?[cm]?tsx?$/.test(found.resolvedModule?.extension ?? '')) return found.resolvedModule;
    // Node's own declarations import one package for `fetch`, which no judgement depends on.
    if (side.ownerOf(file.fileName) === '@types/node') return undefined;
    incomplete ||= !inProject;
    if (!/^[.#/]/.test(name)) side.wanted.add(typesPackageOf(name)).add(name);
    return undefined;
  };

  const host: TS.CompilerHost = {
    readFile,
    fileExists,
    getSourceFile: (path, format) => {
      if (!isLibrary(path) && !fileExists(path)) return undefined;
      const bytes = side.bytes(path);
      const shared = isLibrary(path) ? libraries : sources.parsed;
      const cache = bytes ? remember(declarations, bytes, () => new Map()) : shared;
      return remember(cache, path, () => ts.createSourceFile(path, unsuppressed(readFile(path) ?? ''), format, true));
    },
    resolveModuleNameLiterals: (literals, _path, _redirect, _options, file) =>
      literals.map((literal) => ({ resolvedModule: resolve(literal, file) })),
    getDefaultLibFileName: () => ts.getDefaultLibFilePath(options),
    getCurrentDirectory: () => '/',
    getCanonicalFileName: (path) => path,
    useCaseSensitiveFileNames: () => true,
    getNewLine: () => '\n',
    writeFile: () => {},
  };
  const rootNames = [...roots.map((path) => PROJECT + path), ...[NODE_TYPES].filter(fileExists)];
  const program = ts.createProgram({ rootNames, options, host });
  const needsNode = (file: TS.SourceFile): boolean =>
    side.bytes(file.fileName) !== undefined && file.typeReferenceDirectives.some(({ fileName }) => fileName === 'node');
  if (program.getSourceFiles().some(needsNode)) side.wanted.add('@types/node');
  return { program, incomplete };
}

function compilerOptions(): TS.CompilerOptions {
  return {
    allowJs: true,
    checkJs: true,
    noEmit: true,
    strict: false,
    strictNullChecks: true,
    skipLibCheck: true,
    esModuleInterop: true,
    experimentalDecorators: true,
    types: [],
    jsx: ts.JsxEmit.Preserve,
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.Preserve,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    moduleDetection: ts.ModuleDetectionKind.Auto,
    customConditions: ['node'],
  };
}

function modeOf(literal: TS.StringLiteralLike, sources: Sources, path: string): TS.ResolutionMode {
  const { parent } = literal;
  const required =
    ts.isExternalModuleReference(parent) || (ts.isCallExpression(parent) && ts.isIdentifier(parent.expression));
  return required || sources.importMode(path) === 'compiled' ? ts.ModuleKind.CommonJS : ts.ModuleKind.ESNext;
}

/** A comment that silences the compiler does not stop a line from breaking. Positions stay as they are. */
function unsuppressed(text: string): string {
  return text.replace(/@ts-(?=nocheck|ignore|expect-error)/g, '    ');
}
