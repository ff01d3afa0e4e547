import * as z from 'zod';
import type { CoverageReport } from '../../model/reports.ts';
import { addFile, markLine } from './counts.ts';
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
  let lines: Map<number, boolean> | undefined;
  let last = '';
  for (const { 0: row, index } of text.matchAll(/\S.*/g)) {
    if (row.startsWith('#')) continue;
    last = row.trimEnd();
    if (last === 'end_of_record') {
      lines = undefined;
    } else if (last.startsWith('SF:')) {
      if (lines) throw malformed(`The LCOV record before line ${lineAt(text, index)} is cut off`);
      lines = addFile(report, last.slice(3));
    } else if (last.startsWith('DA:')) {
      const data = LineData.safeParse(last.slice(3).split(',')).data;
      if (!lines || !data) throw malformed(`The LCOV report is malformed at line ${lineAt(text, index)}`);
      markLine(lines, data[0], data[1] > 0);
    }
  }
  if (last !== 'end_of_record') throw malformed('The LCOV report is cut off');
  return report;
}
