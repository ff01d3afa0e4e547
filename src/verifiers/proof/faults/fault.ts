import { clip } from '../../../core/model/words.ts';
import type { Span } from '../../../core/syntax/spans.ts';

/** In the order in which one line's faults are tried. A `value` is only for a line that has no other. */
export const FAULT_KINDS = ['boundary', 'clause', 'operator', 'negation', 'result', 'statement', 'value'] as const;

/** One small edit that a good test would notice. */
export interface CodeFault extends Span {
  kind: (typeof FAULT_KINDS)[number];
  /** The changed line that it stands for. */
  line: number;
  replacement: string;
}

const CONTEXT = 60;
const STRING = /(["'`])(XX)?((?:\\.|(?!\1)[^\\])*)(\1|$)/g;

export function withFault(text: string, { start, end, replacement }: Omit<CodeFault, 'kind' | 'line'>): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

/** The code before and after, on one line each. */
export function diffOf(text: string, { start, end, replacement }: CodeFault): string {
  const lead = text.slice(text.lastIndexOf('\n', start) + 1, start);
  const rest = /.{0,500}/y;
  rest.lastIndex = end;
  const trail = rest.exec(text)?.[0] ?? '';
  const hidden = Math.max(0, shown(lead).length - CONTEXT);
  const side = (code: string): string => clip((hidden ? '…' : '') + shown(lead + code + trail).slice(hidden), 140);
  return `- ${side(text.slice(start, end))}\n+ ${side(replacement)}`;
}

/** A long string may be a secret, and this goes into a log and a note. */
function shown(code: string): string {
  return code
    .replace(/\s+/g, ' ')
    .replace(STRING, (whole, open, mark = '', content, close) =>
      content.length > 12 ? `${open}${mark}…${close}` : whole,
    )
    .trim();
}
