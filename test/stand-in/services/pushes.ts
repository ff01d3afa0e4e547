import { forbidden, Refusal } from '../errors.ts';
import { branchTip, git, isAncestor, isValidRef, readCommit, readRef, writeRef } from '../git.ts';
import {
  headOf,
  type Instance,
  inBackground,
  latestVersion,
  type MergeRequest,
  type Project,
  type User,
} from '../state.ts';
import { addEvent, addEventOn, deliver, deliverChange } from './events.ts';
import { changeState, issuesClosedBy } from './issues.ts';
import { addSystemNote } from './notes.ts';
import { abortAutoMerge, addVersion, noteAddedCommits } from './versions.ts';

export interface RefChange {
  ref: string;
  from?: string;
  to?: string;
}

const BULK_LIMIT = 3;
const ZERO = '0'.repeat(40);
const shortName = (ref: string) => ref.replace(/^refs\/(heads|tags)\//, '');
const refType = ({ ref }: RefChange) => (ref.startsWith('refs/tags/') ? 'tag' : 'branch');
const actionOf = ({ from, to }: RefChange) => (!from ? 'created' : !to ? 'removed' : 'pushed');

/** Runs `work` when no other update of this project's refs is under way. */
export function withRefLock<T>(project: Project, work: () => Promise<T>) {
  const result = project.refQueue.then(work);
  project.refQueue = result.catch(() => {});
  return result;
}

/** Moves a ref from its expected value, with all that follows a push. Rights are the caller's to check. */
export async function moveRef(gl: Instance, project: Project, user: User, change: RefChange) {
  if (!isValidRef(change.ref)) throw new Refusal(400, 'Branch name is invalid');
  if (project.settings.archived) throw forbidden();
  await withRefLock(project, async () => {
    if (readRef(project.dir, change.ref) !== change.from) {
      throw new Refusal(400, `Could not update ${change.ref}. Please refresh and try again.`);
    }
    writeRef(project.dir, change.ref, change.to);
    await afterPush(gl, project, user, [change]);
  });
}

/** app/services/git/process_ref_changes_service.rb: a bulk event is per kind of ref and kind of change. */
export async function afterPush(gl: Instance, project: Project, user: User, changes: RefChange[]) {
  const kindOf = (change: RefChange) => `${refType(change)} ${actionOf(change)}`;
  const relevant = changes.filter(({ ref }) => /^refs\/(heads|tags)\//.test(ref));
  for (const kind of new Set(relevant.map(kindOf))) {
    const group = relevant.filter((change) => kindOf(change) === kind);
    if (group.length > BULK_LIMIT) {
      await inBackground(gl, 'events', () => addPushEvent(gl, project, user, group[0]!, { ref_count: group.length }));
      continue;
    }
    for (const change of group) {
      const details = await describePush(project, change);
      await inBackground(gl, 'events', () => addPushEvent(gl, project, user, change, details));
      const isTag = refType(change) === 'tag';
      deliver(gl, project, isTag ? 'tag_push_events' : 'push_events', {
        object_kind: isTag ? 'tag_push' : 'push',
        ref: change.ref,
        before: change.from ?? ZERO,
        after: change.to ?? ZERO,
        user_username: user.username,
      });
    }
  }
  for (const change of relevant.filter((each) => refType(each) === 'branch')) {
    project.lastPushers.set(shortName(change.ref), user);
    await inBackground(gl, 'refresh', async () => {
      await refreshMergeRequests(gl, project, user, change);
      await gl.trains.rebuild(project);
    });
  }
}

async function describePush(project: Project, { ref, from, to }: RefChange) {
  const details = { commit_from: from ?? null, commit_to: to ?? null, ref: shortName(ref) };
  if (!to) return details;
  const { default_branch } = project.settings;
  const since = from ?? (details.ref === default_branch ? undefined : branchTip(project, default_branch));
  const { parents, title } = await readCommit(project.dir, to);
  const isOne = parents.every((parent) => parent === since);
  const count = isOne ? 1 : Number(await git(project.dir, ['rev-list', '--count', since ? `${since}..${to}` : to]));
  return { ...details, commit_count: count, commit_title: title.length > 70 ? `${title.slice(0, 67)}...` : title };
}

export function addPushEvent(gl: Instance, project: Project, user: User, change: RefChange, details: object) {
  const action = actionOf(change);
  const blank = { commit_from: null, commit_to: null, ref: null, commit_title: null, ref_count: null };
  addEvent(gl, project, user, 'pushed', {
    action_name: { created: 'pushed new', removed: 'deleted', pushed: 'pushed to' }[action],
    push_data: { commit_count: 0, action, ref_type: refType(change), ...blank, ...details },
  });
}

async function refreshMergeRequests(gl: Instance, project: Project, user: User, { ref, from, to }: RefChange) {
  const branch = shortName(ref);
  const open = gl.projects.flatMap((each) => each.mergeRequests).filter((mr) => mr.state === 'opened');
  for (const mr of open.filter((each) => each.sourceProject === project && each.sourceBranch === branch)) {
    const before = headOf(mr);
    const tip = branchTip(project, branch);
    if (!tip) {
      changeState(gl, mr, user, 'close');
      continue;
    }
    if (tip !== before) await addVersion(gl, mr);
    if (!from || !to) continue;
    abortAutoMerge(gl, mr, user, 'source branch was updated');
    if (tip !== before) await noteAddedCommits(gl, mr, user, before);
    deliverChange(gl, mr, user, 'update');
  }
  const targeting = open.filter((mr) => mr.project === project && mr.targetBranch === branch);
  if (!to || targeting.length === 0) return;
  const arrived = new Set((await git(project.dir, ['rev-list', from ? `${from}..${to}` : to])).split('\n'));
  const forced = from !== undefined && !(await isAncestor(project.dir, from, to));
  for (const mr of targeting) {
    mr.conflicts = undefined;
    // An MR whose head reaches the target by a push counts as merged by the pusher.
    if (arrived.has(headOf(mr)) && latestVersion(mr).base !== headOf(mr)) markMerged(gl, mr, user);
    else if (forced) await addVersion(gl, mr);
  }
}

export function markMerged(gl: Instance, mr: MergeRequest, user: User) {
  const now = gl.clock.now();
  Object.assign(mr, { state: 'merged', mergedAt: now, updatedAt: now, mergedBy: user, mergeError: undefined });
  addEventOn(gl, mr, user, 'merged');
  deliverChange(gl, mr, user, 'merge');
  for (const issue of issuesClosedBy(mr)) {
    addSystemNote(gl, issue, user, `mentioned in merge request !${mr.iid}`);
    if (mr.project.settings.autoclose_referenced_issues) changeState(gl, issue, user, 'close');
  }
}
