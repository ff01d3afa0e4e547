import { createHash } from 'node:crypto';
import type { Outline } from '../model/outline.ts';
import type { Language } from './language.ts';
import { Source } from './source.ts';
import { type Span, within } from './spans.ts';
import { readTests } from './tests.ts';
import { nodeTypes, type SyntaxNode, type SyntaxTree, walk } from './tree.ts';

const RUNS_ALONE = /^(?:return|break|continue|next|throw|raise|yield|true|false|null)$/;
const HOLDS_STATEMENTS =
  /(?:block|_body|_case|statements|^(?:body|compound)_statement|(?:statement|declaration)_list|^then|^else)$/;
const LAYOUT = nodeTypes('( ) ; line_continuation');
const CLOSERS = nodeTypes(') ] }');
const MAX_CHECKS = 20_000;

/** Undefined when the file holds more tests and assertions than we are willing to compare. */
export function outlineOf(tree: SyntaxTree, language: Language): Outline | undefined {
  const source = new Source(tree, language);
  const { scopes, disarmings, outermost } = readTests(source);
  if (scopes.reduce((sum, { assertions }) => sum + 1 + assertions.length, 0) > MAX_CHECKS) return undefined;
  const inline = language.inlineTests ? outermost.map((test) => withAttributes(test, source)) : [];
  const fingerprint = fingerprintOf(source, []);
  const spanOf = ({ start, end }: Span): Span => ({ start, end });
  return {
    errorLine: isMisread(source) ? 1 : tree.errorAt === undefined ? undefined : source.lineOf(tree.errorAt),
    fingerprint,
    productFingerprint: inline.length > 0 ? fingerprintOf(source, inline) : fingerprint,
    inlineTests: inline.map(({ start, end }) => [source.lineOf(start), source.lineOf(end - 1)]),
    executableLines: executableLines(source),
    statements: statementsOf(source),
    functions: functionsOf(source),
    comments: source.comments.map(spanOf),
    strings: source.leaves.filter((leaf) => source.isString(leaf)).map(spanOf),
    scopes,
    disarmings,
    namesUsed: namesUsed(source),
    defaultTimeout: language.defaultTimeout,
  };
}

/** To Python a bare CR ends a comment, and to git and the grammar it does not. In Latin-1, é and è decode alike. */
function isMisread(source: Source): boolean {
  const isGarbled = (text: string): boolean => text.includes('\uFFFD');
  if (/\r[^\r\n]/.test(source.text)) return true;
  return isGarbled(source.text) && source.leaves.some((leaf) => isGarbled(source.textOf(leaf)));
}

/** The attributes of an inline test are the nodes before it. */
function withAttributes(test: Span, { root }: Source): Span {
  let start = test.start;
  for (const node of root.children.toReversed()) {
    if (node.end > start) continue;
    if (node.type !== 'attribute_item') break;
    start = node.start;
  }
  return { start, end: test.end };
}

