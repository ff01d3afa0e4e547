import { markLine } from '../formats/reports/counts.ts';
import type { DiffLine, FileChange } from '../model/change.ts';
import type { Excerpt, Outline } from '../model/outline.ts';
import type { Pointer } from '../model/verification.ts';
import { hunksOf } from '../risk/hunks.ts';
import { lineStarts } from '../syntax/spans.ts';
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
  const length = lineStarts(after).length;
  if ([...hits.keys()].some((line) => line > length))
    return unknown('the report lists lines that this file does not have');

  const outline = syntax?.readable ? syntax.after : undefined;
  const added = (
    syntax?.executableLines ?? change.added.filter(({ text }) => text.trim()).map(({ line }) => line)
  ).filter((line) => !(outline && isInlineTest(outline, line)));
  const listed = [...hits.keys()].sort((a, b) => a - b);
  const fileRan = listed.some((line) => hits.get(line));
  const result: LinesRun = { ran: 0, missed: [], unknown: [] };
  const calls = new Map<number, boolean>();
  for (const entry of located?.entries ?? []) for (const [line, hit] of entry.calls ?? []) markLine(calls, line, hit);
  const edits = editsBetween(change, new Set(added));
  const excerpt = outline?.excerpt([...added, ...edits.map(({ line }) => line)]);
  const uncalled = excerpt ? uncalledHeads(excerpt, hits, calls) : new Set<number>();
  const statements = added.some((line) => !hits.has(line)) ? outline?.excerpt().statements : undefined;
  const notCalled = (line: number): Pointer => ({ message: 'no test called this function', file, line });
  for (const line of added) {
    const hit =
      hits.get(line) ?? (statements ? statementRan(line, statements, hits, fileRan) : aroundRan(line, listed, hits));
    if (hit && uncalled.has(line)) result.unknown.push(notCalled(line));
    else if (hit) result.ran++;
    else if (hits.has(line)) result.missed.push({ message: 'no test ran this line', file, line });
    else result.unknown.push({ message: 'the report does not show that this line ran', file, line });
  }
  for (const { line, how } of edits) {
    if (!aroundRan(line, listed, hits))
      result.unknown.push({ message: `code was ${how} where no test ran`, file, line });
    else if (uncalled.has(line) && how === 'changed') result.unknown.push(notCalled(line));
  }
  return fileRan || result.missed.length + result.unknown.length > 0 ? result : unknown('no test ran this file');
}

/** Tools list a statement under one of its lines, and no declaration. One in a function that is not listed was excluded. */
function statementRan(line: number, statements: Excerpt['statements'], hits: Hits, fileRan: boolean): boolean {
  const [first, last, inFunction] = statements.findLast(([from, to]) => from <= line && line <= to) ?? [
    line,
    line,
    false,
  ];
  if (hits.has(first)) {
    // It may go on a later clause of the statement, such as an `elif`, which the tool lists by itself.
    const inner = statements.filter(([from, to]) => from > first && to < line);
    for (let near = line - 1; near > first; near--)
      if (hits.has(near) && !inner.some(([from, to]) => from <= near && near <= to)) return hits.get(near) === true;
    return hits.get(first) === true;
  }
  for (let near = line + 1; near <= last; near++) if (hits.has(near)) return hits.get(near) === true;
  for (let near = line - 1; near > first; near--) if (hits.has(near)) return hits.get(near) === true;
  return fileRan && !inFunction;
}

/** Whether the listed lines just before `line`, and at or after it, ran. */
function aroundRan(line: number, listed: readonly number[], hits: Hits): boolean {
  const near = [listed.findLast((other) => other < line), listed.find((other) => other >= line)];
  return near.every((other) => other === undefined || hits.get(other));
}

/** The lines that define a function which no test called. Tools count them as run once the file is loaded. */
function uncalledHeads({ functions }: Excerpt, hits: Hits, calls: Hits): Set<number> {
  const lines = new Set<number>();
  for (const [first, code, last] of functions) {
    let listed = code;
    while (listed < last && !hits.has(listed)) listed++;
    if ((code === first ? calls.get(first) : hits.get(listed)) !== false) continue;
    for (let line = first; line === first || line < code; line++) lines.add(line);
  }
  return lines;
}

/** The edits that add no line which runs: removed code, and in a function a bracket, an `else` or an operator alone. */
function editsBetween(change: FileChange, addedCode: ReadonlySet<number>): { line: number; how: string }[] {
  const { before, after } = change.syntax?.readable ? change.syntax : {};
  const hunks = hunksOf(change).filter(({ added }) => !added.some(({ line }) => addedCode.has(line)));
  const old = before?.excerpt(hunks.flatMap(({ removed }) => removed.map(({ line }) => line)));
  const now = after?.excerpt(hunks.flatMap(({ added }) => added.map(({ line }) => line)));
  const [was, is] = [codeInFunctions(change.before, before, old), codeInFunctions(change.after, after, now)];
  return hunks.flatMap(({ removed, added, line }) => {
    // A decorator or a parameter goes from a function that stays.
    const editsHead = removed.every((one) =>
      old?.functions.some(([first, code]) => one.line >= first && one.line < code),
    );
    const ran = removed.some((one) =>
      before ? old?.executableLines.has(one.line) && !isInlineTest(before, one.line) : one.text.trim(),
    );
    if (ran) return { line, how: editsHead ? 'changed' : 'removed' };
    return removed.some(was) || added.some(is) ? { line, how: 'changed' } : [];
  });
}

function codeInFunctions(text?: string, outline?: Outline, excerpt?: Excerpt): (line: DiffLine) => boolean {
  if (text === undefined || !outline || !excerpt?.functions.length) return () => false;
  const starts = [0, ...excerpt.comments.map(({ end }) => end)];
  const lines = starts
    .map((start, at) => {
      const comment = excerpt.comments[at];
      return (
        text.slice(start, comment?.start) +
        (comment ? text.slice(comment.start, comment.end).replace(/[^\n]/g, '') : '')
      );
    })
    .join('')
    .split('\n');
  return ({ line }) =>
    Boolean(lines[line - 1]?.trim()) &&
    !isInlineTest(outline, line) &&
    excerpt.functions.some(([first, , last]) => first <= line && line <= last);
}
