import type { Excerpt } from '../model/outline.ts';
import type { Language } from './language.ts';
import type { Source } from './source.ts';
import { lastStartingBy, overlaps, type Span } from './spans.ts';
import { holdsStatements, type SyntaxNode } from './tree.ts';

const RUNS_ALONE = /^(?:return|break|continue|next|throw|raise|yield|true|false|null)$/;

/** Given `lines`, it visits only the nodes that reach into one of them. */
export function excerptOf(source: Source<Language>, lines?: readonly number[]): Excerpt {
  const excerpt: Excerpt = { executableLines: new Set(), statements: [], functions: [], comments: [], strings: [] };
  if (lines?.length === 0) return excerpt;
  const wanted = lines && spansOf(lines, source);

  const visit = (node: SyntaxNode, inFunction: boolean, inInert: boolean, inString: boolean): void => {
    const { start, end } = node;
    if (source.isProse(node)) {
      if (!inString) excerpt.comments.push({ start, end });
      return;
    }
    const isString = source.isString(node);
    const isFunction = node.named && source.language.functions.has(node.type);
    const inert = inInert || isInert(node, source);
    if (isString && !inString) excerpt.strings.push({ start, end });
    if (!inert && !inString && isExecutableLeaf(node, source))
      for (let line = source.lineOf(start), last = source.lineOf(end - 1); line <= last; line++)
        excerpt.executableLines.add(line);
    if (isFunction) excerpt.functions.push(...linesOfFunction(node, source));

    if (node.isLeaf) return;
    const isWhollyWanted = wanted === undefined || end <= (wanted[lastStartingBy(wanted, start)]?.end ?? 0);
    const isList = holdsStatements(node);
    for (const child of node.children) {
      if (!isWhollyWanted && !overlaps(wanted, withDecorators(child))) continue;
      if (isList && child.named && !source.isProse(child))
        excerpt.statements.push([source.lineOf(child.start), source.lineOf(child.end - 1), inFunction || isFunction]);
      visit(child, inFunction || isFunction, inert, inString || isString);
    }
  };
  visit(source.root, false, false, false);
  return excerpt;
}

/** In order, with lines that follow each other joined. */
function spansOf(lines: readonly number[], source: Source): Span[] {
  const spans: Span[] = [];
  for (const line of lines.toSorted((a, b) => a - b)) {
    const [span, last] = [source.spanOfLine(line), spans.at(-1)];
    if (last && last.end >= span.start) last.end = span.end;
    else spans.push(span);
  }
  return spans;
}

export function holdsExecutable(node: SyntaxNode, source: Source<Language>): boolean {
  if (source.isProse(node) || isInert(node, source)) return false;
  return isExecutableLeaf(node, source) || node.children.some((child) => holdsExecutable(child, source));
}

/** A name, a value or a jump. Brackets and `else` alone do not run. */
function isExecutableLeaf(node: SyntaxNode, source: Source): boolean {
  if (!node.isLeaf && !source.isString(node)) return false;
  return node.end > node.start && (node.named || RUNS_ALONE.test(node.type));
}

function isInert({ named, type }: SyntaxNode, { language }: Source): boolean {
  return named && language.inert.has(type);
}

function withDecorators(node: SyntaxNode): SyntaxNode {
  return node.parent?.type === 'decorated_definition' ? node.parent : node;
}

function linesOfFunction(node: SyntaxNode, source: Source): Excerpt['functions'] {
  const codeIn = ({ children }: SyntaxNode): SyntaxNode[] =>
    children.filter((one) => one.named && !source.isProse(one));
  let code = node.children.find(({ field }) => field === 'body') ?? codeIn(node).at(-1);
  while (code && holdsStatements(code)) code = codeIn(code)[0];
  if (!code) return [];
  return [[source.lineOf(withDecorators(node).start), source.lineOf(code.start), source.lineOf(node.end - 1)]];
}
