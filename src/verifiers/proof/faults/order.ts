import { createHash } from 'node:crypto';
import { type CodeFault, FAULT_KINDS } from './fault.ts';
import type { ChangedPlace } from './find.ts';

const MOST_PER_LINE = 3;

/** One of each list, then a second of each, and so on. */
export function inTurns<T>(lists: readonly (readonly T[])[]): T[] {
  return lists
    .flatMap((list) => list.map((item, turn) => ({ item, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ item }) => item);
}

/** Seeded by the code alone, so that stronger tests meet the same faults, and a new push draws no others. */
export function shuffled<T>(items: readonly T[], seed: string): T[] {
  return items
    .map((item, index) => ({ item, key: createHash('sha256').update(`${seed}:${index}`).digest('hex') }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ item }) => item);
}

/** A fault on each line before a second on any. Within a line, code that it did not hold before comes first. */
export function faultsInOrder(
  { faults, line }: ChangedPlace,
  seed: string,
  isNew: (fault: CodeFault) => boolean,
): CodeFault[] {
  const byLine = new Map<number, CodeFault[]>();
  for (const fault of faults) byLine.set(fault.line, [...(byLine.get(fault.line) ?? []), fault]);
  const lines = [...byLine].map(([number, all]) =>
    bestOfLine(shuffled(all, `${seed}:${number}`).sort((a, b) => Number(isNew(b)) - Number(isNew(a)))),
  );
  return inTurns(shuffled(lines, `${seed}:${line}`));
}

function bestOfLine(all: readonly CodeFault[]): CodeFault[] {
  const telling = all.filter(({ kind }) => kind !== 'value');
  if (telling.length === 0) return all.slice(0, 1);
  return inTurns(FAULT_KINDS.map((wanted) => telling.filter(({ kind }) => kind === wanted))).slice(0, MOST_PER_LINE);
}
