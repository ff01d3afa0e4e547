import type { RequestFacts } from '../../core/model/request.ts';
import { OWN_BRANCHES } from '../../core/model/setup.ts';
import { listCommits } from '../git/revisions.ts';
import { ifAllowed } from '../gitlab/client.ts';
import { listMergeRequests, type MergeRequest } from '../gitlab/merge-requests.ts';
import { isProtectedBranch } from '../gitlab/projects.ts';
import type { GatherContext } from './context.ts';

/** What kind of branch a merge request aims at, and the open request that it is built on. */
export async function gatherTarget(
  { project, open }: GatherContext,
  { iid, target_branch: target }: MergeRequest,
  { base, head }: { base: string; head: string },
  until?: number,
): Promise<Pick<RequestFacts, 'toRelease' | 'parent'>> {
  const isDefault = target === project.defaultBranch;
  // The ledger and the executor's own code are protected too, and no approval may put anything there.
  const toRelease = !isDefault && !target.startsWith(OWN_BRANCHES) && (await isProtectedBranch(project, target));
  // What it was stacked on at an earlier moment cannot be told.
  if (until !== undefined) return { toRelease };
  const others = async (): Promise<readonly MergeRequest[]> =>
    (open ?? (await ifAllowed(listMergeRequests(project, { state: 'opened' }))) ?? []).filter((one) => one.iid !== iid);
  if (!isDefault && !toRelease) {
    const parent = (await others()).find((one) => one.source_branch === target && one.source_project_id === project.id);
    return { parent: parent?.iid };
  }
  // Merging it would merge the other too, past whatever holds that one.
  const earlier = new Set((await listCommits(project.repo, [`${base}..${head}`])).filter((commit) => commit !== head));
  const inside = earlier.size > 0 ? await others() : [];
  return { toRelease, parent: inside.find((one) => one.target_branch === target && earlier.has(one.sha))?.iid };
}
