import type TS from 'typescript';
import { descendants, ts } from '../compiler.ts';

/** `unknown` is no evidence either way; `absent` is certain. */
export type Lookup = Shape | 'absent' | 'unknown';

/** What a value is, as far as reading the code can tell. */
export interface Shape {
  kind: 'object' | 'function' | 'class' | 'unknown';
  member(name: string): Lookup;
  definition?: TS.FunctionLikeDeclaration | TS.ClassLikeDeclaration;
  /** The result of `new`. */
  instance?: () => Shape;
}

export const UNKNOWN: Shape = { kind: 'unknown', member: () => 'unknown' };

export function shapeOf(lookup: Lookup | undefined): Shape {
  return typeof lookup === 'object' ? lookup : UNKNOWN;
}

/** The first source that has the member. It is absent only if all are sure of that. */
export function lookThrough(sources: Iterable<() => Lookup>): Lookup {
  let result: Lookup = 'absent';
  for (const source of sources) {
    const found = source();
    if (typeof found === 'object') return found;
    if (found === 'unknown') result = found;
  }
  return result;
}

/** A function kept only to say that it is gone. */
export function alwaysThrows({ definition }: Shape): boolean {
  const body = definition && !ts.isClassLike(definition) ? definition.body : undefined;
  if (!body || !ts.isBlock(body)) return false;
  const decisive = body.statements.find((step) => !ts.isVariableStatement(step) && !ts.isExpressionStatement(step));
  return decisive !== undefined && ts.isThrowStatement(decisive);
}

/** Equal for two pieces of code that differ only in comments and layout. */
export function fingerprint(code: TS.Node): string {
  const textOf = (node: TS.Node): string =>
    ts.isMemberName(node) || ts.isLiteralExpression(node) || ts.isTemplateLiteralToken(node) ? node.text : '';
  const operatorOf = (node: TS.Node): number =>
    ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node) ? node.operator : 0;
  return [...descendants(code)].map((node) => `${node.kind}.${operatorOf(node)}:${textOf(node)}`).join(' ');
}
