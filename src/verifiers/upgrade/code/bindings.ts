import type TS from 'typescript';
import {
  accessedName,
  descendants,
  dottedName,
  isAccess,
  isAssignedTo,
  isAssignment,
  nameOf,
  ts,
} from '../compiler.ts';
import { remember } from '../remember.ts';

/** All that a file does to one name, such as `exports`, `module.exports` or `Parser.prototype`. */
export interface Binding {
  /** Its declaration and each value assigned to it. Undefined stands for a value that cannot be read here. */
  values: (TS.Node | undefined)[];
  members: Map<string, TS.Node | undefined>;
  /** It goes somewhere that may add members. */
  escapes: boolean;
}

/** Scopes are not told apart: what happens inside a function only ever makes a name less certain. */
export function readBindings(file: TS.SourceFile): Map<string, Binding> {
  const bindings = new Map<string, Binding>();
  const of = (name: string): Binding =>
    remember(bindings, name, () => ({ values: [], members: new Map(), escapes: false }));
  for (const node of descendants(file)) {
    if (node.kind === ts.SyntaxKind.ThisKeyword && !ts.findAncestor(node, isThisScope)) of('exports').escapes = true;
    if (!ts.isIdentifier(node) && !isAccess(node)) continue;
    const name = dottedName(node);
    if (name && (ts.isIdentifier(node) || /^module\.exports$|^[^.]+\.prototype$/.test(name))) note(node, name, of);
  }
  return bindings;
}

function note(node: TS.Node, name: string, of: (name: string) => Binding): void {
  const { parent } = node;
  if ((parent as TS.NamedDeclaration).name === node && !ts.isShorthandPropertyAssignment(parent)) {
    const value = declaredValue(parent);
    if (value) of(name).values.push(value);
  } else if (isAssignedTo(node)) {
    of(name).values.push(isUnconditional(parent) ? (parent as TS.BinaryExpression).right : undefined);
  } else if (isAccess(parent) && parent.expression === node) {
    if (!isAssignedTo(parent)) return;
    const member = accessedName(parent);
    if (member === undefined || member === '__proto__') of(name).escapes = true;
    else
      of(name).members.set(
        member,
        isUnconditional(parent.parent) ? (parent.parent as TS.BinaryExpression).right : undefined,
      );
  } else if (ts.isCallExpression(parent) && parent.arguments[0] === node && definedProperty(parent)) {
    of(name).members.set(definedProperty(parent) ?? '', isUnconditional(parent) ? describedValue(parent) : undefined);
  } else if (!isHarmless(node)) of(name).escapes = true;
}

/** The name in `Object.defineProperty(target, 'name', …)`. */
export function definedProperty({ expression, arguments: [, name] }: TS.CallExpression): string | undefined {
  return dottedName(expression) === 'Object.defineProperty' && name && ts.isStringLiteralLike(name)
    ? name.text
    : undefined;
}

function describedValue({ arguments: [, , descriptor] }: TS.CallExpression): TS.Node | undefined {
  if (!descriptor || !ts.isObjectLiteralExpression(descriptor)) return undefined;
  const field = descriptor.properties.find(({ name }) => nameOf(name) === 'value' || nameOf(name) === 'get');
  const value = field && ts.isPropertyAssignment(field) ? field.initializer : field;
  if (!value || nameOf(field?.name) === 'value') return value;
  const [only] = ((value as TS.FunctionLikeDeclaration).body as TS.Block | undefined)?.statements ?? [];
  return only && ts.isReturnStatement(only) ? only.expression : undefined;
}

function declaredValue(declaration: TS.Node): TS.Node | undefined {
  const statement = ts.findAncestor(
    declaration,
    (node) => ts.isStatement(node) || ts.isFunctionLike(node) || ts.isClassLike(node),
  );
  if (!statement || !ts.isSourceFile(statement.parent)) return undefined;
  if (ts.isVariableDeclaration(declaration)) return declaration.initializer;
  const isImport = ts.isImportDeclaration(statement);
  return declaration === statement || isImport || ts.isBindingElement(declaration) ? declaration : undefined;
}

/** Runs once, whenever the module loads. */
function isUnconditional({ parent }: TS.Node): boolean {
  const passes = isAssignment(parent) || ts.isParenthesizedExpression(parent) || ts.isVariableDeclaration(parent);
  if (passes || ts.isVariableDeclarationList(parent)) return isUnconditional(parent);
  return (ts.isExpressionStatement(parent) || ts.isVariableStatement(parent)) && ts.isSourceFile(parent.parent);
}

function isHarmless(node: TS.Node): boolean {
  const { parent } = node;
  if (ts.isCallExpression(parent) || ts.isNewExpression(parent)) return parent.expression === node;
  if (isAssignment(parent))
    return (
      /^(module\.)?exports(\.[^.]+)?$/.test(dottedName(parent.left) ?? '') && ts.isExpressionStatement(parent.parent)
    );
  return ts.isExportSpecifier(parent) || ts.isExportAssignment(parent) || ts.isTypeOfExpression(parent);
}

function isThisScope(node: TS.Node): boolean {
  // `(this && this.__importDefault) || …` is how a compiler declares its helpers.
  const isHelper = ts.isVariableDeclaration(node) && /^__/.test(nameOf(node.name) ?? '');
  return isHelper || ts.isClassLike(node) || (ts.isFunctionLike(node) && !ts.isArrowFunction(node));
}
