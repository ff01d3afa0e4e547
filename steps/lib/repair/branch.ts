import { shortSha } from '../../../src/core/model/words.ts';
import type { Policy } from '../../../src/core/policy/schema.ts';
import { fetchPolicy, type Project } from '../../../src/io/gather/project.ts';
import { branchSpec, fetchedTip, fetchRefs } from '../../../src/io/git/remote.ts';
import { type MergeRequest, showMergeRequest } from '../../../src/io/gitlab/merge-requests.ts';
import { RepairRefused } from './edits.ts';

/** A merge request's own branch, fetched, that a repair may be pushed to. */
export interface RepairBranch {
  request: MergeRequest;
  policy: Policy;
  head: string;
  targetTip: string;
}

export async function openBranch(project: Project, iid: number): Promise<RepairBranch> {
  const { repo, id, defaultBranch } = project;
  const [request, { policy }] = await Promise.all([showMergeRequest(project, iid), fetchPolicy(project)]);
  const { source_branch: source, target_branch: target } = request;
  if (request.state !== 'opened') throw new RepairRefused('the merge request is not open');
  if (request.source_project_id !== id) throw new RepairRefused('its branch is in a fork');
  if (source === defaultBranch || source.startsWith('permit/'))
    throw new RepairRefused(`a repair never goes to the branch ${source}`);

  await fetchRefs(repo, [source, target].map(branchSpec));
  const [head, targetTip] = await Promise.all([fetchedTip(repo, source), fetchedTip(repo, target)]);
  if (!head || !targetTip) throw new RepairRefused(`the branch ${head ? target : source} does not exist`);
  return { request, policy, head, targetTip };
}

export function headMoved(from: string): RepairRefused {
  return new RepairRefused(`the head has moved from ${shortSha(from)}, which the verdict is about`);
}
