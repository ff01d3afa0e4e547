import type { SyntaxTree } from '../../../../src/core/syntax/packed.ts';
import { findAll, SyntaxNode } from '../../../../src/core/syntax/tree.ts';

/** How people write tests, told by the look of the text, so that it owes nothing to the reader under test. */
interface Habits {
  files: RegExp;
  /** Matches a test's declaration, with what to write in its place to skip it. */
  skip: [RegExp, string];
  /** Matches the start of a statement that asserts. */
  assertion: RegExp;
  nothing?: string;
  comment?: string;
  /** Either quote makes the same string. */
  freeQuotes?: boolean;
}

const JUNIT: Habits['skip'] = [/^[ \t]*@Test\b/gm, '@Disabled("later") $&'];
const HABITS: Habits[] = [
  {
    files: /\.(?:test|spec)\.[cm]?[jt]sx?$/,
    skip: [/^[ \t]*(?:it|test)(?=\(\s*['"`]|\.each\()/gm, '$&.skip'],
    assertion: /^(?:await )?(?:expect|assert(?:\.\w+)?)\(/,
    nothing: ';',
    freeQuotes: true,
  },
  {
    files: /(?:^|\/)test_\w+\.py$/,
    skip: [/^( {0,4})(?:async )?def test_/gm, '$1@pytest.mark.skip\n$&'],
    assertion: /^(?:assert\b|self\.assert\w+\(|with pytest\.raises\()/,
    nothing: 'pass',
    comment: '#',
    freeQuotes: true,
  },
  {
    files: /_test\.go$/,
    skip: [/^func Test\w*\(t \*testing\.T\) \{$/gm, '$&\nt.Skip("later")'],
    assertion: /^(?:t\.(?:Error|Fatal)f?|(?:assert|require)\.\w+)\(/,
  },
  { files: /Test\.java$/, skip: JUNIT, assertion: /^(?:assert\w+|fail)\(/, nothing: ';' },
  { files: /Test\.kt$/, skip: JUNIT, assertion: /^(?:assert\w+|fail)[(<]/, nothing: 'Unit' },
  {
    files: /_(?:spec|test)\.rb$/,
    skip: [/^([ \t]*)it(?= ['"{].*(?: do|\})$)/gm, '$1xit'],
    assertion: /^(?:expect ?[({]|is_expected\.|assert\w* )/,
    nothing: 'nil',
    comment: '#',
    freeQuotes: true,
  },
  {
    files: /\.rs$/,
    skip: [/^[ \t]*#\[(?:\w+::)?test\]/gm, '$&\n#[ignore]'],
    assertion: /^assert(?:_eq|_ne)?!/,
  },
  { files: /Tests?\.cs$/, skip: [/\[(Fact|Theory)\]/g, '[$1(Skip = "later")]'], assertion: /^Assert\./, nothing: ';' },
  {
    files: /Test\.php$/,
    skip: [/^[ \t]*public function test\w+\(.*\s+\{$/gm, '$&\n$$this->markTestSkipped();'],
    assertion: /^(?:\$this->|self::)(?:assert|expectException)/,
    nothing: ';',
    freeQuotes: true,
  },
];

const HOLDS_STATEMENTS = /block$|^(?:statement_list|compound_statement|body_statement|block_body|lambda_literal)$/;
const IS_TEXT = /string|comment|heredoc|nowdoc|regex|jsx_text/;

export interface Edit {
  line: number;
  text: string;
}

export function habitsOf(path: string): Habits | undefined {
  return HABITS.find(({ files }) => files.test(path));
}

function edit(text: string, start: number, end: number, written: string): Edit {
  return { line: text.slice(0, start).split('\n').length, text: text.slice(0, start) + written + text.slice(end) };
}

function textsOf(tree: SyntaxTree): SyntaxNode[] {
  return findAll(new SyntaxNode(tree), ({ type, named }) => named && IS_TEXT.test(type));
}

const holds = (nodes: SyntaxNode[], at: number) => nodes.some(({ start, end }) => start < at && at < end);

/** One edit for each test, made when called. */
export function skips(tree: SyntaxTree, { skip: [declaration, skipped] }: Habits): (() => Edit)[] {
  const texts = textsOf(tree);
  return [...tree.text.matchAll(declaration)]
    .filter(({ index }) => !holds(texts, index))
    .map(({ index, 0: found }) => () => {
      const here = Object.assign(new RegExp(declaration, 'my'), { lastIndex: index });
      return { ...edit(tree.text, index, index, found), text: tree.text.replace(here, skipped) };
    });
}

/** One edit for each assertion. Those before a file's first test may be the product's own. */
export function deletions(tree: SyntaxTree, habits: Habits): (() => Edit)[] {
  const [text, root] = [tree.text, new SyntaxNode(tree)];
  const from = root.type === 'source_file' && text.includes('#[cfg(test)]') ? text.search(habits.skip[0]) : 0;
  return findAll(root, ({ parent, start }) => start >= from && HOLDS_STATEMENTS.test(parent?.type ?? ''))
    .filter(({ start, end }) => habits.assertion.test(text.slice(start, Math.min(end, start + 100))))
    .map(
      ({ start, end }) =>
        () =>
          edit(text, start, end, habits.nothing ?? ''),
    );
}

/** Breaks lists over lines, adds comments, changes quotes, doubles the indent, and may change the line ends. */
export function reformatted(tree: SyntaxTree, { comment = '//', freeQuotes }: Habits, random: () => number): string {
  const [text, root] = [tree.text, new SyntaxNode(tree)];
  const texts = textsOf(tree);
  const changes: [start: number, end: number, written: string][] = [];
  const hasHeredoc = texts.some(({ type }) => type === 'heredoc_beginning');
  for (const { type, parent, start, end } of findAll(root, () => true)) {
    if (random() < 0.5 || holds(texts, start)) continue;
    const isInList = /argument/.test(parent?.type ?? '') && parent?.children[0]?.type === '(' && !hasHeredoc;
    if (isInList && (type === '(' || type === ',')) {
      changes.push([
        end,
        end,
        random() < 0.2 ? ` ${comment} assert(it.skip) "\n${' '.repeat(60)}` : `\n${' '.repeat(60)}`,
      ]);
    }
    const plain = freeQuotes && /string$/.test(type) && /^(['"])([\w ./-]*)\1$/.exec(text.slice(start, end));
    if (plain) changes.push([start, end, plain[1] === '"' ? `'${plain[2]}'` : `"${plain[2]}"`]);
  }
  for (const { index, 0: indent } of text.matchAll(/^[ \t]+/gm)) {
    if (!holds(texts, index) && !hasHeredoc) changes.push([index, index, indent]);
  }
  changes.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const pieces = changes.map(([start, , written], at) => text.slice(changes[at - 1]?.[1] ?? 0, start) + written);
  const result = pieces.join('') + text.slice(changes.at(-1)?.[1] ?? 0);
  return random() < 0.3 ? result.replace(/\r?\n/g, '\r\n') : result;
}
