import { clashesBetween } from '../../core/decide/clashes.ts';
import { type FileChange, touchedPaths } from '../../core/model/change.ts';
import { hasCode } from '../../core/model/errors.ts';
import type { RequestFacts } from '../../core/model/request.ts';
import { changedPaths, readChanges } from '../git/changes.ts';
import type { Repository } from '../git/repository.ts';

const MAX_TARGET_FILES = 1000;
const TOO_MUCH = ['the target has since changed too much to compare'];

/** How a change stands to what its target has gained since `base`. The names cost a second diff, so they are optional. */
export async function compareWithTarget(
  repo: Repository,
  { base, target, changes }: { base: string; target: string; changes: readonly FileChange[] },
  withNames: boolean,
): Promise<Pick<RequestFacts, 'behind' | 'overlap' | 'clashes'>> {
  if (base === target) return { behind: false, overlap: [] };
  const touched = new Set(touchedPaths(changes));
  const paths = await changedPaths(repo, base, target);
  const shared = { behind: true, overlap: paths.filter((path) => touched.has(path)) };
  if (!withNames || shared.overlap.length > 0) return shared;
  if (paths.length > MAX_TARGET_FILES) return { ...shared, clashes: TOO_MUCH };
  try {
    return { ...shared, clashes: clashesBetween(changes, await readChanges(repo, base, target)) };
  } catch (error) {
    if (hasCode(error, 'TOO_LARGE')) return { ...shared, clashes: TOO_MUCH };
    throw error;
  }
}
