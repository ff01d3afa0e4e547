import type { Marker } from '../model/outline.ts';
import { lastStartingBy, type Span } from './spans.ts';
import { fieldOf, isComment, itemsOf, nodeTypes, type SyntaxNode, type SyntaxTree, walk } from './tree.ts';

const ARGUMENTS = nodeTypes('arguments argument_list value_arguments token_tree');
const BESIDE_CALLEE = nodeTypes('type_arguments type_argument_list block do_block annotated_lambda');
const TOKENS = /[\p{L}\w]+|[^\s(),;\\]/gu;
/** Nearly every leaf, and far quicker to tell. */
const ONE_TOKEN = /^(?:\w+|[.:={}[\]])$/;
const MAX_CALLEE_LENGTH = 200;

/** What a grammar calls the kinds of node that every language has. */
export interface Vocabulary {
  strings: ReadonlySet<string>;
  functions: ReadonlySet<string>;
  calls: ReadonlySet<string>;
  /** What continues a chain of calls, such as a member access. */
  links: ReadonlySet<string>;
  /** Branches, and handlers of errors. */
  conditions: ReadonlySet<string>;
  /** Imports, types and the like: nothing in them runs. */
  inert: ReadonlySet<string>;
  /** Documentation that the grammar does not call a comment. */
  isProse?(node: SyntaxNode): boolean;
  /** Names that this node gives to something else, as `[name, what it stands for]`. */
  aliases?(node: SyntaxNode, source: Source): [string, string][];
}

/** Tried on the shape of a node (see `Source.shape`). A first group is the amount. */
export type MarkerRule = [pattern: RegExp, kind: Marker['kind'], conditional?: 'conditional'];

/** A parsed file, and the ways to read its nodes that do not depend on layout, comments or quote style. */
export class Source<L extends Vocabulary = Vocabulary> {
  readonly text: string;
  readonly root: SyntaxNode;
  readonly language: L;
  /** In order and without comments. A whole string is one leaf. */
  readonly leaves: SyntaxNode[] = [];
  readonly comments: SyntaxNode[] = [];
  private readonly aliases = new Map<string, string>();
  private readonly paths = new Map<SyntaxNode, string>();
  private readonly lines: Span[];

  constructor({ text, root }: SyntaxTree, language: L) {
    this.text = text;
    this.root = root;
    this.language = language;
    this.lines = Array.from(text.matchAll(/\n/g), ({ index }) => ({ start: index + 1, end: index + 1 }));
    walk(root, (node) => {
      if (this.isProse(node)) this.comments.push(node);
      else if (node.children.length > 0 && !this.isString(node)) return true;
      else if (node.end > node.start && node.type !== 'line_continuation') this.leaves.push(node);
      return false;
    });
    walk(root, (node) => {
      for (const [name, meaning] of language.aliases?.(node, this) ?? []) this.aliases.set(name, this.resolve(meaning));
    });
  }

  isProse(node: SyntaxNode): boolean {
    return isComment(node) || this.language.isProse?.(node) === true;
  }

  isString(node: SyntaxNode | undefined): boolean {
    return node?.named === true && this.language.strings.has(node.type);
  }

  textOf(span: Span | undefined): string {
    return span ? this.text.slice(span.start, span.end) : '';
  }

  /** From 1, as an editor counts. */
  lineOf(at: number): number {
    return lastStartingBy(this.lines, at) + 2;
  }

  leavesIn({ start, end }: Span): SyntaxNode[] {
    return this.leaves.slice(lastStartingBy(this.leaves, start - 1) + 1, lastStartingBy(this.leaves, end - 1) + 1);
  }

