import type { DiffLine, FileChange } from '../../model/change.ts';
import { matchUp } from '../../model/match-up.ts';
import { type Weakening, weakening } from './finding.ts';

export const LITERAL_VALUE = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\b\d[\d_.]*|\b(?:[tT]rue|[fF]alse)\b/g;
export const NAMES_EXPECTATION = /\b(?:expect(?:ed)?|want)\w*["']?\s*(?::=|[:=])/i;
export const TABLE_ROW = /^\s*[[({].*,.*[\])}],?\s*$/;
const WAITS = /(?:time_?out|deadline|\bwait\w{0,12})\w{0,20}["']?\s*(?::=|[:=(,])\s*(?:\w+, )?(\d[\d_.]*)/i;
const MAX_LINE_LENGTH = 500;

/** Lines of a test file on which only a value changed: a longer wait, or an expectation kept outside the assertion. */
export function editedValues(change: FileChange, watchValues: boolean, isCode: (line: number) => boolean): Weakening[] {
  const short = (lines: DiffLine[]): DiffLine[] => lines.filter(({ text }) => text.length <= MAX_LINE_LENGTH);
  const plain = ({ text }: DiffLine): string =>
    text
      .replace(/\s+|[,;]\s*$/g, '')
      .replaceAll("'", '"')
      .replace(/\\(?:x\w{2}|u\w{4})/g, (code) => code.toLowerCase());
  const { lost, gained } = matchUp(short(change.removed), short(change.added), plain);
  const { pairs } = matchUp(lost, gained, (line) => plain({ ...line, text: line.text.replace(LITERAL_VALUE, '0') }));
  return pairs.flatMap(([was, now]) => {
    if (!isCode(now.line)) return [];
    if (waitIn(now.text) > waitIn(was.text)) return [weakening('a timeout was raised', change.path, now.line)];
    const expects = NAMES_EXPECTATION.test(now.text) || TABLE_ROW.test(now.text);
    return watchValues && expects ? [weakening('an expected value was rewritten', change.path, now.line)] : [];
  });
}

function waitIn(text: string): number {
  // These set a timer; they do not bound a test.
  if (/(?<!\.)\bsetTimeout\b/.test(text)) return Number.NaN;
  return Number(WAITS.exec(text)?.[1]?.replaceAll('_', ''));
}

export const RECORDED_OUTPUT =
  /\.(?:snap|golden|ambr|stderr|stdout)$|(?:^|[/._-])(?:expected|golden|approved)(?:[/._-])/;

/** A snapshot or golden file that lost a line. */
export function rewrittenSnapshot(change: FileChange): Weakening[] {
  if (!RECORDED_OUTPUT.test(change.path) || change.status === 'added' || change.status === 'deleted') return [];
  const { lost } = matchUp(change.removed, change.added, ({ text }) => `.${text.trim()}`);
  const rewritten = lost.length > 0 || (change.binary && change.status === 'modified');
  return rewritten ? [weakening('recorded output was rewritten', change.path, change.added[0]?.line)] : [];
}
