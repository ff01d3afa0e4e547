import type TS from 'typescript';
import { ts } from '../compiler.ts';
import { splitSpecifier } from '../package-json.ts';
import { type ImportMode, PROJECT, type Sources } from '../project/sources.ts';
import type { CodePlace } from '../types.ts';

export interface Load {
  specifier: string;
  mode: ImportMode | 'require';
  /** Erased before the code runs. */
  typeOnly: boolean;
}

/** One step that the project takes from a value of the package to the next. `node` is the resulting value. */
export type Use = { node: TS.Node; load: Load } & (
  | { step: 'load'; parent?: undefined }
  | { step: 'member'; parent: Use; name: string; receiver?: TS.Node }
  | { step: 'computed'; parent: Use }
  /** `loaded.default ?? loaded` */
  | { step: 'interop'; parent: Use }
  | { step: 'call'; parent: Use; node: TS.CallExpression | TS.NewExpression }
  /** A value that the package hands over: a callback's parameter, an awaited result, anything of a type it declares. */
  | { step: 'given'; parent?: Use; callback?: { argument: TS.Expression; index: number } }
);
export type UseOf<Step extends Use['step']> = Extract<Use, { step: Step }>;

export function pathOf(node: TS.Node): string {
  return node.getSourceFile().fileName.slice(PROJECT.length);
}

export function placeOfNode(node: TS.Node): CodePlace {
  const callee = ts.isCallExpression(node) ? node.expression : node;
  const anchor = ts.isPropertyAccessExpression(callee) ? callee.name : callee;
  return { file: pathOf(node), line: node.getSourceFile().getLineAndCharacterOfPosition(anchor.getStart()).line + 1 };
}

export function isTypeScript(node: TS.Node): boolean {
  return /\.[cm]?tsx?$/.test(node.getSourceFile().fileName);
}

/** The specifier of an import, a re-export, `require(…)` or `import(…)`. */
export function specifierOf(node: TS.Node): TS.Expression | undefined {
  if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return node.moduleSpecifier;
  if (ts.isExternalModuleReference(node)) return node.expression;
  if (!ts.isCallExpression(node)) return undefined;
  const { expression: callee } = node;
  const loads = callee.kind === ts.SyntaxKind.ImportKeyword || (ts.isIdentifier(callee) && callee.text === 'require');
  return loads ? node.arguments[0] : undefined;
}

export function loadOf(node: TS.Node, name: string, sources: Sources): Load | undefined {
  const literal = specifierOf(node);
  if (!literal || !ts.isStringLiteralLike(literal) || splitSpecifier(literal.text).name !== name) return undefined;
  const mode = sources.importMode(pathOf(node));
  const load = { specifier: literal.text, typeOnly: isTypeOnly(node) };
  if (!ts.isCallExpression(node)) return { ...load, mode: ts.isExternalModuleReference(node) ? 'require' : mode };
  if (ts.isIdentifier(node.expression)) return { ...load, mode: 'require' };
  return { ...load, mode: mode === 'bundled' && ts.isExternalModule(node.getSourceFile()) ? mode : 'import' };
}

function isTypeOnly(node: TS.Node): boolean {
  if (node.getSourceFile().isDeclarationFile) return true;
  if (ts.isExportDeclaration(node)) return node.isTypeOnly;
  return ts.isImportDeclaration(node) && node.importClause?.isTypeOnly === true;
}

/** The use as a reader would write it, such as `express().del`. */
export function describe(use: Use): string {
  if (use.step === 'load') return use.load.specifier;
  if (use.step === 'given') return ts.isIdentifier(use.node) ? use.node.text : '(…)';
  const parent = describe(use.parent);
  if (use.step === 'call') return `${parent}()`;
  if (use.step !== 'member') return parent;
  if (use.receiver && ts.isIdentifier(use.receiver)) return `${use.receiver.text}.${use.name}`;
  return use.name === 'default' && use.parent.step === 'load' ? parent : `${parent}.${use.name}`;
}
