import { kindOf, type NodeKind, NodeSlot, SLOTS, type SyntaxTree } from './packed.ts';
import type { Span } from './spans.ts';

const ERROR = kindOf('ERROR', true);
const NO_CHILDREN: readonly SyntaxNode[] = [];

/** A view of one node. Its children are made when first asked for, so a reader pays only for what it visits. */
export class SyntaxNode implements Span {
  readonly kind: NodeKind;
  readonly type: string;
  /** False for a keyword or punctuation. */
  readonly named: boolean;
  /** Its role in its parent, as the grammar names it. */
  readonly field?: string;
  readonly start: number;
  readonly end: number;
  readonly parent?: SyntaxNode;
  readonly tree: SyntaxTree;
  /** Its place in `tree.nodes`. */
  readonly at: number;
  private made?: readonly SyntaxNode[];

  constructor(tree: SyntaxTree, at = 0, parent?: SyntaxNode) {
    const { nodes, names } = tree;
    this.kind = names.types[nodes[at + NodeSlot.type] ?? 0] ?? ERROR;
    this.type = this.kind.type;
    this.named = this.kind.named;
    this.field = names.fields[nodes[at + NodeSlot.field] ?? 0];
    this.start = nodes[at + NodeSlot.start] ?? 0;
    this.end = nodes[at + NodeSlot.end] ?? 0;
    this.parent = parent;
    this.tree = tree;
    this.at = at;
    this.made = nodes[at + NodeSlot.length] === SLOTS ? NO_CHILDREN : undefined;
  }

  get isLeaf(): boolean {
    return this.made === NO_CHILDREN;
  }

  /** The place in `tree.nodes` after its last descendant. */
  get past(): number {
    return this.at + (this.tree.nodes[this.at + NodeSlot.length] ?? SLOTS);
  }

  get children(): readonly SyntaxNode[] {
    this.made ??= childrenOf(this);
    return this.made;
  }

  /** Whether the parser read both the same way, wherever they stand. */
  isAlike(other: SyntaxNode): boolean {
    const [ours, theirs, apart] = [this.tree.nodes, other.tree.nodes, other.at - this.at];
    if (this.tree.names !== other.tree.names) return false;
    for (let at = this.at, past = this.past; at < past; at += SLOTS) {
      if (ours[at + NodeSlot.type] !== theirs[at + apart + NodeSlot.type]) return false;
      if (ours[at + NodeSlot.length] !== theirs[at + apart + NodeSlot.length]) return false;
    }
    return true;
  }
}

function childrenOf(parent: SyntaxNode): SyntaxNode[] {
  const { tree, past } = parent;
  const after = (at: number): number => at + (tree.nodes[at + NodeSlot.length] ?? SLOTS);
  let count = 0;
  for (let at = parent.at + SLOTS; at < past; at = after(at)) count++;
  // An array that is pushed to takes room for 17.
  const children = new Array<SyntaxNode>(count);
  for (let at = parent.at + SLOTS, index = 0; at < past; at = after(at))
    children[index++] = new SyntaxNode(tree, at, parent);
  return children;
}

export function holdsStatements({ kind, parent }: SyntaxNode): boolean {
  return !parent || kind.holdsStatements;
}

export function fieldOf(node: SyntaxNode | undefined, field: string): SyntaxNode | undefined {
  if (node) for (const child of node.children) if (child.field === field) return child;
  return undefined;
}

export function childrenOfType(node: SyntaxNode | undefined, ...types: string[]): SyntaxNode[] {
  return node?.children.filter((child) => types.includes(child.type)) ?? [];
}

/** The items of a list, without its punctuation and comments. */
export function itemsOf(node: SyntaxNode | undefined): SyntaxNode[] {
  return node?.children.filter((child) => child.named && !isComment(child)) ?? [];
}

export function isComment({ kind }: SyntaxNode): boolean {
  return kind.isComment;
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
