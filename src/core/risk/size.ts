import type { FileChange } from '../model/change.ts';
import { isTestPath } from '../policy/path-rules.ts';

type CategoryOf = (path: string) => string;

export const BESIDE_THE_PRODUCT = new Set(['permit', 'ci', 'dependencies', 'docs', 'tests', 'translations']);
/** These are tried after `tests`, so a path that reaches them is no test, whatever its name. */
const AFTER_TESTS = new Set(['api', 'frontend', 'backend']);

export function isProductPath(path: string, categoryOf: CategoryOf): boolean {
  const category = categoryOf(path);
  return AFTER_TESTS.has(category) || !(BESIDE_THE_PRODUCT.has(category) || isTestPath(path));
}

/** A product file that is no data or setting. A change to one is a code change. */
export function isCodePath(path: string, categoryOf: CategoryOf): boolean {
  return isProductPath(path, categoryOf) && categoryOf(path) !== 'other';
}

/** The lines added to the files that count. A file that is moved in from elsewhere is new as a whole. */
export function addedLines(changes: readonly FileChange[], counts: (path: string) => boolean): number {
  return changes
    .filter(({ path }) => counts(path))
    .map(({ oldPath, added, after }) =>
      counts(oldPath) || after === undefined ? added.length : after.trimEnd().split('\n').length,
    )
    .reduce((sum, lines) => sum + lines, 0);
}
