import { Refusal, unauthorized } from '../errors.ts';
import { branchTip } from '../git.ts';
import {
  DRAFT_PREFIX,
  headOf,
  type Instance,
  type MergeRequest,
  type Noteable,
  type Project,
  ROLES,
  type User,
} from '../state.ts';
import { roleOf } from './access.ts';
import { addEventOn, deliverChange } from './events.ts';
import { announce, changeState, newIssuable } from './issues.ts';
import { toggledTasks } from './markdown.ts';
import { addSystemNote, escapeHtml, recordMentions } from './notes.ts';
import { abortAutoMerge, addVersion } from './versions.ts';

export type NewMergeRequest = Partial<MergeRequest> & Pick<MergeRequest, 'title' | 'sourceBranch' | 'targetBranch'>;

// Iids are taken before the first await, so MRs opened at the same time get different ones.
const lastIids = new WeakMap<Project, number>();

export async function createMergeRequest(
  gl: Instance,
  project: Project,
  author: User,
  fields: NewMergeRequest,
  knownBase?: string,
) {
  const { sourceProject = project, sourceBranch, targetBranch } = fields;
  if (!branchTip(sourceProject, sourceBranch))
    throw new Refusal(400, { message: { source_branch: ['does not exist'] } });
  if (!branchTip(project, targetBranch)) throw new Refusal(400, { message: { target_branch: ['does not exist'] } });
  const twin = project.mergeRequests.find(
    (mr) =>
      mr.sourceBranch === sourceBranch &&
      mr.state === 'opened' &&
      mr.sourceProject === sourceProject &&
      mr.targetBranch === targetBranch,
  );
  if (twin) {
    throw new Refusal(409, {
      message: [`Another open merge request already exists for this source branch: !${twin.iid}`],
    });
  }
  lastIids.set(project, (lastIids.get(project) ?? 0) + 1);
  const mr: MergeRequest = {
    ...newIssuable(gl, project, author, lastIids.get(project)!),
    type: 'MergeRequest',
    state: 'opened',
    reviewers: [],
    versions: [],
    approvals: [],
    duoWorkflowLinks: [],
    squash: project.settings.squash_option === 'default_on',
    removeSourceBranch: false,
    ...fields,
    sourceProject,
  };
  await addVersion(gl, mr, knownBase);
  project.mergeRequests.push(mr);
  announce(gl, mr);
  return mr;
}

export interface Edit {
  title?: string;
  description?: string;
  labels?: string[];
  targetBranch?: string;
  stateEvent?: 'close' | 'reopen';
  assignees?: User[];
  reviewers?: User[];
}

