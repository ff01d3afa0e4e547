import { markLine } from '../formats/reports/counts.ts';
import type { FileChange } from '../model/change.ts';
import type { Outline } from '../model/outline.ts';
import type { Pointer } from '../model/verification.ts';
import { isInlineTest } from './code-changes.ts';
import type { FileCoverage } from './locate.ts';

export interface LinesRun {
  ran: number;
  /** The report lists each of these lines, and no test ran it. */
  missed: Pointer[];
  /** Where the report does not tell. */
  unknown: Pointer[];
}

type Hits = ReadonlyMap<number, boolean>;

/** Joins one file's changed lines to what the reports say of it. */
export function linesRun(change: FileChange, located?: FileCoverage): LinesRun {
  const { path: file, status, syntax, after } = change;
  const unknown = (message: string): LinesRun => ({ ran: 0, missed: [], unknown: [{ message, file }] });
  if (status === 'deleted') return unknown('deleted, which coverage cannot show to be harmless');
  const hits = new Map<number, boolean>();
  for (const { lines } of located?.entries ?? []) for (const [line, hit] of lines) markLine(hits, line, hit);
  if (located?.ambiguous) return unknown('a path in the coverage report may name this file or another');
  if (hits.size === 0) return unknown('not in a coverage report');
  if (after === undefined || change.binary) return unknown('its changed lines cannot be read');
  const length = after.split('\n').length;
  if ([...hits.keys()].some((line) => line > length))
    return unknown('the report lists lines that this file does not have');

  const outline = syntax?.readable ? syntax.after : undefined;
  const added = (
    syntax?.executableLines ?? change.added.filter(({ text }) => text.trim()).map(({ line }) => line)
  ).filter((line) => !(outline && isInlineTest(outline, line)));
  const listed = [...hits.keys()].sort((a, b) => a - b);
  const fileRan = listed.some((line) => hits.get(line));
  const result: LinesRun = { ran: 0, missed: [], unknown: [] };
  for (const line of added) {
    const hit =
      hits.get(line) ?? (outline ? statementRan(line, outline, hits, fileRan) : aroundRan(line, listed, hits));
    if (hit) result.ran++;
    else if (hits.has(line)) result.missed.push({ message: 'no test ran this line', file, line });
    else result.unknown.push({ message: 'the report does not show that this line ran', file, line });
  }
  for (const line of removalsIn(change, new Set(added)))
    if (!aroundRan(line, listed, hits))
      result.unknown.push({ message: 'code was removed where no test ran', file, line });
  return fileRan || result.missed.length + result.unknown.length > 0 ? result : unknown('no test ran this file');
}

/** Tools list a statement under one of its lines, and no declaration. One in a function that is not listed was excluded. */
function statementRan(line: number, { statements }: Outline, hits: Hits, fileRan: boolean): boolean {
  const [first, last, inFunction] = statements.findLast(([from, to]) => from <= line && line <= to) ?? [
    line,
    line,
    false,
  ];
  if (hits.has(first)) return hits.get(first) === true;
  for (let near = line + 1; near <= last; near++) if (hits.has(near)) return hits.get(near) === true;
  for (let near = line - 1; near > first; near--) if (hits.has(near)) return hits.get(near) === true;
  return fileRan && !inFunction;
}

/** Whether the listed lines just before `line`, and at or after it, ran. */
function aroundRan(line: number, listed: readonly number[], hits: Hits): boolean {
  const near = [listed.findLast((other) => other < line), listed.find((other) => other >= line)];
  return near.every((other) => other === undefined || hits.get(other));
}

/** For each run of removed code that no added code replaces: the line of the new text that now follows it. */
function removalsIn({ added, removed, syntax }: FileChange, addedCode: ReadonlySet<number>): number[] {
  const before = syntax?.readable ? syntax.before : undefined;
  const executable = new Set(before?.executableLines);
  const places = new Set<number>();
  let passed = 0;
  for (const [index, { line, text }] of removed.entries()) {
    const kept = line - 1 - index;
    while ((added[passed]?.line ?? Infinity) <= kept + passed) passed++;
    if (before ? executable.has(line) && !isInlineTest(before, line) : text.trim()) places.add(kept + passed + 1);
  }
  const addedLines = new Set(added.map(({ line }) => line));
  return [...places].filter((place) => {
    for (let line = place; addedLines.has(line); line++) if (addedCode.has(line)) return false;
    return true;
  });
}
