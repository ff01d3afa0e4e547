import { namesMerge, undoes } from '../../decide/reverts.ts';
import { readChanges } from '../../git/changes.ts';
import type { Landing } from '../../git/history.ts';
import type { Repository } from '../../git/repository.ts';
import type { FileChange } from '../../model/change.ts';
import type { PastChange } from '../../model/replay.ts';

interface Merged {
  mr?: number;
  head: string;
  commit: string;
  position: number;
  changes: readonly FileChange[];
}

/** Finds the later commit that names a change and undoes it, by the executor's rule. */
export function revertFinder(
  repo: Repository,
  landings: readonly Landing[],
): (merged: Merged) => Promise<PastChange['revert']> {
  const candidates = landings.flatMap((landing, position) =>
    [landing, ...landing.brought]
      .filter(({ parents, message }) => parents.length === 1 && message.includes('This reverts'))
      .map(({ commit, message }) => ({ commit, message, position })),
  );
  return async (merged) => {
    for (const { commit, message, position } of candidates) {
      if (position <= merged.position || !namesMerge(message, { body: merged })) continue;
      if (undoes(await readChanges(repo, `${commit}^`, commit), merged.changes)) return { commit, position };
    }
    return undefined;
  };
}