/** Changes an MR or an issue and leaves GitLab's system notes. Labels leave none. */
export async function applyEdit(gl: Instance, item: Noteable, user: User, edit: Edit) {
  const note = (body: string) => addSystemNote(gl, item, user, body);
  const fingerprint = () => JSON.stringify([item.title, item.description, item.labels, item.notes.length]);
  const before = fingerprint();
  const { title, description, labels, targetBranch } = edit;
  if (item.type === 'MergeRequest' && targetBranch && targetBranch !== item.targetBranch && item.state === 'opened') {
    await retarget(gl, item, user, targetBranch);
  }
  if (title !== undefined && title !== item.title) {
    const plain = (text: string) => (item.type === 'Issue' ? text : text.replace(DRAFT_PREFIX, ''));
    const [wasDraft, draft] = [item.title, title].map((text) => plain(text) !== text);
    const code = (text: string) => `<code class="idiff">${escapeHtml(text)}</code>`;
    if (draft !== wasDraft) note(`marked this merge request as **${draft ? 'draft' : 'ready'}**`);
    if (plain(title) !== plain(item.title)) note(`<p>changed title from ${code(item.title)} to ${code(title)}</p>`);
    item.title = title;
  }
  if (description !== undefined && description !== item.description) {
    // A toggled box hides whatever else the same edit changed.
    const toggled = toggledTasks(item.description ?? '', description);
    for (const { text, checked } of toggled) {
      const escaped = text.replace(/[\\`*_[\]<>&!~#]/g, '\\$&');
      note(`marked the checklist item **${escaped}** as ${checked ? 'completed' : 'incomplete'}`);
    }
    if (toggled.length === 0) note('changed the description');
    recordMentions(gl, item, user, description, item.description ?? '');
    item.description = description;
  }
  if (labels && item.type === 'MergeRequest') addLabelEvents(gl, item, user, labels);
  if (labels) item.labels = [...new Set(labels)].sort();
  const added = (now: User[] | undefined, old: User[]) =>
    (now ?? [])
      .filter((each) => !old.includes(each))
      .map((each) => `@${each.username}`)
      .join(' and ');
  if (added(edit.assignees, item.assignees)) note(`assigned to ${added(edit.assignees, item.assignees)}`);
  item.assignees = edit.assignees ?? item.assignees;
  if (item.type === 'MergeRequest' && edit.reviewers) {
    const [asked, removed] = [added(edit.reviewers, item.reviewers), added(item.reviewers, edit.reviewers)];
    const parts = [asked && `requested review from ${asked}`, removed && `removed review request for ${removed}`];
    if (asked || removed) note(parts.filter(Boolean).join(' and '));
    for (const gone of item.reviewers) if (!edit.reviewers.includes(gone)) item.reviewStates?.delete(gone);
    item.reviewers = edit.reviewers;
  }
  if (fingerprint() !== before) {
    item.updatedAt = gl.clock.now();
    deliverChange(gl, item, user, 'update');
  }
  if (edit.stateEvent) changeState(gl, item, user, edit.stateEvent);
  await gl.trains.rebuild(item.project);
}

export async function retarget(gl: Instance, mr: MergeRequest, user: User, branch: string, cause?: 'deleted') {
  if (!branchTip(mr.project, branch)) throw new Refusal(400, { message: { target_branch: ['does not exist'] } });
  const old = mr.targetBranch;
  mr.targetBranch = branch;
  await addVersion(gl, mr);
  const body = cause
    ? `deleted the \`${old}\` branch. This merge request now targets the \`${branch}\` branch`
    : `changed target branch from \`${old}\` to \`${branch}\``;
  addSystemNote(gl, mr, user, body);
  abortAutoMerge(gl, mr, user, 'target branch was changed');
}

export function checkSha(mr: MergeRequest, sha: string | undefined) {
  if (sha && sha !== headOf(mr)) throw new Refusal(409, `SHA does not match HEAD of source branch: ${headOf(mr)}`);
}

export const hasApproved = (mr: MergeRequest, user: User) => mr.approvals.some((approval) => approval.user === user);

export function canApprove(mr: MergeRequest, user: User) {
  return roleOf(mr.project, user) >= ROLES.developer && !hasApproved(mr, user) && mr.state !== 'merged';
}

/** As on the Free tier: the author may approve, and no push or retarget takes an approval away. */
export function approve(gl: Instance, mr: MergeRequest, user: User, sha?: string) {
  checkSha(mr, sha);
  if (!canApprove(mr, user)) throw unauthorized();
  mr.approvals.push({ user, at: gl.clock.now() });
  setReviewState(mr, user, 'approved');
  addEventOn(gl, mr, user, 'approved');
  addSystemNote(gl, mr, user, 'approved this merge request');
  deliverChange(gl, mr, user, 'approved');
}

function addLabelEvents(gl: Instance, mr: MergeRequest, user: User, labels: string[]) {
  const events = (action: 'add' | 'remove', from: string[], lacking: string[]) =>
    from
      .filter((name) => !lacking.includes(name))
      .map((name) => ({ id: gl.nextId(), user, name, action, at: gl.clock.now() }));
  mr.labelEvents = [
    ...(mr.labelEvents ?? []),
    ...events('add', labels, mr.labels),
    ...events('remove', mr.labels, labels),
  ];
}

function setReviewState(mr: MergeRequest, user: User, state: string) {
  if (mr.reviewers.includes(user)) mr.reviewStates = new Map(mr.reviewStates).set(user, state);
}

/** app/services/merge_requests/update_reviewer_state_service.rb */
export function submitReview(
  gl: Instance,
  mr: MergeRequest,
  user: User,
  state: 'review_started' | 'reviewed' | 'requested_changes',
) {
  if (state === 'requested_changes') {
    addSystemNote(gl, mr, user, 'requested changes');
    mr.approvals = mr.approvals.filter((approval) => approval.user !== user);
  }
  setReviewState(mr, user, state);
}

export function unapprove(gl: Instance, mr: MergeRequest, user: User) {
  if (!hasApproved(mr, user) || mr.state === 'merged') throw new Refusal(404, '404 Not found');
  mr.approvals = mr.approvals.filter((approval) => approval.user !== user);
  setReviewState(mr, user, 'unapproved');
  addSystemNote(gl, mr, user, 'unapproved this merge request');
  deliverChange(gl, mr, user, 'unapproved');
}
