import { Refusal, unauthorized } from '../errors.ts';
import { branchTip, git, isAncestor, mergeTree, remembered, writeCommit, writeRef } from '../git.ts';
import {
  headOf,
  type Instance,
  isDraft,
  latestVersion,
  type MergeOptions,
  type MergeRequest,
  type User,
} from '../state.ts';
import { canMerge, canPush, protectionsOf } from './access.ts';
import { issuesClosedBy } from './issues.ts';
import { checkSha, retarget } from './merge-requests.ts';
import { addSystemNote } from './notes.ts';
import { afterPush, markMerged, moveRef, withRefLock } from './pushes.ts';
import { isForHead } from './versions.ts';

export const FINISHED = ['success', 'failed', 'canceled', 'skipped'];
const notAllowed = () => new Refusal(405, '405 Method Not Allowed');

export function mergedTree({ project: { dir } }: MergeRequest, tip: string, head: string) {
  return remembered(`${dir} merge ${tip} ${head}`, () => mergeTree(dir, tip, head));
}

/** The git half of the mergeability check. Reading one MR runs it; listing MRs does not. */
export async function checkMergeability(mr: MergeRequest) {
  const tip = branchTip(mr.project, mr.targetBranch);
  if (mr.state !== 'opened' || !tip) return;
  const { base, head } = latestVersion(mr);
  const linear = mr.project.settings.merge_method !== 'merge';
  mr.conflicts = base !== tip && !(await mergedTree(mr, tip, head));
  mr.needsRebase = linear && base !== tip && !(await isAncestor(mr.project.dir, tip, head));
}

function ciStatus(mr: MergeRequest) {
  const status = mr.headPipeline && isForHead(mr, mr.headPipeline) ? mr.headPipeline.status : undefined;
  if (status === 'success' || (status === 'skipped' && mr.project.settings.allow_merge_on_skipped_pipeline))
    return 'passed';
  return status && !FINISHED.includes(status) && status !== 'manual' ? 'running' : status ? 'failed' : 'none';
}

export const hasOpenThreads = (mr: MergeRequest) =>
  mr.project.settings.only_allow_merge_if_all_discussions_are_resolved &&
  mr.notes.some((note) => note.type === 'DiscussionNote' && !note.resolved);

export function detailedMergeStatus(mr: MergeRequest) {
  const { settings } = mr.project;
  const ci = ciStatus(mr);
  const ciMatters = settings.only_allow_merge_if_pipeline_succeeds || (mr.autoMerge && ci !== 'none');
  if (mr.state !== 'opened') return 'not_open';
  if (mr.forcedStatus) return mr.forcedStatus;
  if (mr.conflicts === undefined) return 'unchecked';
  if (isDraft(mr)) return 'draft_status';
  const hasBranches = branchTip(mr.sourceProject, mr.sourceBranch) && branchTip(mr.project, mr.targetBranch);
  if (!hasBranches || latestVersion(mr).base === headOf(mr)) return 'commits_status';
  if (hasOpenThreads(mr)) return 'discussions_not_resolved';
  if (mr.conflicts) return 'conflict';
  if (mr.needsRebase) return 'need_rebase';
  if (mr.approvals.length < settings.approvals_before_merge) return 'not_approved';
  if (ciMatters && ci !== 'passed') return ci === 'running' ? 'ci_still_running' : 'ci_must_pass';
  return 'mergeable';
}

/** `PUT …/merge`, with its checks in GitLab's order. */
export async function merge(gl: Instance, mr: MergeRequest, user: User, options: MergeOptions = {}) {
  const { project } = mr;
  if (!options.sha && project.settings.require_sha_for_merge)
    throw new Refusal(400, 'SHA must be provided when merging');
  if (!canMerge(project, user, mr.targetBranch)) throw unauthorized();
  const merged = await withRefLock(project, async () => {
    checkSha(mr, options.sha);
    await checkMergeability(mr);
    if (options.autoMerge && mr.state === 'opened' && ciStatus(mr) === 'running') {
      mr.autoMerge = { ...options, autoMerge: false, sha: headOf(mr), user };
      addSystemNote(gl, mr, user, `enabled an automatic merge when all merge checks for ${headOf(mr)} pass`);
      return false;
    }
    if (detailedMergeStatus(mr) !== 'mergeable' || project.settings.merge_trains_enabled) throw notAllowed();
    if (mr.failNextMerge) {
      Object.assign(mr, { mergeError: mr.failNextMerge, failNextMerge: undefined });
      throw new Refusal(422, 'Branch cannot be merged');
    }
    await land(gl, mr, user, options);
    return true;
  });
  if (merged && (options.removeSourceBranch ?? mr.removeSourceBranch)) await removeSourceBranch(gl, mr, user);
}

