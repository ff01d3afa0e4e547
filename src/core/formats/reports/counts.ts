import type { CoverageReport, CoveredFile, TestCase, TestCounts } from '../../model/reports.ts';

export function countTests(cases: readonly TestCase[]): TestCounts {
  const counts = { tests: cases.length, passed: 0, failed: 0, errored: 0, skipped: 0 };
  for (const { status } of cases) counts[status]++;
  return counts;
}

/** Adds an entry to the report, and gives it to fill. */
export function addFile({ files }: CoverageReport, path: string): CoveredFile {
  const file = { path, lines: new Map() };
  files.push(file);
  return file;
}

export function markLine(lines: Map<number, boolean>, line: number, hit: boolean): void {
  lines.set(line, hit || lines.get(line) === true);
}

export function markCall(file: CoveredFile, line: number, called: boolean): void {
  file.calls ??= new Map();
  markLine(file.calls, line, called);
}

export function slashedPath(path: string): string {
  return path.replaceAll('\\', '/').replace(/^(\.\/)+/, '');
}

/** One entry for each path. A line is covered when any entry hit it. */
export function joinByPath(files: readonly CoveredFile[]): CoveredFile[] {
  const joined = new Map<string, CoveredFile>();
  for (const file of files) {
    const path = slashedPath(file.path);
    const entry = joined.get(path) ?? { path, lines: new Map() };
    joined.set(path, entry);
    for (const [line, hit] of file.lines) markLine(entry.lines, line, hit);
  }
  return [...joined.values()];
}

export function countLines(files: readonly CoveredFile[]): { covered: number; total: number } {
  let covered = 0;
  let total = 0;
  for (const { lines } of files) {
    total += lines.size;
    for (const hit of lines.values()) if (hit) covered++;
  }
  return { covered, total };
}

/** Keeps the file's own totals where its lines disagree with them. */
export function withHeader(report: CoverageReport, header: CoverageReport['header']): CoverageReport {
  if (!header) return report;
  const { covered, total } = countLines(joinByPath(report.files));
  return header.covered === covered && header.total === total ? report : { ...report, header };
}
