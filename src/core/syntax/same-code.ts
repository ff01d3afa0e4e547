import type { Language } from './language.ts';
import type { Source } from './source.ts';
import { overlaps, type Span, within } from './spans.ts';
import { nodeTypes, type SyntaxNode } from './tree.ts';

const LAYOUT = nodeTypes('( ) ; line_continuation');
const CLOSERS = nodeTypes(') ] }');

/** A node not yet taken apart, in the role that it has once needless brackets are gone. */
interface Whole {
  node: SyntaxNode;
  field?: string;
  /** It is a comma that only closes its list. */
  isTrailing?: boolean;
}

export interface Code {
  source: Source<Language>;
  /** Spans to pass over, in order. */
  without: readonly Span[];
}

/** Whether two files differ only in comments and formatting. It takes apart only the nodes whose text differs. */
export function isSameCode(one: Code, other: Code): boolean {
  const left: (Whole | string)[] = [{ node: one.source.root }];
  const right: (Whole | string)[] = [{ node: other.source.root }];
  for (;;) {
    const [a, b] = [left.at(-1), right.at(-1)];
    if (a === undefined && b === undefined) return true;
    if (a === b || (typeof a === 'object' && typeof b === 'object' && isUnedited(a, one, b, other))) {
      left.pop();
      right.pop();
    } else if (typeof a !== 'object' && typeof b !== 'object') return false;
    else {
      takeApart(left, one);
      takeApart(right, other);
    }
  }
}

function isUnedited(a: Whole, one: Code, b: Whole, other: Code): boolean {
  return (
    a.field === b.field &&
    a.isTrailing === b.isTrailing &&
    one.source.textOf(a.node) === other.source.textOf(b.node) &&
    a.node.isAlike(b.node) &&
    !overlaps(one.without, a.node) &&
    !overlaps(other.without, b.node)
  );
}

function takeApart(pending: (Whole | string)[], code: Code): void {
  const next = pending.at(-1);
  if (typeof next !== 'object') return;
  pending.pop();
  for (const part of partsOf(next, code).reverse()) if (part !== '') pending.push(part);
}

/** The tree's structure carries what brackets and indentation mean, so they need not be compared themselves. */
function partsOf({ node, field = '', isTrailing }: Whole, { source, without }: Code): (Whole | string)[] {
  if (source.isProse(node)) {
    const text = source.textOf(node);
    return source.language.directives?.test(text) ? [text.replaceAll('\r', '').trim()] : [];
  }
  if (node.parent && within(without, node.start)) return [];
  if (source.isString(node)) return [`${field}:${meaningOfString(node, source)}`];
  if (node.children.length === 0) {
    const isLayout = LAYOUT.has(node.type) || node.type.trim() === '' || isTrailing;
    return isLayout || !node.parent ? [] : [`${field}:${source.textOf(node)}`];
  }
  const code = node.children.filter((child) => !source.isProse(child));
  if (node.type === 'parenthesized_expression' && node.children.length === 3 && !source.textOf(node).includes('?.')) {
    const inner = code.find(({ named }) => named);
    if (inner) return [{ node: inner, field }];
  }
  const isList = CLOSERS.has(code.at(-1)?.type ?? '') && !/token_tree|subscript/.test(node.type);
  const last = isList && code.at(-3)?.type !== ',' ? code.at(-2) : undefined;
  // Some grammars give no node to part of the text.
  const unowned = (start: number, end: number): string =>
    start === end ? '' : source.text.slice(start, end).replace(/[\s;\\\uFEFF]+/g, '');
  const parts: (Whole | string)[] = [`<${field}:${node.type}`];
  let done = node.start;
  for (const child of node.children) {
    const isTrailing = child === last && child.type === ',';
    parts.push(unowned(done, child.start), { node: child, field: child.field, isTrailing });
    done = child.end;
  }
  parts.push(unowned(done, node.end), '>');
  return parts;
}

function meaningOfString(node: SyntaxNode, source: Source): string {
  const specials = node.children.filter(({ type }) => /interpolation|substitution|variable/.test(type));
  // Whether a backslash escapes depends on the quotes, in some languages.
  const escapes = /\\[^'"]/.test(source.textOf(node))
    ? node.children.filter(({ type }) => type === 'escape_sequence')
    : [];
  return `${node.type.replace('encapsed_', '')}${specials.length},${escapes.length}${source.stringOf(node)}`;
}
