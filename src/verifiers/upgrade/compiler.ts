import type TS from 'typescript';
import { PermitError } from '../../core/model/errors.ts';

/** Set by `loadCompiler`. A static import would be hoisted out of a one-file bundle and load with every command. */
export let ts: typeof TS;

export async function loadCompiler(): Promise<void> {
  const advice = 'Install typescript@6 where permit is installed.';
  const loaded = await import('typescript').catch((cause: unknown) => {
    throw new PermitError('NOT_FOUND', `The upgrade verifier needs the typescript package. ${advice}`, { cause });
  });
  if (typeof loaded.default?.createProgram !== 'function') {
    throw new PermitError('NOT_FOUND', `The installed typescript package has no compiler API. ${advice}`);
  }
  ts = loaded.default;
}

/** Every node under `root` in source order, without recursion: generated code nests deeply. */
export function* descendants(root: TS.Node, enter: (node: TS.Node) => boolean = () => true): Generator<TS.Node> {
  const stack = [root];
  for (let node = stack.pop(); node; node = stack.pop()) {
    yield node;
    if (node !== root && !enter(node)) continue;
    const children: TS.Node[] = [];
    node.forEachChild((child) => void children.push(child));
    for (const child of children.reverse()) stack.push(child);
  }
}

export function isWrapper(node: TS.Node): node is TS.Expression & { expression: TS.Expression } {
  return (
    ts.isParenthesizedExpression(node) ||
    ts.isAssertionExpression(node) ||
    ts.isNonNullExpression(node) ||
    ts.isSatisfiesExpression(node)
  );
}

export function unwrap(node: TS.Node): TS.Node {
  return isWrapper(node) ? unwrap(node.expression) : node;
}

export function isAssignment(node: TS.Node): node is TS.AssignmentExpression<TS.EqualsToken> {
  return ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken;
}

export function isAssignedTo(node: TS.Node): boolean {
  return isAssignment(node.parent) && node.parent.left === node;
}

export function isAccess(node: TS.Node): node is TS.AccessExpression {
  return ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node);
}

/** The `b` of `a.b` or `a['b']`. */
export function accessedName(node: TS.AccessExpression): string | undefined {
  if (ts.isPropertyAccessExpression(node)) return node.name.text;
  return ts.isStringLiteralLike(node.argumentExpression) ? node.argumentExpression.text : undefined;
}

export function nameOf(name: TS.Node | undefined): string | undefined {
  return name && (ts.isIdentifier(name) || ts.isStringLiteralLike(name)) ? name.text : undefined;
}

/** `a.b.c` for a chain of plain names. */
export function dottedName(node: TS.Node): string | undefined {
  if (ts.isIdentifier(node)) return node.text;
  if (!isAccess(node)) return undefined;
  const [owner, name] = [dottedName(node.expression), accessedName(node)];
  return owner && name && `${owner}.${name}`;
}

export function hasModifier(node: TS.Node, kind: TS.SyntaxKind): boolean {
  return ts.canHaveModifiers(node) && (ts.getModifiers(node)?.some((modifier) => modifier.kind === kind) ?? false);
}

/** What the function can return, nested functions aside. */
export function returnedBy({ body }: TS.FunctionLikeDeclaration): TS.Node[] {
  if (!body) return [];
  if (!ts.isBlock(body)) return [body];
  return [...descendants(body, (node) => !ts.isFunctionLike(node))]
    .filter(ts.isReturnStatement)
    .flatMap((statement) => statement.expression ?? []);
}
