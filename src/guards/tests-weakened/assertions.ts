import type { Source } from '../source/source.ts';
import { merged, type Span, within } from '../source/spans.ts';
import type { Dialect } from './languages/dialect.ts';

export interface Assertion extends Span {
  /** Where its statement begins: in Go, at the `if` that leads to the failure. */
  at: number;
  /** The same after reformatting. */
  key: string;
  /** The masked code, in which no string can be taken for a matcher. */
  code: string;
  /** The first thing it names that is no literal: what is being tested. Only an edited assertion needs it. */
  subject(): string;
  /** The values written into it, its failure message aside. */
  literals: string[];
  /** If it fails, the test still passes. */
  muted: boolean;
}

const GO_FAILURE = /^(?:t|tb|b)\./;
const LINK = /\s*(?:[?!]?\.\s*\w+|<[^()\n]{0,200}>(?=\())|(?=[([])/y;

function isLiteral(token: string): boolean {
  return /^(?:["\d]|(?:true|false|null|nil|none|undefined)$)/i.test(token);
}

export function readAssertions(source: Source, dialect: Dialect): Assertion[] {
  const muted = merged(dialect.muted(source));
  const matches = [...source.code.matchAll(dialect.assertion)];
  let previousEnd = 0;
  return matches.map((match, index) => {
    // Ending where the next one starts keeps nested assertions apart, and the work linear.
    const span = spanOf(source, match, previousEnd, matches[index + 1]?.index ?? source.code.length);
    previousEnd = span.end;
    const tokens = source.tokens({ ...span, end: messageStart(source, span, match) });
    const code = source.peek(span, 2000);
    const notAwaited =
      /\)\s*\.(?:resolves|rejects)\b/.test(code) &&
      /[;{})]\s*$/.test(source.code.slice(Math.max(0, match.index - 80), match.index));
    const failsOutright = /^[\w.]*\b(?:fail|flunk)\b/.test(code);
    return {
      at: span.start,
      start: match.index,
      end: Math.max(span.end, match.index),
      key: tokens.join(' '),
      code,
      subject: () => subjectOf(source, span, match),
      literals: tokens.filter(isLiteral),
      muted: notAwaited || (!failsOutright && within(muted, match.index)),
    };
  });
}

function spanOf(source: Source, match: RegExpExecArray, floor: number, limit: number): Span {
  const line = source.lineAt(match.index);
  if (source.language === 'go' && GO_FAILURE.test(match[0])) {
    // Go asserts with `if got != want { t.Errorf(…) }`: the condition is the assertion, the call only its message.
    const condition = line.start < match.index ? line : line.parent;
    if (condition && condition.start >= floor)
      return { start: condition.start, end: Math.min(condition.end, match.index) };
  }
  const start = match[0][0] === '.' ? Math.max(line.start, floor) : match.index;
  let end = match.index + match[0].length;
  if (source.language === 'ruby' || (/^assert ?$/.test(match[0]) && source.language !== 'javascript')) {
    const stop = source.language === 'python' ? /[\n,;]/ : /[\n;]/;
    const carriesOn = (): boolean => source.code[end] === '\n' && /[\\,]\r?$/.test(source.code.slice(end - 2, end));
    while (end < limit && (!stop.test(source.code.charAt(end)) || carriesOn())) end = source.past(end);
  } else {
    for (let link = source.matchAt(LINK, end); link && end < limit; link = source.matchAt(LINK, end)) {
      end = link[0] ? end + link[0].length : source.past(end);
    }
  }
  return { start, end: Math.min(end, limit) };
}

function subjectOf(source: Source, span: Span, match: RegExpExecArray): string {
  const after = match.index + match[0].length;
  const whole = {
    start: span.start < match.index ? span.start : after,
    end: span.start < match.index ? Math.min(match.index, span.end) : span.end,
  };
  const operands = span.start === match.index && source.code[after] === '(' ? source.items(after).slice(0, 3) : [whole];
  for (const { start, end } of operands) {
    const text = source.tokens({ start, end: Math.min(end, span.end, start + 300) });
    const sides = text.join('\0').split(/\0(?:[=!]\0=(?:\0=)?|[<>](?:\0=)?|is|in|not\0in)\0/);
    const side = sides.find((candidate) => candidate !== 't' && !/^[[{-]/.test(candidate) && !isLiteral(candidate));
    if (side) return side;
  }
  return '';
}

/** A last argument that is a string beyond those the matcher needs is only its message. */
function messageStart(source: Source, span: Span, match: RegExpExecArray): number {
  const open = match.index + match[0].length;
  if (span.start < match.index || source.code[open] !== '(' || source.past(open) !== span.end) return span.end;
  const isUnary = /(?:assert!?|ok|true|false|truthy|falsy|nil|null|none|noerror)$/i.test(match[0]);
  if (!isUnary && !/(?:equals?|\.is|_eq!)$/i.test(match[0])) return span.end;
  const needed = (isUnary ? 1 : 2) + (source.language === 'go' ? 1 : 0);
  const message = source.items(open)[needed];
  return message && source.code[message.start] === '"' ? message.start : span.end;
}
