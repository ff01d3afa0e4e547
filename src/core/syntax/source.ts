import type { Marker } from '../model/outline.ts';
import type { SyntaxTree } from './packed.ts';
import { lastStartingBy, lineAmong, type Span } from './spans.ts';
import { fieldOf, isComment, itemsOf, nodeTypes, SyntaxNode, walk } from './tree.ts';

const ARGUMENTS = nodeTypes('arguments argument_list value_arguments token_tree');
const BESIDE_CALLEE = nodeTypes('type_arguments type_argument_list block do_block annotated_lambda');
const TOKENS = /[\p{L}\w]+|[^\s(),;\\]/gu;
/** Nearly every leaf, and far quicker to tell. */
const ONE_TOKEN = /^(?:\w+|[.:={}[\]])$/;
const NO_TOKEN = nodeTypes('( ) , ;');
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

interface Aliases {
  meanings: Map<string, string>;
  /** The nodes that give them, in order. */
  givenIn: Span[];
  /** How many nodes were known to hold none. */
  passedOver: number;
}

/** A parsed file, and the ways to read its nodes that do not depend on layout, comments or quote style. */
export class Source<L extends Vocabulary = Vocabulary> {
  readonly text: string;
  readonly root: SyntaxNode;
  readonly language: L;
  private readonly lineStarts: readonly number[];
  private readonly paths = new Map<number, string>();
  private readonly callees = new Map<number, string>();
  private readonly hasNoAlias?: (node: SyntaxNode) => boolean;
  private found?: Aliases;
  /** The next span is as a rule near the last one. */
  private lastLeaf?: SyntaxNode;

  constructor(tree: SyntaxTree, language: L, hasNoAlias?: (node: SyntaxNode) => boolean) {
    this.hasNoAlias = hasNoAlias;
    this.text = tree.text;
    this.lineStarts = tree.lineStarts;
    this.root = new SyntaxNode(tree);
    this.language = language;
  }

  get aliases(): Aliases {
    if (this.found) return this.found;
    // Set first, as an alias may be written with an earlier one.
    const found: Aliases = { meanings: new Map(), givenIn: [], passedOver: 0 };
    this.found = found;
    walk(this.root, (node) => {
      if (node.isLeaf) return false;
      if (this.hasNoAlias?.(node)) {
        found.passedOver++;
        return false;
      }
      for (const [name, meaning] of this.language.aliases?.(node, this) ?? []) {
        found.meanings.set(name, this.resolve(meaning));
        found.givenIn.push(node);
      }
      return true;
    });
    this.callees.clear();
    return found;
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
    return lineAmong(this.lineStarts, at);
  }

  spanOfLine(line: number): Span {
    const { length } = this.text;
    return { start: this.lineStarts[line - 1] ?? length, end: this.lineStarts[line] ?? length + 1 };
  }

  /** In order and without comments, until they hold `most` characters. A whole string is one leaf, and counts as three. */
  leavesIn({ start, end }: Span, most = this.text.length * 3): SyntaxNode[] {
    const leaves: SyntaxNode[] = [];
    let from = this.lastLeaf ?? this.root;
    while (from.parent && (from.start > start || from.end < end)) from = from.parent;
    if (end > start) this.gather(from, start, end, leaves, most);
    this.lastLeaf = leaves[0] ?? this.lastLeaf;
    return leaves;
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
      if (NO_TOKEN.has(leaf.type)) continue;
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
    for (const leaf of this.leavesIn(span, most)) {
      if (shape.length >= most) break;
      if (leaf.start > previousEnd) shape += ' ';
      shape += this.isString(leaf) ? '"_"' : this.textOf(leaf);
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
    const callee = this.callees.get(node.at) ?? this.resolve(this.pathOf(node).replace(/\(\)$/, ''));
    this.callees.set(node.at, callee);
    return callee;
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

  /** Gives the room that is left. */
  private gather(node: SyntaxNode, start: number, end: number, leaves: SyntaxNode[], most: number): number {
    if (this.isProse(node)) return most;
    const isString = this.isString(node);
    if (isString || node.isLeaf) {
      if (node.start < start || node.end === node.start || node.type === 'line_continuation') return most;
      leaves.push(node);
      return most - (isString ? 3 : node.end - node.start);
    }
    const { children } = node;
    let room = most;
    for (let index = start > node.start ? Math.max(0, lastStartingBy(children, start)) : 0; room > 0; index++) {
      const child = children[index];
      if (!child || child.start >= end) break;
      room = this.gather(child, start, end, leaves, room);
    }
    return room;
  }

  private resolve(code: string): string {
    const meanings = this.language.aliases && this.aliases.meanings;
    const [lead, name] = (meanings?.size && /^[@[]?([\w$]+)/.exec(code)) || [];
    const meaning = name && meanings?.get(name);
    return lead && meaning ? lead.slice(0, -name.length) + meaning + code.slice(lead.length) : code;
  }

  private pathOf(node: SyntaxNode): string {
    if (ARGUMENTS.has(node.type)) return '()';
    if (BESIDE_CALLEE.has(node.type) || isComment(node) || this.language.functions.has(node.type)) return '';
    if (this.isString(node))
      return node.field === 'index' ? `.${this.nameOf(node)}` : node.field === 'arguments' ? '()' : '"_"';
    if (node.children.length === 0) return node.type === '[' || node.type === ']' ? '' : this.textOf(node);
    let path = this.paths.get(node.at);
    if (path === undefined) {
      path = node.children.reduce((sum, child) => (sum + this.pathOf(child)).slice(-MAX_CALLEE_LENGTH), '');
      this.paths.set(node.at, path);
    }
    return path;
  }
}
