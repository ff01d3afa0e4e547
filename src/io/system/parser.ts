import { Language, Parser } from 'web-tree-sitter';
import { abridge, type Earlier, type StandIn } from '../../core/syntax/abridge.ts';
import type { Grammar } from '../../core/syntax/languages/index.ts';
import { kindOf, type NodeNames, type SyntaxTree } from '../../core/syntax/packed.ts';
import { lineStarts } from '../../core/syntax/spans.ts';
import { copyTree } from './copy-tree.ts';
import { runtimeModule } from './cursor.ts';
import { readWasm } from './grammar-files.ts';
import { skipWasmOptimiser } from './wasm.ts';

const MAX_SOURCE_LENGTH = 2 * 1024 * 1024;
/** Recovery from errors can take quadratic time. Counted in the parser's own steps, so every machine agrees. */
const MAX_PROGRESS_REPORTS = 100_000;

/** Undefined for a text that is too long or too deeply nested. Given an earlier version, it parses little but the edits. */
export type Parse = (text: string, earlier?: Earlier) => SyntaxTree | undefined;

let runtime: Promise<void> | undefined;
const parsers = new Map<string, Promise<Parse>>();

export function parserFor({ file }: Grammar): Promise<Parse> {
  const parser = parsers.get(file) ?? load(file);
  parsers.set(file, parser);
  return parser;
}

async function load(file: string): Promise<Parse> {
  runtime ??= readWasm('web-tree-sitter/web-tree-sitter.wasm').then((wasmBinary) =>
    Parser.init(Object.assign(runtimeModule, { wasmBinary })),
  );
  const [grammar] = await Promise.all([readWasm(file), runtime]);
  skipWasmOptimiser();
  const language = await Language.load(grammar);
  const parser = new Parser().setLanguage(language);
  const names: NodeNames = {
    types: Array.from(language.types, (type = 'ERROR', id) => kindOf(type, language.nodeTypeIsNamed(id))),
    fields: Array.from(language.fields, (field) => field ?? undefined),
  };

  const parse = (text: string, standIns?: StandIn[]): Pick<SyntaxTree, 'nodes' | 'errorAt'> | undefined => {
    let reports = 0;
    parser.reset();
    // The lexers take a NUL for the end of the file, even in a comment or a string.
    const tree = parser.parse(text.replaceAll('\0', ' '), null, {
      progressCallback: () => ++reports > MAX_PROGRESS_REPORTS,
    });
    try {
      // Recovery from an error depends on the whole text.
      return !tree || (standIns && tree.rootNode.hasError) ? undefined : copyTree(tree, names, standIns);
    } finally {
      tree?.delete();
    }
  };

  return (text, earlier) => {
    if (text.length > MAX_SOURCE_LENGTH) return undefined;
    const isSound = earlier?.tree.names === names && earlier.tree.errorAt === undefined;
    const later = { text, lineStarts: lineStarts(text) };
    const short = isSound ? abridge(later, earlier) : undefined;
    const copy = (short && parse(short.text, short.standIns)) ?? parse(text);
    return copy && { ...later, names, ...copy };
  };
}
