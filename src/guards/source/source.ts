import type { Language } from './language.ts';
import { mask } from './mask.ts';
import { lastStartingBy, type Span } from './spans.ts';

/** Longer source is not read.  */
export const MAX_SOURCE_LENGTH = 2 * 1024 * 1024;

/** A line that holds code, from its first character that is not blank. */
export interface Line extends Span {
  indent: number;
  /** The nearest line above that is indented less. */
  parent?: Line;
  /** Where the lines indented under this one end. */
  blockEnd: number;
}

const TOKEN = /"_*"|\w+|[^\s(),;\\]/g;

/** Source text with just enough structure to find statements: brackets and indentation. No grammar. */
export class Source {
  readonly text: string;
  readonly language: Language;
  readonly code: string;
  readonly comments: Span[];
  readonly lines: Line[];
  /** False when brackets do not pair up, so the file was probably misread. */
  readonly balanced: boolean;
  private readonly closers: Int32Array;
  private lineStarts?: Span[];

  constructor(text: string, language: Language) {
    this.text = text;
    this.language = language;
    ({ code: this.code, comments: this.comments } = mask(text, language));
    this.lines = readLines(this.code);
    this.closers = new Int32Array(text.length);
    const open: number[] = [];
    let stray = false;
    for (const bracket = /[()[\]{}]/g; bracket.test(this.code); ) {
      const index = bracket.lastIndex - 1;
      if ('([{'.includes(this.code.charAt(index))) open.push(index);
      else if (open.length > 0) this.closers[open.pop() ?? 0] = index;
      else stray = true;
    }
    this.balanced = language === 'ruby' || (!stray && open.length === 0);
  }

  /** Just past the bracket that closes the one at `at`, or past `at` itself when there is none. */
  past(at: number): number {
    return (this.closers[at] || at) + 1;
  }

  /** The match of a sticky pattern at one place. */
  matchAt(pattern: RegExp, at: number): RegExpExecArray | null {
    pattern.lastIndex = at;
    return pattern.exec(this.code);
  }

  skipBlank(at: number): number {
    return at + (this.matchAt(/\s*/y, at)?.[0].length ?? 0);
  }

  /** The items between the bracket at `open` and its partner. */
  items(open: number): Span[] {
    const close = this.past(open) - 1;
    const items: Span[] = [];
    for (let start = this.skipBlank(open + 1); start < close; ) {
      let end = start;
      while (end < close && this.code[end] !== ',') end = this.past(end);
      items.push({ start, end });
      start = this.skipBlank(end + 1);
    }
    return items;
  }

  /** The start of a span's code: enough to recognise it, and short so that nesting cannot cost quadratic time. */
  peek({ start, end }: Span, most = 200): string {
    return this.code.slice(start, Math.min(end, start + most));
  }

  /** Words, strings and operators, less what a formatter changes: layout, quote style, round brackets, separators. */
  tokens({ start, end }: Span): string[] {
    let at = start;
    return (this.code.slice(start, end).match(TOKEN) ?? []).map((token) => {
      if (token[0] !== '"') return token;
      at = this.code.indexOf('"', at) + token.length;
      const literal = this.text.slice(at - token.length, at);
      return `"${literal.replace(/^(?:"""|'''|.)|(?:"""|'''|.)$|\\(?=['"`])|\r/g, '')}"`;
    });
  }

  lineAt(at: number): Line {
    return this.lines[lastStartingBy(this.lines, at)] ?? { start: at, end: at, indent: 0, blockEnd: at };
  }

  /** From 1, as an editor counts. */
  lineNumber(at: number): number {
    this.lineStarts ??= Array.from(this.text.matchAll(/\n/g), ({ index }) => ({ start: index + 1, end: index + 1 }));
    return lastStartingBy(this.lineStarts, at) + 2;
  }
}

function readLines(code: string): Line[] {
  const lines: Line[] = [];
  const open: Line[] = [];
  let next = 0;
  for (const text of code.split('\n')) {
    const index = next;
    next += text.length + 1;
    const indent = text.search(/\S/);
    if (indent < 0) continue;
    const line: Line = { start: index + indent, end: index + text.trimEnd().length, indent, blockEnd: code.length };
    // A line such as `) -> None:` finishes the header above it.
    const continues = ')]'.includes(text.charAt(indent));
    for (let last = open.at(-1); !continues && last && last.indent >= indent; last = open.at(-1)) {
      last.blockEnd = index;
      open.pop();
    }
    line.parent = open.at(-1);
    if (continues) line.blockEnd = line.end;
    else open.push(line);
    lines.push(line);
  }
  return lines;
}