  /** A string in double quotes, however it was written. */
  stringOf(node: SyntaxNode): string {
    const written = this.textOf(node).replace(/\\(?=['"`])|\r/g, '');
    const [, prefix = '', , content = written] = /^(\w{0,2})("""|'''|['"`])(.*)\2$/s.exec(written) ?? [];
    return `"${prefix && `${prefix.toLowerCase()}:`}${content}"`;
  }

  /** Words, strings and signs, less what a formatter changes: layout, quote style, round brackets, separators. */
  tokens(span: Span): string[] {
    const tokens: string[] = [];
    for (const leaf of this.leavesIn(span)) {
      const text = this.textOf(leaf);
      if (this.isString(leaf)) tokens.push(this.stringOf(leaf));
      else if (ONE_TOKEN.test(text)) tokens.push(text);
      else for (const token of text.match(TOKENS) ?? []) tokens.push(token);
    }
    return tokens;
  }

  /** The start of a span's code on one line, with each string as `"_"` and a leading alias resolved. */
  shape(span: Span | undefined, most = 200): string {
    if (!span) return '';
    let shape = '';
    let previousEnd = Infinity;
    for (let index = lastStartingBy(this.leaves, span.start - 1) + 1; shape.length < most; index++) {
      const leaf = this.leaves[index];
      if (!leaf || leaf.start >= span.end) break;
      shape += `${leaf.start > previousEnd ? ' ' : ''}${this.isString(leaf) ? '"_"' : this.textOf(leaf)}`;
      previousEnd = leaf.end;
    }
    return this.resolve(shape.replace(/(?<=[([.]) |,? (?=[)\]])| (?=[.,]|->)/g, ''));
  }

  /** A name or title as written, whatever its quotes. */
  nameOf(span: Span | undefined): string {
    return span ? this.tokens(span).join(' ').replace(/^"|"$/g, '').slice(0, 500) : '';
  }

  /** What a call calls, with inner arguments emptied: `it.each` or `expect().not.toBe`. Empty for any other node. */
  callee(node: SyntaxNode | undefined): string {
    if (!node || !this.language.calls.has(node.type)) return '';
    return this.resolve(this.pathOf(node).replace(/\(\)$/, ''));
  }

  argumentList(call: SyntaxNode | undefined): SyntaxNode | undefined {
    return call?.children.find(({ type }) => ARGUMENTS.has(type));
  }

  argumentsOf(call: SyntaxNode | undefined): SyntaxNode[] {
    return itemsOf(this.argumentList(call));
  }

  /** The name of a function, or of the variable or property that it is given to. */
  functionName(node: SyntaxNode): string | undefined {
    const holder = node.parent?.type === 'expression_list' ? node.parent.parent : node.parent;
    const isGiven = /declarator|declaration|assignment|^pair$/.test(holder?.type ?? '');
    const target = isGiven
      ? holder?.children.find(({ field }) => /^(?:name|left|key|pattern)$/.test(field ?? ''))
      : undefined;
    const name = fieldOf(node, 'name') ?? target;
    return name && /[\w$]+[?!]?$/.exec(this.textOf(name).slice(-100))?.[0];
  }

  /** The first rule of each kind that matches a decorator, an annotation, an option or a statement. */
  markers(span: Span, rules: readonly MarkerRule[], shape = this.shape(span, 2000)): Marker[] {
    const markers: Marker[] = [];
    for (const [pattern, kind, conditional] of rules) {
      const match = pattern.exec(shape);
      if (!match || markers.some((marker) => marker.kind === kind)) continue;
      markers.push({
        kind,
        line: this.lineOf(span.start),
        conditional: conditional !== undefined,
        condition: shape.replace(/"_"|[\s,();]/g, ''),
        amount: match[1] === undefined ? undefined : Number(match[1].replaceAll('_', '')),
      });
    }
    return markers;
  }

  private resolve(code: string): string {
    return this.aliases.size === 0 ? code : code.replace(/(?<=^[@[]?)[\w$]+/, (name) => this.aliases.get(name) ?? name);
  }

  private pathOf(node: SyntaxNode): string {
    if (ARGUMENTS.has(node.type)) return '()';
    if (BESIDE_CALLEE.has(node.type) || isComment(node) || this.language.functions.has(node.type)) return '';
    if (this.isString(node))
      return node.field === 'index' ? `.${this.nameOf(node)}` : node.field === 'arguments' ? '()' : '"_"';
    if (node.children.length === 0) return /^[[\]]$/.test(node.type) ? '' : this.textOf(node);
    let path = this.paths.get(node);
    if (path === undefined) {
      path = node.children.reduce((sum, child) => (sum + this.pathOf(child)).slice(-MAX_CALLEE_LENGTH), '');
      this.paths.set(node, path);
    }
    return path;
  }
}
