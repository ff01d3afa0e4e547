import { callsItselfRevert, namesMerge, undoes } from '../../../core/decide/reverts.ts';
import type { FileChange } from '../../../core/model/change.ts';
import { readChanges } from '../../../io/git/changes.ts';
import type { Landing } from '../../../io/git/history.ts';
import type { Repository } from '../../../io/git/repository.ts';
import type { PastChange } from '../model.ts';

interface Merged {
  mr?: number;
  head: string;
  commit: string;
  position: number;
  changes: readonly FileChange[];
}

/** Finds the later commit that reverts a change, by the executor's rule. */
export function revertFinder(
  repo: Repository,
  landings: readonly Landing[],
): (merged: Merged) => Promise<PastChange['revert']> {
  const candidates = landings.flatMap((landing, position) =>
    [landing, ...landing.brought]
      .map(({ commit, message, parents }) => ({
        commit,
        message,
        parents,
        position,
        saysSo: callsItselfRevert(message.split('\n')[0] ?? ''),
      }))
      .filter(({ parents, message, saysSo }) => parents.length === 1 && (saysSo || message.includes('This reverts'))),
  );
  const read = new Map<string, FileChange[]>();
  return async (merged) => {
    for (const { commit, message, position, saysSo } of candidates) {
      const isNamed = namesMerge(message, { body: merged });
      if (position <= merged.position || !(isNamed || saysSo)) continue;
      const taken = read.get(commit) ?? (await readChanges(repo, `${commit}^`, commit));
      read.set(commit, taken);
      const overlaps = taken.some(({ path }) => merged.changes.some((change) => change.oldPath === path));
      if ((isNamed || (overlaps && undoes(merged.changes, taken))) && undoes(taken, merged.changes))
        return { commit, position };
    }
    return undefined;
  };
}
