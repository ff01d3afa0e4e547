import { PermitError } from '../../../core/model/errors.ts';
import type { Account } from '../../../core/model/record-bodies.ts';
import type { Project } from '../../../io/gather/project.ts';
import { readChanges } from '../../../io/git/changes.ts';
import { commitFiles, pushRef } from '../../../io/git/commit-files.ts';
import { branchSpec, fetchedTip, fetchRefs } from '../../../io/git/remote.ts';
import { git } from '../../../io/git/repository.ts';
import { parsed, parsedList } from '../../../io/gitlab/client.ts';
import { MergeRequest } from '../../../io/gitlab/merge-requests.ts';

export interface Revert {
  branch: string;
  /** What the merge put on the default branch, and where that branch stood before. */
  landed: string;
  parent: string;
  title: string;
  message: string;
  description: string;
}

/**
 * The request's pipeline runs as the executor. So its one commit follows the merge and holds exactly the files of the
 * commit before it, which have already run on the default branch. A revert on today's tip would be a new mixture.
 */
export async function openRevertRequest(project: Project, self: Account, revert: Revert): Promise<MergeRequest> {
  const { gitlab, id, repo, defaultBranch } = project;
  const { branch, landed, parent, title, message, description } = revert;
  const listed = await parsedList(MergeRequest, gitlab.api.MergeRequests.all({ projectId: id, sourceBranch: branch }));
  const opened = listed.find(({ author }) => author.id === self.id);
  if (opened) return opened;

  // This fetches, in one batch, the files that the push needs.
  await readChanges(repo, parent, landed);
  const commit = await commitFiles(repo, { parent: landed, startFrom: parent, files: {}, message });
  await pushRef(repo, { remote: 'origin', commit, ref: `refs/heads/${branch}`, lease: '' });
  await fetchRefs(repo, [branchSpec(branch)]);
  const contentOf = (one: string): Promise<string> => git(repo, ['log', '-1', '--format=%T %P', one, '--']);
  const tip = await fetchedTip(repo, branch);
  if (!tip || (await contentOf(tip)) !== (await contentOf(commit)))
    throw new PermitError('FORBIDDEN', `The branch ${branch} holds something else than the revert. Delete it.`);
  const options = { description, removeSourceBranch: true };
  return parsed(MergeRequest, gitlab.api.MergeRequests.create(id, branch, defaultBranch, title, options));
}
