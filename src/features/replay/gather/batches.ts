import { hasCode } from '../../../core/model/errors.ts';
import type { CommitStep } from '../../../io/git/changes.ts';
import type { Landing } from '../../../io/git/history.ts';

/** Enough to make the cost of starting git small, and few enough to hold both sides of their files in memory. */
const BATCH = 100;

/** Git reads one batch ahead. A batch that it cannot read is halved, until the commit at fault stands alone. */
export async function* withDiffs<T>(
  landings: readonly Landing[],
  readEach: (commits: CommitStep[]) => Promise<T[][]>,
  size = BATCH,
): AsyncGenerator<[Landing, T[] | Error]> {
  const read = (start: number): Promise<T[][] | Error> => {
    const pairs = landings.slice(start, start + size).map(({ commit, parents: [parent] }) => ({ commit, parent }));
    return readEach(pairs).catch((error: Error) => error);
  };
  let ahead: ReturnType<typeof read> | undefined;
  for (let start = 0; start < landings.length; start += size) {
    const batch = landings.slice(start, start + size);
    const diffs = await (ahead ?? read(start));
    if (diffs instanceof Error && !hasCode(diffs, 'TOO_LARGE', 'GIT_FAILED')) throw diffs;
    ahead = start + size < landings.length ? read(start + size) : undefined;
    if (diffs instanceof Error && batch.length > 1) yield* withDiffs(batch, readEach, Math.ceil(batch.length / 2));
    else for (const [index, one] of batch.entries()) yield [one, diffs instanceof Error ? diffs : (diffs[index] ?? [])];
  }
}
