import { Refusal, unauthorized } from '../errors.ts';
import { branchTip, git, isAncestor, mergeTree, remembered, writeCommit, writeRef } from '../git.ts';
import {
  headOf,
  type Instance,
  isDraft,
  latestVersion,
  type MergeOptions,
  type MergeRequest,
  type MergeResult,
  type User,
} from '../state.ts';
import { canMerge, canPush, protectionsOf } from './access.ts';
import { carOf, isTrainEnforced, removeCar } from './cars.ts';
import { replayCommits } from './commits.ts';
import { issuesClosedBy } from './issues.ts';
import { checkSha, retarget } from './merge-requests.ts';
import { addSystemNote } from './notes.ts';
import { afterPush, markMerged, moveRef, withRefLock } from './pushes.ts';
import { isForHead } from './versions.ts';

export const FINISHED = ['success', 'failed', 'canceled', 'skipped'];
const notAllowed = (reason = '405 Method Not Allowed') => new Refusal(405, reason);
const TRAIN_ENFORCED =
  'This project requires merge requests to go through the merge train. Set auto_merge to true to add this merge request to the train.';

export function squashesOnMerge({ project: { settings }, squash }: MergeRequest) {
  return settings.squash_option === 'always' || (settings.squash_option !== 'never' && squash);
}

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

export function ciStatus(mr: MergeRequest) {
  const status = mr.headPipeline && isForHead(mr, mr.headPipeline) ? mr.headPipeline.status : undefined;
  if (status === 'success' || (status === 'skipped' && mr.project.settings.allow_merge_on_skipped_pipeline))
    return 'passed';
  return status && !FINISHED.includes(status) && status !== 'manual' ? 'running' : status ? 'failed' : 'none';
}

export const hasOpenThreads = (mr: MergeRequest) =>
  mr.project.settings.only_allow_merge_if_all_discussions_are_resolved &&
  mr.notes.some((note) => note.type === 'DiscussionNote' && !note.resolved);

export function detailedMergeStatus(mr: MergeRequest, { skipRebase = carOf(mr) !== undefined } = {}) {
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
  if (mr.needsRebase && !skipRebase && !settings.automatic_rebase_enabled) return 'need_rebase';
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
    mr.squash ||= options.squash ?? false;
    await checkMergeability(mr);
    if (options.autoMerge && mr.state === 'opened' && ciStatus(mr) === 'running') {
      mr.autoMerge = { ...options, autoMerge: false, sha: headOf(mr), user };
      addSystemNote(gl, mr, user, `enabled an automatic merge when all merge checks for ${headOf(mr)} pass`);
      return false;
    }
    if (detailedMergeStatus(mr) !== 'mergeable') throw notAllowed();
    if (isTrainEnforced(project, user)) throw notAllowed(TRAIN_ENFORCED);
    const fail = (mergeError: string) => {
      Object.assign(mr, { mergeError, failNextMerge: undefined });
      return new Refusal(422, 'Branch cannot be merged');
    };
    if (mr.failNextMerge) throw fail(mr.failNextMerge);
    if (project.settings.squash_option === 'always' && !mr.squash)
      throw fail('This project requires squashing commits when merge requests are accepted.');
    const result = await buildResult(gl, mr, user, branchTip(project, mr.targetBranch)!, options);
    if (!result)
      throw fail('Automatic rebase before merge failed because the source branch conflicts with the target branch.');
    await land(gl, mr, user, result);
    return true;
  });
  if (merged && (options.removeSourceBranch ?? mr.removeSourceBranch)) await removeSourceBranch(gl, mr, user);
}

/** app/services/merge_requests/create_ref_service.rb: squash, then rebase, then merge. Undefined on a conflict. */
export async function buildResult(
  gl: Instance,
  mr: MergeRequest,
  user: User,
  onto: string,
  options: MergeOptions = {},
): Promise<MergeResult | undefined> {
  const { dir, settings } = mr.project;
  const { base, head } = latestVersion(mr);
  const time = gl.clock.now();
  let commit = head;
  if (squashesOnMerge(mr)) {
    const tree = await git(dir, ['rev-parse', `${head}^{tree}`]);
    const message = options.squashCommitMessage ?? mr.title;
    commit = await writeCommit(dir, { parents: [base!], tree, message, author: mr.author, committer: user, time });
  }
  if (settings.merge_method !== 'merge' && !(await isAncestor(dir, onto, commit))) {
    try {
      commit = await replayCommits(gl, mr.project, user, commit, onto);
    } catch (error) {
      if (error instanceof Refusal) return undefined;
      throw error;
    }
  }
  const squashCommit = squashesOnMerge(mr) ? commit : undefined;
  if (settings.merge_method === 'ff') return { onto, commit, squashCommit };
  const tree = await mergedTree(mr, onto, commit);
  if (!tree) return undefined;
  const message = options.mergeCommitMessage ?? mergeMessage(mr);
  const mergeCommit = await writeCommit(dir, { parents: [onto, commit], tree, message, author: user, time });
  return { onto, commit: mergeCommit, mergeCommit, squashCommit };
}

export async function land(gl: Instance, mr: MergeRequest, user: User, result: MergeResult) {
  const { onto, commit, mergeCommit, squashCommit } = result;
  const ref = `refs/heads/${mr.targetBranch}`;
  Object.assign(mr, { mergedCommit: commit, mergeCommit, squashCommit });
  writeRef(mr.project.dir, ref, commit);
  markMerged(gl, mr, user);
  await afterPush(gl, mr.project, user, [{ ref, from: onto, to: commit }]);
  await mr.project.afterMerge?.({ ref: mr.targetBranch, sha: commit, by: user });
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

export async function removeSourceBranch(gl: Instance, mr: MergeRequest, user: User) {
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
  if (carOf(mr)) {
    if (FINISHED.includes(carOf(mr)!.pipeline?.status ?? '')) await gl.trains.advance(mr.project, mr.targetBranch);
    return;
  }
  if (!mr.autoMerge) return;
  await checkMergeability(mr);
  if (detailedMergeStatus(mr) === 'mergeable') await merge(gl, mr, mr.autoMerge.user, mr.autoMerge);
}

/** `POST …/cancel_merge_when_pipeline_succeeds`. With nothing to cancel it still answers 201, and says so in the body. */
export async function cancelAutoMerge(gl: Instance, mr: MergeRequest, user: User) {
  if (!canMerge(mr.project, user, mr.targetBranch) && user !== mr.author) throw unauthorized();
  if (!mr.autoMerge) return { message: "Can't cancel the automatic merge", status: 'error', http_status: 406 };
  const car = carOf(mr);
  if (car) removeCar(gl, car, user);
  else addSystemNote(gl, mr, user, 'canceled the automatic merge');
  mr.autoMerge = undefined;
  await gl.trains.rebuild(mr.project);
  return { status: 'success' };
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
