import * as z from 'zod';
import type { CoverageReport, CoveredFile } from '../../model/reports.ts';
import { addFile, markCall, markLine } from './counts.ts';
import { lineAt, malformed } from './malformed.ts';

/** The fields of `DA:line,hits[,checksum]`. */
const LineData = z.lazy(() => {
  const figure = z.string().trim().min(1).pipe(z.coerce.number());
  return z.tuple([figure, figure], z.string());
});

export function isLcov(text: string): boolean {
  for (const [line] of text.slice(0, 10_000).matchAll(/\S.*/g)) {
    if (!line.startsWith('#')) return /^(TN|SF):/.test(line);
  }
  return false;
}

/** Counts the DA lines: the LF and LH totals are optional, and repeat where records of one file overlap. */
export function readLcov(text: string): CoverageReport {
  const report: CoverageReport = { kind: 'coverage', format: 'lcov', roots: [], files: [] };
  let file: CoveredFile | undefined;
  // Node gives the methods of two classes one name, and their counts in the same order.
  const starts = new Map<string, number[]>();
  let last = '';
  for (const { 0: row, index } of text.matchAll(/\S.*/g)) {
    if (row.startsWith('#')) continue;
    last = row.trimEnd();
    if (last === 'end_of_record') {
      file = undefined;
      starts.clear();
    } else if (last.startsWith('SF:')) {
      if (file) throw malformed(`The LCOV record before line ${lineAt(text, index)} is cut off`);
      file = addFile(report, last.slice(3));
    } else if (last.startsWith('DA:')) {
      const data = LineData.safeParse(last.slice(3).split(',')).data;
      if (!file || !data) throw malformed(`The LCOV report is malformed at line ${lineAt(text, index)}`);
      markLine(file.lines, data[0], data[1] > 0);
    } else if (last.startsWith('FN:')) {
      const [, line, name = ''] = /^FN:(\d+),(?:\d+,)?(.*)/.exec(last) ?? [];
      if (!starts.has(name)) starts.set(name, []);
      if (line) starts.get(name)?.push(Number(line));
    } else if (last.startsWith('FNDA:')) {
      const [, calls, name = ''] = /^FNDA:(\d+),(.*)/.exec(last) ?? [];
      const line = starts.get(name)?.shift();
      if (file && calls && line) markCall(file, line, Number(calls) > 0);
    }
  }
  if (last !== 'end_of_record') throw malformed('The LCOV report is cut off');
  return report;
}
