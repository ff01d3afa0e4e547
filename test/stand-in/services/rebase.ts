import { forbidden, Refusal } from '../errors.ts';
import { branchTip, isAncestor } from '../git.ts';
import { type Instance, inBackground, type MergeRequest, type User } from '../state.ts';
import { canForcePush, canPush } from './access.ts';
import { pushCommit, replayCommits } from './commits.ts';

/** app/services/merge_requests/rebase_service.rb. It takes the branch as it finds it, and the caller is the pusher. */
export async function requestRebase(gl: Instance, mr: MergeRequest, user: User) {
  const { sourceProject: source, sourceBranch: branch } = mr;
  if (!branchTip(source, branch)) throw forbidden('Source branch does not exist');
  if (!canPush(source, user, branch)) throw forbidden('Cannot push to source branch');
  if (!canForcePush(source, branch)) throw forbidden('Source branch is protected from force push');
  if (mr.rebasing || mr.state !== 'opened') throw new Refusal(409, '409 Conflict: Resource lock');
  mr.rebasing = true;
  await inBackground(gl, 'rebase', async () => {
    const [head, onto] = [branchTip(source, branch)!, branchTip(mr.project, mr.targetBranch)!];
    try {
      if (await isAncestor(source.dir, onto, head)) return;
      await pushCommit(gl, source, user, branch, await replayCommits(gl, source, user, head, onto));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      mr.mergeError = 'Rebase failed: Rebase locally, resolve all conflicts, then push the branch.';
    } finally {
      mr.rebasing = false;
    }
  });
}
