import type { CoverageReport } from '../../model/reports.ts';
import { addFile, markLine } from './counts.ts';
import { lineAt, malformed } from './malformed.ts';

const MODE = /^mode: (set|count|atomic)\s*$/;
/** `path:line.column,line.column statements hits`. */
const BLOCK = /^(.+):(\d+)\.\d+,(\d+)\.\d+ (\d+) (\d+)\s*$/;
const MAX_BLOCK_LINES = 100_000;

export function isGoCover(text: string): boolean {
  return MODE.test(/.*/.exec(text.slice(0, 100))?.[0] ?? '');
}

/** What `go test -coverprofile` writes. Profiles of several packages are often joined, each with its mode line. */
export function readGoCover(text: string): CoverageReport {
  const report: CoverageReport = { kind: 'coverage', format: 'go', roots: [], files: [] };
  const byPath = new Map<string, Map<number, boolean>>();
  for (const { 0: row, index } of text.matchAll(/\S.*/g)) {
    if (MODE.test(row)) continue;
    const [, path, ...figures] = BLOCK.exec(row) ?? [];
    const [first = 0, last = 0, statements = 0, hits = 0] = figures.map(Number);
    if (!path || last < first || last - first > MAX_BLOCK_LINES)
      throw malformed(`The Go coverage profile is malformed at line ${lineAt(text, index)}`);
    if (statements === 0) continue;
    const lines = byPath.get(path) ?? addFile(report, path).lines;
    byPath.set(path, lines);
    for (let line = first; line <= last; line++) markLine(lines, line, hits > 0);
  }
  return report;
}
