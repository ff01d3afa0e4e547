import type { Disarming, Excerpt, Outline, OutlineScope } from '../model/outline.ts';
import { excerptOf, holdsExecutable } from './excerpt.ts';
import type { KnownTests } from './known-tests.ts';
import type { Language } from './language.ts';
import { SLOTS, type SyntaxTree } from './packed.ts';
import { isSameCode } from './same-code.ts';
import { Source } from './source.ts';
import { lastStartingBy, type Span } from './spans.ts';
import { readTests, type Tests } from './tests.ts';
import { type SyntaxNode, walk } from './tree.ts';

const MAX_CHECKS = 20_000;
/** A test or an assertion takes at least this many nodes. */
const NODES_IN_A_CHECK = 3;

/** Undefined when the file holds more tests and assertions than we are willing to compare. */
export function outlineOf(tree: SyntaxTree, language: Language, known?: KnownTests): FileOutline | undefined {
  const outline = new FileOutline(tree, language, known);
  if (tree.nodes.length / SLOTS <= MAX_CHECKS * NODES_IN_A_CHECK) return outline;
  const checks = outline.scopes.reduce((sum, { assertions }) => sum + 1 + assertions.length, 0);
  return checks > MAX_CHECKS ? undefined : outline;
}

/** It keeps the packed tree and its answers, and no node: a change may hold thousands of files. */
export class FileOutline implements Outline {
  readonly tree: SyntaxTree;
  readonly errorLine?: number;
  readonly inlineTests: [number, number][];
  readonly defaultTimeout?: number;
  private readonly language: Language;
  private readonly inline: Span[];
  /** In a history: shared by the versions of one file. */
  readonly known?: KnownTests;
  private tests?: Tests;
  private names?: Set<string>;

  constructor(tree: SyntaxTree, language: Language, known?: KnownTests) {
    this.tree = tree;
    this.known = known;
    this.language = language;
    this.defaultTimeout = language.defaultTimeout;
    const source = this.source();
    this.errorLine = isMisread(source) ? 1 : tree.errorAt === undefined ? undefined : source.lineOf(tree.errorAt);
    this.inline = inlineTestsOf(source);
    this.inlineTests = this.inline.map(({ start, end }) => [source.lineOf(start), source.lineOf(end - 1)]);
  }

  get hasStatements(): boolean {
    const source = this.source();
    return source.root.children.some((node) => node.named && !source.isProse(node));
  }

  get runs(): boolean {
    const source = this.source();
    return holdsExecutable(source.root, source);
  }

  get scopes(): readonly OutlineScope[] {
    return this.readTests().scopes;
  }

  get disarmings(): readonly Disarming[] {
    return this.readTests().disarmings;
  }

  get namesUsed(): ReadonlySet<string> {
    this.names ??= namesUsed(this.source());
    return this.names;
  }

  excerpt(lines?: readonly number[]): Excerpt {
    return excerptOf(this.source(), lines);
  }

  /** Whether the two differ only in comments and formatting: as a whole, and when their inline tests are left out. */
  compare(other: FileOutline): { sameCode: boolean; sameProduct: boolean } {
    const [ours, theirs] = [this.source(), other.source()];
    const sameCode = isSameCode({ source: ours, without: [] }, { source: theirs, without: [] });
    if (this.inline.length + other.inline.length === 0) return { sameCode, sameProduct: sameCode };
    const sameProduct = isSameCode({ source: ours, without: this.inline }, { source: theirs, without: other.inline });
    return { sameCode, sameProduct };
  }

  private readTests(): Tests {
    this.tests ??= readTests(this.tree, this.language, this.tree.errorAt === undefined ? this.known : undefined);
    return this.tests;
  }

  private source(): Source<Language> {
    return new Source(this.tree, this.language);
  }
}

/** To Python a bare CR ends a comment, and to git and the grammar it does not. In Latin-1, é and è decode alike. */
function isMisread(source: Source): boolean {
  const isGarbled = (text: string): boolean => text.includes('\uFFFD');
  if (source.text.includes('\r') && /\r[^\r\n]/.test(source.text)) return true;
  return isGarbled(source.text) && source.leavesIn(source.root).some((leaf) => isGarbled(source.textOf(leaf)));
}

/** The outermost tests and suites, each with its attributes, which are the nodes before it. */
function inlineTestsOf(source: Source<Language>): Span[] {
  const { language, root } = source;
  const mayHoldTest = (node: SyntaxNode): boolean => language.inlineTests?.test(source.textOf(node)) === true;
  const tests: Span[] = [];
  walk(root, (node) => {
    if (!node.named || source.isString(node) || source.isProse(node)) return false;
    if (!language.inlineTests || !language.block(node, source)) return mayHoldTest(node);
    let { start } = node;
    for (let index = lastStartingBy(root.children, start); index >= 0; index--) {
      const before = root.children[index];
      if (!before || before.end > start) continue;
      if (before.type !== 'attribute_item') break;
      start = before.start;
    }
    tests.push({ start, end: node.end });
    return false;
  });
  return tests;
}

function namesUsed(source: Source<Language>): Set<string> {
  const isDefinition = ({ field, parent }: SyntaxNode): boolean =>
    field === 'name' &&
    parent !== undefined &&
    (source.language.functions.has(parent.type) || parent.type === 'variable_declarator');
  const names = source
    .leavesIn(source.root)
    .filter((leaf) => /identifier$|^name$/.test(leaf.type) && !isDefinition(leaf));
  return new Set(names.map((leaf) => source.textOf(leaf)));
}
