import { slashedPath } from '../formats/reports/counts.ts';
import type { CoveredFile, LineCoverage } from '../model/reports.ts';

/** The entries of the reports that describe one file of the repository. */
export interface FileCoverage {
  entries: CoveredFile[];
  /** An entry may describe this file or a namesake. */
  ambiguous: boolean;
}

/** One way to read a report's path as a file of the repository. */
interface Reading {
  file: string;
  /** How many names at the end agree, and a half more when they are the file's whole path under some root. */
  fit: number;
  /** The report's path, less `drop` names at its start and with `prefix` before it, is the file. */
  drop: number;
  prefix: string[];
}

/** Of a report's paths, a prefix has to explain this share to settle a tie. */
const EXPLAINED = 0.9;

/**
 * Finds each wanted file in the reports. Tools write paths from the root, from a package, from the runner's disk or
 * from a module's name, so an entry goes to the file among `paths` whose end it fits best.
 */
export function locateFiles(
  wanted: readonly string[],
  reports: readonly LineCoverage[],
  paths: readonly string[],
): Map<string, FileCoverage> {
  const found = new Map(wanted.map((path): [string, FileCoverage] => [path, { entries: [], ambiguous: false }]));
  const namesakes = new Map(wanted.map((path): [string, string[]] => [baseName(path), []]));
  const existing = new Set([...paths, ...wanted]);
  for (const path of existing) namesakes.get(baseName(path))?.push(path);

  for (const report of reports) {
    const claimed = new Map<string, string>();
    for (const entry of report.files) {
      const readings = (namesakes.get(baseName(entry.path)) ?? []).flatMap(
        (file) => readingOf(entry, file, report) ?? [],
      );
      const best = bestOf(readings, report, existing);
      for (const { file } of best) {
        const located = found.get(file);
        if (!located) continue;
        // `src/a.js` and `dist/a.js` of one report cannot both be the repository's `a.js`.
        const isSecond = (claimed.get(file) ?? entry.path) !== entry.path;
        claimed.set(file, entry.path);
        if (best.length > 1 || isSecond) located.ambiguous = true;
        else located.entries.push(entry);
      }
    }
  }
  return found;
}

function readingOf({ path }: CoveredFile, file: string, report: LineCoverage): Reading | undefined {
  const [own, target] = [namesOf(path), namesOf(file)];
  const shared = sharedEnd(own, target);
  if (own.includes('node_modules') && !target.includes('node_modules')) return undefined;
  // A module's name and an installed package's folder are in no path of the repository.
  const isRenamed = report.format === 'go' || own.includes('site-packages');
  if (shared < Math.min(own.length, target.length) && !isRenamed) return undefined;

  const stated = report.roots.map((root) => [...namesOf(root), ...own]);
  const fits = [own, ...stated].map((names) => {
    const length = sharedEnd(names, target);
    return length === target.length && names.length > length ? length + 0.5 : length;
  });
  const folders = namesOf(report.file).slice(0, -1);
  const beside = folders.map((_, index) => sharedEnd([...folders.slice(0, index + 1), ...own], target));
  return { file, fit: Math.max(...fits, ...beside), drop: own.length - shared, prefix: target.slice(0, -shared) };
}

function bestOf(readings: readonly Reading[], report: LineCoverage, existing: ReadonlySet<string>): Reading[] {
  const fit = Math.max(...readings.map((reading) => reading.fit));
  const tied = readings.filter((reading) => reading.fit === fit);
  if (tied.length < 2) return tied;
  const shares = tied.map(({ drop, prefix }) => {
    const explained = report.files.filter(({ path }) =>
      existing.has([...prefix, ...namesOf(path).slice(drop)].join('/')),
    );
    return explained.length / report.files.length;
  });
  const explaining = tied.filter((_, index) => (shares[index] ?? 0) >= EXPLAINED);
  return explaining.length === 1 ? explaining : tied;
}

function namesOf(path: string): string[] {
  return slashedPath(path)
    .split('/')
    .filter((name) => name !== '' && name !== '.' && name !== '..');
}

function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

function sharedEnd(a: readonly string[], b: readonly string[]): number {
  let length = 0;
  while (length < Math.min(a.length, b.length) && a.at(-1 - length) === b.at(-1 - length)) length++;
  return length;
}
