import type { DiffLine, FileChange } from '../model/change.ts';

/** A run of removed lines and the run that took its place. Either may be empty. */
export interface Hunk {
  removed: DiffLine[];
  added: DiffLine[];
  /** Where it stands in the new file. */
  line: number;
}

export function hunksOf({ removed, added }: Pick<FileChange, 'removed' | 'added'>): Hunk[] {
  // Counted in the lines that stayed, both runs of a hunk stand at the same place.
  const byPlace = new Map<number, Hunk>();
  for (const [side, lines] of [
    ['removed', removed],
    ['added', added],
  ] as const) {
    for (const [index, one] of lines.entries()) {
      const hunk = byPlace.get(one.line - index) ?? { removed: [], added: [], line: 0 };
      byPlace.set(one.line - index, hunk);
      hunk[side].push(one);
    }
  }
  let addedBefore = 0;
  return [...byPlace]
    .sort(([a], [b]) => a - b)
    .map(([place, hunk]) => {
      const line = place + addedBefore;
      addedBefore += hunk.added.length;
      return { ...hunk, line };
    });
}
