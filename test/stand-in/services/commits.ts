import { forbidden, Refusal } from '../errors.ts';
import {
  applyChange,
  branchTip,
  type FileChanges,
  type Identity,
  isAncestor,
  readCommit,
  readLog,
  writeCommit,
} from '../git.ts';
import type { Instance, Project, User } from '../state.ts';
import { canForcePush, canPush } from './access.ts';
import { moveRef } from './pushes.ts';

/** What `git push --force` of a commit that the repository already holds would do; no commit deletes the branch. */
export async function pushCommit(gl: Instance, project: Project, user: User, branch: string, to: string | undefined) {
  const from = branchTip(project, branch);
  if (!canPush(project, user, branch)) throw forbidden(`${user.username} is not allowed to push into ${branch}`);
  if (from && !canForcePush(project, branch) && !(to && (await isAncestor(project.dir, from, to)))) {
    throw forbidden(`${branch} is protected against force pushes`);
  }
  if (from !== to) await moveRef(gl, project, user, { ref: `refs/heads/${branch}`, from, to });
}

export interface NewCommit {
  branch: string;
  files: FileChanges;
  message: string;
  /** The parent: by default the branch's tip, else the default branch's. Null makes an orphan. */
  parent?: string | null;
  /** The name in the commit, which anyone may choose. */
  author?: Identity;
}

export async function commitFiles(gl: Instance, project: Project, user: User, commit: NewCommit) {
  const tip = branchTip(project, commit.branch) ?? branchTip(project, project.settings.default_branch);
  const { parent = tip, author = user, files, message } = commit;
  const parents = parent ? [parent] : [];
  const sha = await writeCommit(project.dir, { parents, files, message, author, time: gl.clock.now() });
  await pushCommit(gl, project, user, commit.branch, sha);
  return sha;
}

/** Replays the commits of `head` on `onto` and returns the new head. It moves no ref. */
export async function replayCommits(gl: Instance, project: Project, user: User, head: string, onto: string) {
  let tip = onto;
  for (const commit of await readLog(project.dir, ['--reverse', '--no-merges', `${onto}..${head}`])) {
    const tree = await applyChange(project.dir, tip, commit.parents[0]!, commit.id);
    if (!tree) throw new Refusal(409, 'Rebase failed: conflicts');
    const { message, author } = commit;
    tip = await writeCommit(project.dir, {
      parents: [tip],
      tree,
      message,
      author,
      committer: user,
      time: gl.clock.now(),
    });
  }
  return tip;
}

/** GitLab's Revert button, with its message unless another is given. */
export async function revertCommit(
  gl: Instance,
  project: Project,
  user: User,
  sha: string,
  branch: string,
  message?: string,
) {
  const commit = await readCommit(project.dir, sha);
  const tip = branchTip(project, branch)!;
  const tree = await applyChange(project.dir, tip, sha, commit.parents[0]!);
  if (!tree) throw new Refusal(400, 'Sorry, we cannot revert this commit automatically.');
  const mr = project.mergeRequests.find((each) => each.mergeCommit === sha || each.squashCommit === sha);
  message ??= `Revert "${commit.title}"\n\nThis reverts ${mr ? `merge request !${mr.iid}` : `commit ${sha}`}`;
  const revert = await writeCommit(project.dir, { parents: [tip], tree, message, author: user, time: gl.clock.now() });
  await pushCommit(gl, project, user, branch, revert);
  return revert;
}
