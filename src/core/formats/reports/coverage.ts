import type { CoverageFigures, CoveredFile, LineCoverage } from '../../model/reports.ts';
import { countLines, joinByPath, slashedPath } from './counts.ts';

/** Two packages do not have this many executable lines at the same paths and numbers by chance. */
const TELLING_LINES = 20;

/** Entries of one path and one list of line numbers, by both. */
type Shapes = Map<string, CoveredFile[]>;

/**
 * The coverage of several reports together. Shards and suites list one file twice, and their hits add up.
 * Packages each list a `src/index.ts` of their own, and the hits of one must not hide the gaps of another.
 */
export function measureCoverage(reports: LineCoverage[]): Required<Pick<CoverageFigures, 'lines'>> & CoverageFigures {
  const joined = joinByPath(reports.flatMap(({ files }) => files));
  const hasRepeats = joined.length < reports.reduce((sum, { files }) => sum + files.length, 0);
  const apart = hasRepeats ? treesOf(reports).flatMap((tree) => [...tree.values()].flatMap(joinByPath)) : joined;
  const lines = countLines(apart);
  const joinedPercent = apart.length > joined.length ? percentOf(countLines(joined)) : undefined;
  return { percent: percentOf(lines), lines, joinedPercent, reports };
}

function percentOf({ covered, total }: { covered: number; total: number }): number {
  return (100 * covered) / total;
}

/** Groups the reports that measured the same source tree. Roots alone cannot tell: each runner has its own. */
function treesOf(reports: readonly LineCoverage[]): Shapes[] {
  const trees: { places: Set<string>; paths: Set<string>; shapes: Shapes }[] = [];
  for (const report of reports) {
    const place = placeOf(report);
    const entries = report.files.map((file) => ({ file, path: slashedPath(file.path), shape: shapeOf(file) }));
    const sizeOf = (some: typeof entries): number => some.reduce((sum, { file }) => sum + file.lines.size, 0);
    let tree = trees.find(({ places, paths, shapes }) => {
      if (places.has(place)) return true;
      const shared = entries.filter(({ path }) => paths.has(path));
      return sizeOf(shared.filter(({ shape }) => shapes.has(shape))) >= Math.max(TELLING_LINES, sizeOf(shared) / 2);
    });
    if (!tree) {
      tree = { places: new Set(), paths: new Set(), shapes: new Map() };
      trees.push(tree);
    }
    tree.places.add(place);
    for (const { file, path, shape } of entries) {
      tree.paths.add(path);
      const alike = tree.shapes.get(shape) ?? [];
      alike.push(file);
      tree.shapes.set(shape, alike);
    }
  }
  return trees.map(({ shapes }) => shapes);
}

function placeOf({ roots, job, file }: LineCoverage): string {
  const named = roots.map(slashedPath).filter((root) => root !== '.' && root !== '');
  return JSON.stringify(named.length > 0 ? named : { job, folder: slashedPath(file).replace(/[^/]*$/, '') });
}

function shapeOf({ path, lines }: CoveredFile): string {
  return `${slashedPath(path)}\0${[...lines.keys()].sort((a, b) => a - b)}`;
}
