import { languageOf } from '../guards/source/language.ts';
import { mask } from '../guards/source/mask.ts';
import { MAX_SOURCE_LENGTH } from '../guards/source/source.ts';
import type { FileChange } from '../model/change.ts';

const COMMENT_LINE = /^\s*(?:$|\/\/|\/\*|\*(?:\s|\/|$)|#(?![a-z![])|--(?:\s|$)|<!--|;;|@(?:module)?doc\b)/;
/** After masking, a Python string that stands alone on its line. */
const DOCSTRING = /^[ \t]*[rRuU]?"_*"[ \t]*\r?$/gm;

/** Whether an edit looks confined to comments and docstrings. A guess: good for a doubt, never for a verification. */
export function editsCommentsOnly({ status, path, before, after, added, removed }: FileChange): boolean {
  const lines = [...added, ...removed];
  if (status !== 'modified' || before === undefined || after === undefined || lines.length === 0) return false;
  const language = languageOf(path);
  if (!language || Math.max(before.length, after.length) > MAX_SOURCE_LENGTH) {
    return lines.every(({ text }) => COMMENT_LINE.test(text));
  }
  const codeOf = (text: string): string => {
    const { code, comments } = mask(text, language);
    const docstrings = language === 'python' ? [...code.matchAll(DOCSTRING)] : [];
    const prose = [
      ...comments,
      ...docstrings.map(({ index, 0: found }) => ({ start: index, end: index + found.length })),
    ];
    prose.sort((a, b) => a.start - b.start);
    const kept = [0, ...prose.map(({ end }) => end)].map((from, at) => text.slice(from, prose[at]?.start));
    return squeezed(kept.join(''));
  };
  return squeezed(before) !== squeezed(after) && codeOf(before) === codeOf(after);
}

function squeezed(text: string): string {
  return text.replace(/\s+/g, '');
}
