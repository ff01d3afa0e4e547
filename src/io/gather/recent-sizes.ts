import type { FileChange } from '../../core/model/change.ts';
import { categorizer } from '../../core/policy/categories.ts';
import type { Policy } from '../../core/policy/schema.ts';
import { MAX_LOOK_BACK, recentCodeChanges } from '../../core/risk/budget.ts';
import { isCodePath, isProductPath } from '../../core/risk/size.ts';
import { listChangesOfEach, readLinesOfEach } from '../git/changes.ts';
import { firstParents } from '../git/history.ts';
import type { Repository } from '../git/repository.ts';

/** A commit with more code files is not read. It counts as one line a file, which is as a rule too little. */
const MAX_FILES_READ = 50;

/**
 * For each of the last commits up to `tip`, oldest first, the code lines that it added. Unset for one that changed no
 * code, or is older than those that a change is ranked among. No other file is read, so a mirror fetches little.
 */
export async function readCodeSizes(repo: Repository, tip: string, policy: Policy): Promise<(number | undefined)[]> {
  const categoryOf = categorizer(policy);
  const commits = await firstParents(repo, tip, MAX_LOOK_BACK);
  const listed = await listChangesOfEach(repo, commits);
  const all = commits.map((commit, index) => ({
    ...commit,
    files: (listed[index] ?? []).filter((file) => isCodePath(file.new.path, categoryOf)),
  }));
  const recent = recentCodeChanges(all, ({ files }) => files.length > 0);
  const small = recent.filter(({ files }) => files.length <= MAX_FILES_READ);
  const diffs = await readLinesOfEach(
    repo,
    small,
    small.flatMap(({ files }) => files),
  );
  return all.map((one) => {
    if (!recent.includes(one)) return undefined;
    return diffs[small.indexOf(one)]?.reduce((sum, { added }) => sum + added.length, 0) ?? one.files.length;
  });
}

export async function readRecentSizes(repo: Repository, tip: string, policy: Policy): Promise<number[]> {
  return (await readCodeSizes(repo, tip, policy)).filter((size) => size !== undefined);
}

/** A sweep ranks every request against the same tip. */
const lastRead = new WeakMap<Policy, { tip: string; sizes: number[] }>();

/** For a merge request: the history is fetched only if there is something to rank. */
export async function recentSizesFor(
  changes: readonly FileChange[],
  repo: Repository,
  tip: string,
  policy: Policy,
): Promise<number[] | undefined> {
  const categoryOf = categorizer(policy);
  if (!changes.some(({ path }) => isProductPath(path, categoryOf))) return undefined;
  const known = lastRead.get(policy);
  const sizes = known?.tip === tip ? known.sizes : await readRecentSizes(repo, tip, policy);
  lastRead.set(policy, { tip, sizes });
  return sizes;
}
