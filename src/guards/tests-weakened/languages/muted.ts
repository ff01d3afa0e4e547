import type { Source } from '../../source/source.ts';
import type { Span } from '../../source/spans.ts';

/** A handler that does one of these still fails the test. */
const REPORTS = /\b(?:throw|raise|reject|flunk|fail\w*|assert\w*|expect)\b|\b(?:done|next|cb|callback)\(\w/;
const HANDLER_LENGTH = 1000;

/** The bracket that each match of `opener` ends on. */
export function bracketsAfter(source: Source, opener: RegExp): Span[] {
  return Array.from(source.code.matchAll(opener), ({ 0: text, index }) => ({
    start: index,
    end: source.past(index + text.length - 1),
  }));
}

/** The lines indented under each match of `header`. */
export function blocksUnder(source: Source, header: RegExp): Span[] {
  return Array.from(source.code.matchAll(header), ({ index }) => ({
    start: index,
    end: source.lineAt(index).blockEnd,
  }));
}

/** `try { … }` whose `catch` takes a failed assertion and says nothing. */
export function silentTryBraces(source: Source, catchesFailure: RegExp): Span[] {
  return bracketsAfter(source, /\btry\s*\{/g).filter(({ end }) => {
    const clause = /\s*catch\s*(?:\([^()]{0,200}\)\s*)?\{/y;
    for (let found = source.matchAt(clause, end); found; ) {
      const start = found.index + found[0].length - 1;
      const handler = { start, end: source.past(start) };
      if (catchesFailure.test(found[0])) return !REPORTS.test(source.peek(handler, HANDLER_LENGTH));
      found = source.matchAt(clause, handler.end);
    }
    return false;
  });
}

/** The same where blocks are indented: from the line that opens the block to a silent `handler` line. */
export function silentTryBlocks(source: Source, handler: RegExp, otherClause: RegExp): Span[] {
  const openerAt = new Map<number, number>();
  const spans: Span[] = [];
  for (const line of source.lines) {
    const text = source.peek(line);
    if (!otherClause.test(text)) openerAt.set(line.indent, line.start);
    else if (handler.test(text)) {
      const body = source.peek({ start: line.start, end: line.blockEnd }, HANDLER_LENGTH);
      if (!REPORTS.test(body)) spans.push({ start: openerAt.get(line.indent) ?? line.start, end: line.start });
    }
  }
  return spans;
}
