import type { Source } from '../../source/source.ts';
import type { Span } from '../../source/spans.ts';

export interface Marker {
  kind: 'skip' | 'only' | 'xfail' | 'retry' | 'timeout' | 'exit';
  at: number;
  /** It applies only sometimes, as on one platform. */
  conditional?: boolean;
  /** It is written on one row of a table of cases. */
  onRow?: boolean;
  /** The length of a timeout, or the attempts of a retry. */
  amount?: number;
}

/** A test, or a group of tests, with the markers written on its declaration. */
export interface Block extends Span {
  kind: 'test' | 'suite';
  name: string;
  /** Where its statements begin. */
  body: number;
  markers: Marker[];
}

/** How the test frameworks of one language are written. Patterns run on masked code and have the `g` flag. */
export interface Dialect {
  blocks(source: Source): Block[];
  /** Matches where an assertion starts. */
  assertion: RegExp;
  /** Markers that are statements. A first group is the amount. */
  statements: [Marker['kind'], RegExp][];
  /** Ends at the bracket that opens a table of cases. */
  table?: RegExp;
  /** Code in which a failed assertion does not fail the test. */
  muted(source: Source): Span[];
}

export type MarkerRule = [pattern: RegExp, kind: Marker['kind'], conditional?: 'conditional'];

/** The first rule of each kind that matches a decorator, annotation or option. A first group is the amount. */
export function markersIn(text: string, at: number, rules: readonly MarkerRule[]): Marker[] {
  const markers = new Map<string, Marker>();
  for (const [pattern, kind, conditional] of rules) {
    const match = markers.has(kind) ? null : pattern.exec(text);
    if (match) markers.set(kind, { kind, at, conditional: conditional !== undefined, amount: amountOf(match[1]) });
  }
  return [...markers.values()];
}

export function amountOf(digits: string | undefined): number | undefined {
  return digits === undefined ? undefined : Number(digits.replaceAll('_', ''));
}

/** A name as written, whatever its quotes. */
export function nameIn(source: Source, { start, end }: Span): string {
  return source
    .tokens({ start, end: Math.min(end, start + 500) })
    .join(' ')
    .replace(/^"|"$/g, '');
}

/** Finds the decorators or annotations that lead up to a declaration. `opener` ends where arguments could begin. */
export function attributeReader(source: Source, opener: RegExp): (declaration: number) => Span[] {
  const byNext = new Map<number, Span>();
  for (const { 0: text, index } of source.code.matchAll(opener)) {
    const after = index + text.length;
    const end = /[([]/.test(source.code.charAt(after)) ? source.past(after) : after;
    byNext.set(source.skipBlank(end), { start: index, end });
  }
  return (declaration) => {
    const attributes: Span[] = [];
    for (let found = byNext.get(declaration); found; found = byNext.get(found.start)) attributes.push(found);
    return attributes.reverse();
  };
}

/** The brace that opens the body of a declaration, given a place before its parameters. */
export function bodyBrace(source: Source, from: number, limit = source.code.length): number | undefined {
  for (let at = from, steps = 0; at < limit && steps < 300; at = source.past(at), steps++) {
    if (source.code[at] === '{') return at;
    if (source.code[at] === ';') return undefined;
  }
  return undefined;
}
