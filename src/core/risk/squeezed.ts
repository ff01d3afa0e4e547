import type { DiffLine } from '../model/change.ts';

/** The patterns for strings are slow on a longer line. */
export const MAX_MATCHED_LENGTH = 500;
const STRING_OR_SPACE = /("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|\s+/g;

/** A line less its layout. Spaces in a string are no layout. */
export function squeezed({ text }: Pick<DiffLine, 'text'>): string {
  const bare =
    text.length > MAX_MATCHED_LENGTH
      ? text.replace(/\s+/g, '')
      : text.replace(STRING_OR_SPACE, '$1').replaceAll("'", '"');
  return bare.replace(/[,;]$/, '');
}
