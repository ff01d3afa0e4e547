import type { CoverageReport, TestCase, TestCounts } from '../../model/reports.ts';

export function countTests(cases: readonly TestCase[]): TestCounts {
  const counts = { tests: cases.length, passed: 0, failed: 0, errored: 0, skipped: 0 };
  for (const { status } of cases) counts[status]++;
  return counts;
}

/** The lines of one file, added to the report if they are not there yet. */
export function linesOf(files: CoverageReport['files'], file: string): Map<number, boolean> {
  const lines = files.get(file) ?? new Map<number, boolean>();
  files.set(file, lines);
  return lines;
}

export function markLine(lines: Map<number, boolean>, line: number, hit: boolean): void {
  lines.set(line, hit || lines.get(line) === true);
}

/** A line is covered when any report hit it. The result takes the first report's format. */
export function mergeCoverage(reports: readonly CoverageReport[]): CoverageReport {
  const files: CoverageReport['files'] = new Map();
  for (const report of reports) {
    for (const [file, lines] of report.files) {
      const merged = linesOf(files, file);
      for (const [line, hit] of lines) markLine(merged, line, hit);
    }
  }
  return { kind: 'coverage', format: reports[0]?.format ?? 'lcov', files };
}

export function countLines({ files }: CoverageReport): { covered: number; total: number } {
  let covered = 0;
  let total = 0;
  for (const lines of files.values()) {
    total += lines.size;
    for (const hit of lines.values()) if (hit) covered++;
  }
  return { covered, total };
}

/** Keeps the file's own totals where its lines disagree with them. */
export function withHeader(report: CoverageReport, header: CoverageReport['header']): CoverageReport {
  if (!header) return report;
  const { covered, total } = countLines(report);
  return header.covered === covered && header.total === total ? report : { ...report, header };
}
