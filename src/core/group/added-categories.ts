import { globMatcher } from '../formats/globs.ts';
import { type FileChange, touchedPaths } from '../model/change.ts';
import type { Policy } from '../policy/schema.ts';
import { sizesByCategory } from '../risk/category-sizes.ts';

/** The categories that a project's own paths add to a change, with its size in each. They take no file from the group's. */
export function addedCategories(
  changes: readonly FileChange[],
  { addedPaths = {} }: Policy,
  categoryOf: (path: string) => string,
): Map<string, number> {
  const added = new Map<string, number>();
  for (const [name, globs] of Object.entries(addedPaths)) {
    const matches = globMatcher(globs);
    const own = changes.filter((change) => touchedPaths([change]).some(matches));
    if (own.length > 0)
      added.set(
        name,
        [...sizesByCategory(own, categoryOf).values()].reduce((sum, size) => sum + size, 0),
      );
  }
  return added;
}
