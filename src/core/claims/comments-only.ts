import type { FileChange } from '../model/change.ts';
import type { Outline } from '../model/outline.ts';

const COMMENT_LINE = /^\s*(?:$|\/\/|\/\*|\*(?:\s|\/|$)|#(?![a-z![])|--(?:\s|$)|<!--|;;|@(?:module)?doc\b)/;

/** Whether an edit looks confined to comments and docstrings. Where we have no parser it is a guess, good only for a doubt. */
export function editsCommentsOnly({ status, before, after, added, removed, syntax }: FileChange): boolean {
  const lines = [...added, ...removed];
  if (status !== 'modified' || before === undefined || after === undefined || lines.length === 0) return false;
  if (!syntax?.before || !syntax.after) return lines.every(({ text }) => COMMENT_LINE.test(text));
  return syntax.sameCode && proseOf(before, syntax.before) !== proseOf(after, syntax.after);
}

function proseOf(text: string, outline: Outline): string {
  const { comments } = outline.excerpt();
  return comments.map(({ start, end }) => text.slice(start, end).replace(/\s+/g, '')).join('');
}
