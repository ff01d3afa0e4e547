import type { DiffLine, FileChange } from '../model/change.ts';
import { matchUp } from '../model/match-up.ts';
import { MAX_MATCHED_LENGTH, squeezed } from './squeezed.ts';

/** A name that is passed or assigned, or a string, in which no name counts. */
const STRING_OR_INPUT =
  /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|(?<=[(,[]\s*|\w=|^\s*(?=[\w$.]+,?\s*$))(?![\w$.]+\s*[=:](?!=))([A-Za-z_$][\w$.]*)|(?<=[=:]\s*)([A-Za-z_$][\w$.]*)(?=(?:\(\))?\s*[,;]?\s*$)/g;

/** The words on the changed lines of these files. A test may follow a rename there. */
export function wordsChangedIn(changes: readonly FileChange[]): (word: string) => boolean {
  let words: Set<string> | undefined;
  return (word) => {
    words ??= new Set(
      changes.flatMap(({ removed, added }) => [...removed, ...added].flatMap(({ text }) => text.match(/\w+/g) ?? [])),
    );
    return words.has(word);
  };
}

/** `parse(easy)` in the place of `parse(hard)`: no literal shows it. */
export function swapsInput(
  lost: readonly DiffLine[],
  gained: readonly DiffLine[],
  isExplained: (word: string) => boolean,
): boolean {
  return matchUp(lost, gained, withoutInputs).pairs.some(([was, now]) => {
    const wordsOf = ({ text }: DiffLine): string[] => text.match(/\w+/g) ?? [];
    const words = matchUp(wordsOf(was), wordsOf(now), (word) => word);
    return ![...words.lost, ...words.gained].some(isExplained);
  });
}

function withoutInputs({ text }: DiffLine): string {
  if (text.length > MAX_MATCHED_LENGTH) return '';
  return squeezed({ text: text.replace(STRING_OR_INPUT, (all, passed, assigned) => (passed || assigned ? '_' : all)) });
}