/** The tree's structure carries what brackets and indentation mean, so they need not be compared themselves. */
function fingerprintOf(source: Source<Language>, without: Span[]): string {
  const parts: string[] = [];
  const isProse = (node: SyntaxNode): boolean => source.isProse(node);
  // Some grammars give no node to part of the text.
  const addUnowned = (start: number, end: number): void => {
    if (start === end || (end === start + 1 && source.text[start] === ' ')) return;
    const unowned = source.text.slice(start, end).replace(/[\s;\\\uFEFF]+/g, '');
    if (unowned) parts.push(unowned);
  };
  const add = (node: SyntaxNode, isLast: boolean): void => {
    if (source.isProse(node)) {
      const text = source.textOf(node);
      if (source.language.directives?.test(text)) parts.push(text.replaceAll('\r', '').trim());
    } else if (without.length > 0 && node.parent && within(without, node.start)) return;
    else if (source.isString(node)) {
      const specials = node.children.filter(({ type }) => /interpolation|substitution|variable/.test(type));
      // Whether a backslash escapes depends on the quotes, in some languages.
      const escapes = /\\[^'"]/.test(source.textOf(node))
        ? node.children.filter(({ type }) => type === 'escape_sequence')
        : [];
      parts.push(
        `${node.field}${node.type.replace('encapsed_', '')}${specials.length},${escapes.length}${source.stringOf(node)}`,
      );
    } else if (node.children.length === 0) {
      const isLayout = LAYOUT.has(node.type) || node.type.trim() === '' || (node.type === ',' && isLast);
      if (!isLayout && node.parent) parts.push(`${node.field ?? ''}:${source.textOf(node)}`);
    } else {
      const isWrapper = node.type === 'parenthesized_expression' && !source.textOf(node).includes('?.');
      const [onlyChild] = isWrapper ? node.children.filter((child) => child.named && !source.isProse(child)) : [];
      if (onlyChild && node.children.length === 3) {
        add({ ...onlyChild, field: node.field }, isLast);
        return;
      }
      parts.push(`<${node.field ?? ''}:${node.type}`);
      const code = node.children.some(isProse) ? node.children.filter((child) => !isProse(child)) : node.children;
      const isList = CLOSERS.has(code.at(-1)?.type ?? '') && !/token_tree|subscript/.test(node.type);
      const last = isList && code.at(-3)?.type !== ',' ? code.at(-2) : undefined;
      let done = node.start;
      for (const child of node.children) {
        addUnowned(done, child.start);
        add(child, child === last);
        done = child.end;
      }
      addUnowned(done, node.end);
      parts.push('>');
    }
  };
  add(source.root, false);
  return createHash('sha256').update(parts.join('\0')).digest('base64');
}

/** Lines with a name, a value or a jump. Brackets, `else`, imports and types alone do not run. */
function executableLines(source: Source<Language>): number[] {
  const lines = new Set<number>();
  walk(source.root, (node) => {
    if (source.isProse(node) || (node.named && source.language.inert.has(node.type))) return false;
    if (node.children.length > 0 && !source.isString(node)) return true;
    if (node.end === node.start || !(node.named || RUNS_ALONE.test(node.type))) return false;
    for (let line = source.lineOf(node.start); line <= source.lineOf(node.end - 1); line++) lines.add(line);
    return false;
  });
  return [...lines];
}

function statementsOf(source: Source<Language>): Outline['statements'] {
  const statements: Outline['statements'] = [];
  const add = (node: SyntaxNode, inFunction: boolean): void => {
    const isList = !node.parent || HOLDS_STATEMENTS.test(node.type);
    for (const child of node.children) {
      if (!child.named || source.isProse(child)) continue;
      if (isList) statements.push([source.lineOf(child.start), source.lineOf(child.end - 1), inFunction]);
      if (child.children.length > 0) add(child, inFunction || source.language.functions.has(child.type));
    }
  };
  add(source.root, false);
  return statements;
}

function functionsOf(source: Source<Language>): Outline['functions'] {
  const functions: Outline['functions'] = [];
  const codeIn = (node: SyntaxNode): SyntaxNode[] => node.children.filter((one) => one.named && !source.isProse(one));
  walk(source.root, (node) => {
    if (!node.named || !source.language.functions.has(node.type)) return true;
    let code = node.children.find(({ field }) => field === 'body') ?? codeIn(node).at(-1);
    while (code && HOLDS_STATEMENTS.test(code.type)) code = codeIn(code)[0];
    const { start } = node.parent?.type === 'decorated_definition' ? node.parent : node;
    if (code) functions.push([source.lineOf(start), source.lineOf(code.start), source.lineOf(node.end - 1)]);
    return true;
  });
  return functions;
}

function namesUsed(source: Source<Language>): string[] {
  const isDefinition = ({ field, parent }: SyntaxNode): boolean =>
    field === 'name' &&
    parent !== undefined &&
    (source.language.functions.has(parent.type) || parent.type === 'variable_declarator');
  const names = source.leaves.filter((leaf) => /identifier$|^name$/.test(leaf.type) && !isDefinition(leaf));
  return [...new Set(names.map((leaf) => source.textOf(leaf)))];
}
