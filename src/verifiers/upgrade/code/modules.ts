import { init, parse } from 'cjs-module-lexer';
import type TS from 'typescript';
import { descendants, hasModifier, nameOf, ts } from '../compiler.ts';
import type { InstalledPackages } from '../installation.ts';
import { remember, rememberAcyclic } from '../remember.ts';
import { type Load, specifierOf } from '../uses/use.ts';
import { resolveFile } from './resolve.ts';
import { type Lookup, lookThrough, type Shape, shapeOf, UNKNOWN } from './shape.ts';
import { Values } from './values.ts';

export const loadLexer: () => Promise<void> = init;

const SCRIPT = /(\.[cm]?js|\/[^./]+)$/;
const parsed = new WeakMap<Buffer, TS.SourceFile>();

/** The JavaScript of one version, read module by module as it is asked for. */
export class Modules {
  readonly side: InstalledPackages;
  readonly #shapes = new Map<string, Shape | undefined>();
  readonly #detected = new Map<string, Set<string> | undefined>();

  constructor(side: InstalledPackages) {
    this.side = side;
  }

  entry({ specifier, mode }: Load): string | undefined {
    return resolveFile(this.side, specifier, mode);
  }

  syntax(path: string): TS.SourceFile | undefined {
    const bytes = SCRIPT.test(path) ? this.side.bytes(path) : undefined;
    const options = { languageVersion: ts.ScriptTarget.ESNext, jsDocParsingMode: ts.JSDocParsingMode.ParseNone };
    return (
      bytes &&
      remember(parsed, bytes, () =>
        ts.createSourceFile(path, this.side.read(path) ?? '', options, true, ts.ScriptKind.JS),
      )
    );
  }

  isEsm(path: string): boolean {
    if (!path.endsWith('.js')) return path.endsWith('.mjs');
    const file = this.syntax(path);
    return this.side.scopeOf(path)?.manifest.type === 'module' || (file !== undefined && ts.isExternalModule(file));
  }

  /** What loading a file gives: the namespace for an import, `module.exports` for `require`. */
  loaded(path: string | undefined, mode: Load['mode']): Shape {
    if (!path) return UNKNOWN;
    const own = this.#exportsOf(path);
    if (this.isEsm(path)) {
      const replacement = mode === 'require' || mode === 'compiled' ? own.member('module.exports') : 'absent';
      if (typeof replacement !== 'object') return own;
      return mode === 'require'
        ? replacement
        : { ...replacement, member: (name) => (name === 'default' ? replacement : replacement.member(name)) };
    }
    const member = (name: string): Lookup => {
      const found = own.member(name);
      return found === 'unknown' && this.#detectedNames(path)?.has(name) ? UNKNOWN : found;
    };
    const exported = { ...own, member };
    if (mode === 'require') return exported;
    if (mode === 'import') {
      // Node offers a CommonJS module's members as named imports only where its lexer finds them.
      const named = (name: string): Lookup => {
        const names = this.#detectedNames(path);
        if (!names) return 'unknown';
        return names.has(name) ? shapeOf(member(name)) : 'absent';
      };
      return { kind: 'object', member: (name) => (name === 'default' ? exported : named(name)) };
    }
    const byDefault = (): Lookup => {
      if (typeof member('__esModule') !== 'object') return exported;
      const found = member('default');
      return found === 'absent' && mode === 'bundled' ? 'unknown' : found;
    };
    return { ...exported, member: (name) => (name === 'default' ? byDefault() : member(name)) };
  }

  /** CommonJS that calls itself a compiled ES module, and shows no default export. */
  lacksDefault(path: string | undefined): boolean {
    if (!path || this.isEsm(path)) return false;
    const { member } = this.loaded(path, 'require');
    if (typeof member('__esModule') === 'object') return typeof member('default') !== 'object';
    // esbuild sets the mark in a helper, and lists each export as a getter.
    const code = this.side.read(path) ?? '';
    return code.includes('module.exports = __toCommonJS(') && !/\bdefault: \(\) =>/.test(code);
  }