async function land(gl: Instance, mr: MergeRequest, user: User, options: MergeOptions) {
  const { dir, settings } = mr.project;
  const { base, head } = latestVersion(mr);
  const from = branchTip(mr.project, mr.targetBranch)!;
  const squash =
    settings.squash_option === 'always' || (settings.squash_option !== 'never' && (options.squash ?? mr.squash));
  const time = gl.clock.now();
  let to = head;
  if (squash) {
    const tree = await git(dir, ['rev-parse', `${head}^{tree}`]);
    const message = options.squashCommitMessage ?? mr.title;
    to = await writeCommit(dir, { parents: [base!], tree, message, author: mr.author, committer: user, time });
    mr.squashCommit = to;
  }
  if (settings.merge_method !== 'ff') {
    const tree = await mergedTree(mr, from, head);
    const message = options.mergeCommitMessage ?? mergeMessage(mr);
    to = await writeCommit(dir, { parents: [from, to], tree, message, author: user, time });
    mr.mergeCommit = to;
  }
  const ref = `refs/heads/${mr.targetBranch}`;
  mr.squash = squash;
  writeRef(dir, ref, to);
  markMerged(gl, mr, user);
  await afterPush(gl, mr.project, user, [{ ref, from, to }]);
}

function mergeMessage(mr: MergeRequest) {
  const closes = new Intl.ListFormat('en').format(issuesClosedBy(mr).map(({ iid }) => `#${iid}`));
  return [
    `Merge branch '${mr.sourceBranch}' into '${mr.targetBranch}'`,
    mr.title,
    closes && `Closes ${closes}`,
    `See merge request ${mr.project.path}!${mr.iid}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

async function removeSourceBranch(gl: Instance, mr: MergeRequest, user: User) {
  const { sourceProject: project, sourceBranch: branch } = mr;
  const from = branchTip(project, branch);
  if (from !== headOf(mr) || protectionsOf(project, branch).length > 0 || !canPush(project, user, branch)) return;
  for (const next of project.mergeRequests.filter((each) => each.state === 'opened' && each.targetBranch === branch)) {
    await retarget(gl, next, user, mr.targetBranch, 'deleted');
  }
  await moveRef(gl, project, user, { ref: `refs/heads/${branch}`, from });
}

/** Merges an MR that was set to auto-merge, if GitLab's own checks now pass. */
export async function continueAutoMerge(gl: Instance, mr: MergeRequest) {
  if (!mr.autoMerge) return;
  await checkMergeability(mr);
  if (detailedMergeStatus(mr) === 'mergeable') await merge(gl, mr, mr.autoMerge.user, mr.autoMerge);
}

/** The temporary commit that a merged-results pipeline runs on. */
export async function writeMergeRef(gl: Instance, mr: MergeRequest) {
  const parents = [branchTip(mr.project, mr.targetBranch)!, headOf(mr)];
  const tree = await mergedTree(mr, parents[0]!, parents[1]!);
  if (!tree) throw new Refusal(400, 'Merge request is not mergeable');
  const sha = await writeCommit(mr.project.dir, {
    parents,
    tree,
    message: mergeMessage(mr),
    author: mr.author,
    time: gl.clock.now(),
  });
  writeRef(mr.project.dir, `refs/merge-requests/${mr.iid}/merge`, sha);
  writeRef(mr.project.dir, `refs/keep-around/${sha}`, sha);
  return sha;
}
