import type { Tree } from 'web-tree-sitter';
import type { StandIn } from '../../core/syntax/abridge.ts';
import { type NodeNames, NodeSlot, SLOTS, type SyntaxTree } from '../../core/syntax/packed.ts';
import { type Cursor, withCursor } from './cursor.ts';

const MAX_DEPTH = 600;
const ERROR = 0xffff;

type Copy = Pick<SyntaxTree, 'nodes' | 'errorAt'>;

/**
 * Copies a tree out of the parser's memory, with each stand-in replaced by the earlier nodes that it stands for.
 * Undefined if the tree is too deep, or a stand-in is not the statement that it was.
 */
export function copyTree(tree: Tree, names: NodeNames, standIns: readonly StandIn[] = []): Copy | undefined {
  const { hasError, descendantCount } = tree.rootNode;
  const copy = withCursor(tree, (cursor) => copyFrom(cursor, { hasError, descendantCount }, names, standIns));
  return copy && !isTooDeep(copy.nodes) ? copy : undefined;
}

function copyFrom(
  cursor: Cursor,
  { hasError, descendantCount }: { hasError: boolean; descendantCount: number },
  names: NodeNames,
  standIns: readonly StandIn[],
): Copy | undefined {
  const takenOver = standIns.reduce((sum, { first, last }) => sum + last.past - first.at, 0);
  const nodes = new Int32Array(descendantCount * SLOTS + takenOver);
  const open: number[] = [];
  let [filled, found, cutOut] = [0, 0, 0];
  let errorAt: number | undefined;

  const isStandIn = ({ start, end, shortest }: StandIn, type: number, field: number, at: number): boolean =>
    at === start &&
    cursor.end() === end &&
    names.types[type]?.type === shortest.type &&
    names.fields[field] === shortest.field &&
    names.types[nodes[(open.at(-1) ?? -SLOTS) + NodeSlot.type] ?? -1]?.type === shortest.parent?.type;

  const takeOver = ({ first, last, moved, end }: StandIn): void => {
    nodes.set(first.tree.nodes.subarray(first.at, last.past), filled);
    for (const past = filled + last.past - first.at; filled < past; filled += SLOTS) {
      nodes[filled + NodeSlot.start] = (nodes[filled + NodeSlot.start] ?? 0) + moved;
      nodes[filled + NodeSlot.end] = (nodes[filled + NodeSlot.end] ?? 0) + moved;
    }
    cutOut = last.end + moved - end;
    found++;
  };

  const close = (at: number): void => {
    nodes[at + NodeSlot.end] = cursor.end() + cutOut;
    nodes[at + NodeSlot.length] = filled - at;
  };

  for (;;) {
    const at = filled;
    const type = cursor.type();
    const field = cursor.field();
    const start = cursor.start();
    const standIn = standIns[found];
    if (standIn && isStandIn(standIn, type, field, start)) takeOver(standIn);
    else {
      // A missing token that the grammar hides, such as a line's end, has no node and moves nothing.
      if (hasError && (type === ERROR || cursor.isMissing())) errorAt ??= start;
      nodes[at + NodeSlot.type] = type;
      nodes[at + NodeSlot.field] = field;
      nodes[at + NodeSlot.start] = start + cutOut;
      filled += SLOTS;
      if (cursor.gotoFirstChild()) {
        open.push(at);
        continue;
      }
      close(at);
    }
    while (!cursor.gotoNextSibling()) {
      const parent = open.pop();
      if (parent === undefined || !cursor.gotoParent())
        return found === standIns.length && filled <= nodes.length
          ? { nodes: nodes.subarray(0, filled), errorAt }
          : undefined;
      close(parent);
    }
  }
}

function isTooDeep(nodes: Int32Array): boolean {
  const ends: number[] = [];
  for (let at = 0; at < nodes.length; ) {
    while (at >= (ends.at(-1) ?? Infinity)) ends.pop();
    const length = nodes[at + NodeSlot.length] ?? SLOTS;
    if (ends.length > MAX_DEPTH) return true;
    // A node with few descendants cannot reach the limit.
    const mayReach = ends.length + length / SLOTS > MAX_DEPTH + 1;
    if (mayReach) ends.push(at + length);
    at += mayReach ? SLOTS : length;
  }
  return false;
}