  /** The files that loading these ones may load, in the same package or in `others`. */
  reachable(entries: string[], others: ReadonlySet<string> = new Set(), eager = false): TS.SourceFile[] {
    const paths = new Set(entries);
    const files: TS.SourceFile[] = [];
    for (const path of paths) {
      const file = this.syntax(path);
      if (!file) continue;
      files.push(file);
      for (const node of eager ? file.statements : descendants(file)) {
        const literal = specifierOf(node);
        if (!literal || !ts.isStringLiteralLike(literal)) continue;
        const isFollowed = /^[.#]/.test(literal.text) || others.has(literal.text);
        const target = isFollowed && resolveFile(this.side, literal.text, 'bundled', path);
        if (target) paths.add(target);
      }
    }
    return files;
  }

  #exportsOf(path: string): Shape {
    const read = (): Shape => {
      const file = this.syntax(path);
      if (!file) return UNKNOWN;
      const load = (specifier: string, mode: 'import' | 'require'): Shape => {
        const target = resolveFile(this.side, specifier, mode, path);
        return target || mode === 'require'
          ? this.loaded(target, mode)
          : this.loaded(resolveFile(this.side, specifier, 'bundled', path), 'bundled');
      };
      const values = new Values(file, load);
      return this.isEsm(path) ? namespaceOf(file, values, (from) => load(from, 'import')) : values.exports();
    };
    return rememberAcyclic(this.#shapes, path, read) ?? UNKNOWN;
  }

  /** Undefined when a part cannot be read. */
  #detectedNames(path: string): Set<string> | undefined {
    return rememberAcyclic(this.#detected, path, () => {
      const lexed = SCRIPT.test(path) ? lex(this.side.read(path) ?? '') : undefined;
      const passedOn = (lexed?.reexports ?? []).map((specifier) => {
        const target = resolveFile(this.side, specifier, 'require', path);
        return target ? this.#detectedNames(target) : undefined;
      });
      if (!lexed || passedOn.includes(undefined)) return undefined;
      return new Set([...lexed.exports, ...passedOn.flatMap((names) => [...(names ?? [])])]);
    });
  }
}

function lex(code: string): ReturnType<typeof parse> | undefined {
  try {
    return parse(code);
  } catch {
    return undefined;
  }
}

function namespaceOf(file: TS.SourceFile, values: Values, load: (specifier: string) => Shape): Shape {
  const named = new Map<string, () => Lookup>();
  const stars: string[] = [];
  for (const statement of file.statements) {
    if (ts.isExportAssignment(statement)) named.set('default', () => values.of(statement.expression));
    else if (ts.isExportDeclaration(statement)) {
      const [from, clause] = [nameOf(statement.moduleSpecifier), statement.exportClause];
      if (!clause) stars.push(from ?? '');
      else if (ts.isNamespaceExport(clause)) named.set(clause.name.text, () => load(from ?? ''));
      else {
        for (const { name, propertyName = name } of clause.elements) {
          named.set(name.text, () =>
            from ? shapeOf(load(from).member(propertyName.text)) : values.named(propertyName.text),
          );
        }
      }
    } else if (hasModifier(statement, ts.SyntaxKind.DefaultKeyword)) {
      const name = nameOf((statement as TS.DeclarationStatement).name);
      named.set('default', () => (name ? values.named(name) : values.of(statement)));
    } else if (hasModifier(statement, ts.SyntaxKind.ExportKeyword)) {
      for (const name of declaredNames(statement)) named.set(name, () => values.named(name));
    }
  }
  const passedOn = (name: string): Lookup =>
    name === 'default' || name === 'module.exports'
      ? 'absent'
      : lookThrough(stars.map((from) => () => load(from).member(name)));
  const looked = new Map<string, Lookup | undefined>();
  return {
    kind: 'object',
    member: (name) => rememberAcyclic(looked, name, () => named.get(name)?.() ?? passedOn(name)) ?? 'unknown',
  };
}

function declaredNames(node: TS.Node): string[] {
  if (ts.isVariableStatement(node)) return node.declarationList.declarations.flatMap(declaredNames);
  const { name } = node as TS.NamedDeclaration;
  if (!name) return [];
  return ts.isObjectBindingPattern(name) || ts.isArrayBindingPattern(name)
    ? [...name.elements].flatMap(declaredNames)
    : [nameOf(name) ?? ''];
}
