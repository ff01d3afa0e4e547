import type { FileChange } from '../model/change.ts';
import { hunksOf } from '../risk/hunks.ts';
import type { SyntaxTree } from './packed.ts';
import { lastStartingBy, overlaps, type Span } from './spans.ts';
import { holdsStatements, isComment, nodeTypes, SyntaxNode } from './tree.ts';

/** A file's earlier version, and the lines that changed since. */
export interface Earlier extends Pick<FileChange, 'added' | 'removed'> {
  tree: SyntaxTree;
}

type Later = Pick<SyntaxTree, 'text' | 'lineStarts'>;

/** Statements that follow each other in the earlier tree, and that no edit comes near. */
interface Run {
  first: SyntaxNode;
  last: SyntaxNode;
  shortest: SyntaxNode;
}

/** Where a run's shortest statement stands for it in the abridged text. */
export interface StandIn extends Run, Span {
  /** How far the run has moved since the earlier version. */
  moved: number;
}

/** In the earlier text. `moved` is how far the text after it has moved. */
interface Edit extends Span {
  moved: number;
}

const HOLDS_ITEMS = nodeTypes('arguments argument_list parameters array list object dictionary literal_value');

/**
 * The text with each run of unchanged statements cut down to one of them. If the parser finds that one whole and in a
 * list of the same kind, the edits have left the run's meaning alone, and its earlier nodes can be taken over.
 */
export function abridge(later: Later, earlier: Earlier): { text: string; standIns: StandIn[] } {
  const { text } = later;
  const root = new SyntaxNode(earlier.tree);
  const edits = editsOf(later, earlier, root);
  const standIns: StandIn[] = [];
  let abridged = '';
  let done = 0;
  const cut = (start: number, end: number): void => {
    abridged += text.slice(done, start);
    done = end;
  };

  const shorten = (node: SyntaxNode, inStandIn: boolean): void => {
    for (const part of holdsStatements(node) || HOLDS_ITEMS.has(node.type) ? runsIn(node, edits) : node.children) {
      if (part instanceof SyntaxNode) {
        shorten(part, inStandIn);
        continue;
      }
      const { first, last, shortest } = part;
      const moved = edits[lastStartingBy(edits, first.start)]?.moved ?? 0;
      // Git counts the lines of bytes, which need not be those of the decoded text.
      if (text.slice(first.start + moved, last.end + moved) !== earlier.tree.text.slice(first.start, last.end))
        continue;
      cut(first.start + moved, shortest.start + moved);
      const start = abridged.length;
      shorten(shortest, true);
      cut(shortest.end + moved, last.end + moved);
      if (!inStandIn) standIns.push({ first, last, shortest, moved, start, end: abridged.length });
    }
  };
  shorten(root, false);
  return { text: abridged + text.slice(done), standIns };
}

/** Each reaches to the token before and after it, because new code can continue a statement or begin the next. */
function editsOf({ text, lineStarts: is }: Later, earlier: Earlier, root: SyntaxNode): Edit[] {
  const was = earlier.tree.lineStarts;
  let linesGained = 0;
  return hunksOf(earlier).map(({ line, added, removed }) => {
    const from = line - 1 - linesGained;
    linesGained += added.length - removed.length;
    const [start = root.end, end = earlier.tree.text.length] = [was[from], was[from + removed.length]];
    return {
      start: tokenBefore(root, start)?.start ?? 0,
      end: tokenAfter(root, end)?.end ?? Infinity,
      moved: (is[line - 1 + added.length] ?? text.length) - end,
    };
  });
}

function tokenBefore({ children }: SyntaxNode, at: number): SyntaxNode | undefined {
  for (let index = lastStartingBy(children, at - 1); index >= 0; index--) {
    const child = children[index];
    if (child && isCode(child)) return tokenBefore(child, at) ?? child;
  }
  return undefined;
}

function tokenAfter({ children }: SyntaxNode, at: number): SyntaxNode | undefined {
  for (let index = lastStartingBy(children, at); index < children.length; index++) {
    const child = children[index];
    if (child && child.end > at && isCode(child)) return tokenAfter(child, at) ?? child;
  }
  return undefined;
}

function isCode(node: SyntaxNode): boolean {
  return node.end > node.start && !isComment(node);
}

/** The list's statements, with those that are unchanged gathered into runs. */
function runsIn(list: SyntaxNode, edits: readonly Edit[]): (Run | SyntaxNode)[] {
  const parts: (Run | SyntaxNode)[] = [];
  let run: Run | undefined;
  for (const node of list.children) {
    if (!node.named || !isCode(node)) continue;
    if (overlaps(edits, node)) {
      run = undefined;
      parts.push(node);
    } else if (run && run.first.field === node.field && !overlaps(edits, { start: run.last.end, end: node.start })) {
      run.last = node;
      if (node.end - node.start < run.shortest.end - run.shortest.start) run.shortest = node;
    } else {
      run = { first: node, last: node, shortest: node };
      parts.push(run);
    }
  }
  return parts;
}
