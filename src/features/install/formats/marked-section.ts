import { PermitError } from '../../../core/model/errors.ts';
import { appendBlock, editText } from './edit-text.ts';

const OPENING = '<!-- permit:begin. `permit init` rewrites this part; write your own notes outside it. -->';
const CLOSING = '<!-- permit:end -->';
const MARK = /^<!-- *permit:(begin|end)\b.*-->[ \t]*$/gm;

export function hasMarkedSection(text: string): boolean {
  return text.includes('<!-- permit:begin');
}

/** Puts `body` between our two comments in a Markdown file, or at its end when it has none. */
export function putMarkedSection(saved: string, body: string, path: string): string {
  return editText(saved, (text) => {
    const marks = [...text.matchAll(MARK)];
    const section = `${OPENING}\n\n${body}\n${CLOSING}`;
    const [opening, closing] = marks;
    if (!opening) return appendBlock(text, `${section}\n`);
    if (!closing || marks.map(([, kind]) => kind).join() !== 'begin,end')
      throw new PermitError(
        'UNREADABLE',
        `${path} needs one permit:begin comment and one permit:end after it. Correct them, or remove that part.`,
      );
    const [start, end] = [opening.index, closing.index + closing[0].length];
    return wordsOf(text.slice(start, end)) === wordsOf(section)
      ? text
      : text.slice(0, start) + section + text.slice(end);
  });
}

/** A Markdown formatter pads tables and wraps lines, which is no reason to write the section again. */
function wordsOf(markdown: string): string {
  return markdown.replace(/[\s*-]+/g, ' ');
}
