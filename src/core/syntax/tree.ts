import type { Span } from './spans.ts';

/** A copy of a tree-sitter node in ordinary memory, so nobody has to free it. Offsets index the text as a string. */
export interface SyntaxNode extends Span {
  type: string;
  /** False for a keyword or punctuation. */
  named: boolean;
  /** Its role in its parent, as the grammar names it. */
  field?: string;
  parent?: SyntaxNode;
  children: SyntaxNode[];
}

export interface SyntaxTree {
  text: string;
  root: SyntaxNode;
  /** Where the first parse error starts. */
  errorAt?: number;
}

export function fieldOf(node: SyntaxNode | undefined, field: string): SyntaxNode | undefined {
  return node?.children.find((child) => child.field === field);
}

export function childrenOfType(node: SyntaxNode | undefined, ...types: string[]): SyntaxNode[] {
  return node?.children.filter((child) => types.includes(child.type)) ?? [];
}

/** The items of a list, without its punctuation and comments. */
export function itemsOf(node: SyntaxNode | undefined): SyntaxNode[] {
  return node?.children.filter((child) => child.named && !isComment(child)) ?? [];
}

export function isComment({ type }: SyntaxNode): boolean {
  return type.endsWith('comment');
}

/** Innermost first, up to but without `limit`. */
export function ancestorsOf(node: SyntaxNode, limit?: SyntaxNode): SyntaxNode[] {
  const ancestors: SyntaxNode[] = [];
  if (node === limit) return ancestors;
  for (let outer = node.parent; outer && outer !== limit; outer = outer.parent) ancestors.push(outer);
  return ancestors;
}

/** In the order of the text. Returning false passes over a node's children. */
export function walk(node: SyntaxNode, visit: (node: SyntaxNode) => unknown): void {
  if (visit(node) !== false) for (const child of node.children) walk(child, visit);
}

export function findAll(root: SyntaxNode, test: (node: SyntaxNode) => boolean): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  walk(root, (node) => void (test(node) && found.push(node)));
  return found;
}

/** Up to `most` of the nodes before this one in its parent, nearest first. */
export function siblingsBefore(node: SyntaxNode, most = 50): SyntaxNode[] {
  const siblings = node.parent?.children ?? [];
  const index = siblings.indexOf(node);
  return siblings.slice(Math.max(0, index - most), index).reverse();
}

export function nodeTypes(names: string): ReadonlySet<string> {
  return new Set(names.trim().split(/\s+/));
}
