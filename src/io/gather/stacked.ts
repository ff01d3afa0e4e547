import type { RequestFacts } from '../../core/model/request.ts';
import { diffSize } from '../git/changes.ts';
import type { Range } from '../git/range.ts';
import { listCommits } from '../git/revisions.ts';
import { gatherDiff } from './diff.ts';

const MAX_COMMITS_COMPARED = 50;

/**
 * A squash leaves the commits of a lower branch in the diff of the one stacked on it. Then one of that branch's own
 * commits is nearer to the target than its base is, even if the lower branch was amended before it landed.
 */
export async function findStacked({ repo, base, head }: Range, targetTip: string): Promise<RequestFacts['stacked']> {
  const earlier = (await listCommits(repo, ['--first-parent', '--ancestry-path', `${base}..${head}`])).slice(1);
  if (earlier.length === 0) return undefined;
  let nearest = { commit: base, distance: await diffSize(repo, base, targetTip) };
  for (const commit of earlier.toReversed().slice(0, MAX_COMMITS_COMPARED)) {
    const distance = await diffSize(repo, commit, targetTip);
    if (distance < nearest.distance) nearest = { commit, distance };
  }
  if (nearest.commit === base) return undefined;
  return { commit: nearest.commit, own: await gatherDiff({ repo, base: nearest.commit, tree: head }) };
}
