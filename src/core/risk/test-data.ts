import type { DiffLine, FileChange } from '../model/change.ts';
import { matchUp } from '../model/match-up.ts';
import type { RiskSpot } from '../model/risk.ts';
import { hunksOf } from './hunks.ts';
import { squeezed } from './squeezed.ts';

/** In these, and in a file with no extension, a space or a quote is part of the data. */
const PLAIN_DATA = /(?:\.(?:txt|csv|tsv|md|dat|in|input|log)|(?:^|\/)[^./]+)$/i;
/** A string, a gap between two words, or layout: other spaces, and a comma that closes its list. */
const STRING_OR_LAYOUT = /("(?:[^"\\\n]+|\\.)*"?|'(?:[^'\\\n]+|\\.)*'?)|(\b\s+\b)|\s+|,(?=\s*[\])}])/g;

/** Nothing tells an input from an expected output here, so every line that is lost counts. */
export function inTestData(change: FileChange): RiskSpot[] {
  const { path: file, status, binary, before, removed, added } = change;
  if (status === 'deleted')
    return binary || before?.trim() !== '' ? [{ message: 'a test or its data was deleted', file }] : [];
  const message = 'a test or its data was rewritten';
  if (binary) return status === 'modified' || before !== change.after ? [{ message, file }] : [];
  const isPlain = PLAIN_DATA.test(file);
  if (!isPlain && isOnlyRewrapped(change)) return [];
  const { lost } = matchUp(removed, added, isPlain ? ({ text }: DiffLine) => text.trimEnd() : squeezed);
  const first = lost.find((line) => squeezed(line) !== '');
  const hunk = first && hunksOf(change).find((one) => one.removed.includes(first));
  return hunk ? [{ message, file, line: hunk.line }] : [];
}

function isOnlyRewrapped({ before, after }: FileChange): boolean {
  if (before === undefined || after === undefined) return false;
  const bare = (text: string): string => text.replace(STRING_OR_LAYOUT, (_, string, gap) => string ?? (gap ? ' ' : ''));
  return bare(before) === bare(after);
}
