import { setFlagsFromString } from 'node:v8';
import { Language, Parser, type Tree } from 'web-tree-sitter';
import type { Grammar } from '../../core/syntax/languages/index.ts';
import type { SyntaxNode, SyntaxTree } from '../../core/syntax/tree.ts';
import { readWasm } from './grammar-files.ts';

const MAX_SOURCE_LENGTH = 2 * 1024 * 1024;
const MAX_DEPTH = 600;
/** Recovery from errors can take quadratic time. Counted in the parser's own steps, so every machine agrees. */
const MAX_PROGRESS_REPORTS = 100_000;

/** Undefined for a text that is too long or too deeply nested. */
export type Parse = (text: string) => SyntaxTree | undefined;

let runtime: Promise<void> | undefined;
const parsers = new Map<string, Promise<Parse>>();

export function parserFor({ file }: Grammar): Promise<Parse> {
  const parser = parsers.get(file) ?? load(file);
  parsers.set(file, parser);
  return parser;
}

async function load(file: string): Promise<Parse> {
  // Optimising a grammar's huge lexer takes longer than all our parsing, and the process cannot end before it does.
  if (!runtime) setFlagsFromString('--liftoff-only');
  runtime ??= readWasm('web-tree-sitter/web-tree-sitter.wasm').then((wasmBinary) => Parser.init({ wasmBinary }));
  const [grammar] = await Promise.all([readWasm(file), runtime]);
  const language = await Language.load(grammar);
  const parser = new Parser().setLanguage(language);
  return (text) => {
    if (text.length > MAX_SOURCE_LENGTH) return undefined;
    let reports = 0;
    parser.reset();
    // The lexers take a NUL for the end of the file, even in a comment or a string.
    const tree = parser.parse(text.replaceAll('\0', ' '), null, {
      progressCallback: () => ++reports > MAX_PROGRESS_REPORTS,
    });
    try {
      return tree ? copyOf(tree, text) : undefined;
    } finally {
      tree?.delete();
    }
  };
}

function copyOf(tree: Tree, text: string): SyntaxTree | undefined {
  const cursor = tree.walk();
  const { hasError } = tree.rootNode;
  const { types, fields } = tree.language;
  const namedById = new Map<number, boolean>();
  let errorAt: number | undefined;
  const copy = (parent?: SyntaxNode): SyntaxNode => {
    const id = cursor.nodeTypeId;
    if (!namedById.has(id)) namedById.set(id, cursor.nodeIsNamed);
    const node: SyntaxNode = {
      type: types[id] ?? 'ERROR',
      named: namedById.get(id) === true,
      field: fields[cursor.currentFieldId] ?? undefined,
      start: cursor.startIndex,
      end: cursor.endIndex,
      parent,
      children: [],
    };
    if (hasError && (node.type === 'ERROR' || cursor.nodeIsMissing)) errorAt ??= node.start;
    parent?.children.push(node);
    return node;
  };
  try {
    const root = copy();
    for (let node = root, depth = 0; depth <= MAX_DEPTH; ) {
      if (cursor.gotoFirstChild()) {
        node = copy(node);
        depth++;
        continue;
      }
      while (!cursor.gotoNextSibling()) {
        // A missing token that the grammar hides, such as a line's end, has no node and moves nothing.
        if (!node.parent || !cursor.gotoParent()) return { text, root, errorAt };
        node = node.parent;
        depth--;
      }
      node = copy(node.parent);
    }
    return undefined;
  } finally {
    cursor.delete();
  }
}
