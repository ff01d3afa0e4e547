import { mayBeGroupKey, READ_WITH_GROUP_KEY } from '../ledger/unlisted-key.ts';
import type { LedgerProblem } from '../model/record.ts';
import { plain } from './plain.ts';

/** Aligned columns. The last is not padded, so it may be long. */
export function columns(rows: readonly (readonly string[])[]): string[] {
  const cells = rows.map((row) => row.map(plain));
  const widths: number[] = [];
  for (const row of cells)
    for (const [index, cell] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, cell.length);
  const pad = (cell: string, index: number): string =>
    index < widths.length - 1 ? cell.padEnd(widths[index] ?? 0) : cell;
  return cells.map((row) => row.map(pad).join('  ').trimEnd());
}

export const NO_LEDGER = 'There is no ledger yet. If the project has one, run `git fetch origin permit/ledger`.';

export function problemLines(problems: readonly Pick<LedgerProblem, 'message'>[]): string[] {
  return problems.map(({ message }) => `  ${plain(message)}`);
}

/** What every reader of a damaged ledger ends with. */
export function damageNotice(problems: readonly LedgerProblem[]): string[] {
  if (problems.length === 0) return [];
  const counted = 'Only the records that can be trusted are counted here.';
  const [heading, ...next] = mayBeGroupKey(problems)
    ? [
        'A key that this policy does not list has signed records.',
        `Next: ${READ_WITH_GROUP_KEY}`,
        'Otherwise nothing merges until the ledger is sound: run `permit ledger audit`.',
      ]
    : ['Nothing merges until the ledger is sound.', 'Next: run `permit ledger audit`.'];
  return ['', `${heading} ${counted}`, ...problemLines(problems), ...next];
}
