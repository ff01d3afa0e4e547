import { digestOf } from '../../core/model/digest.ts';
import type { Account } from '../../core/model/record-bodies.ts';
import type { ChangeRequest, Participant, Review } from '../../core/model/review.ts';
import { ifAllowed } from '../gitlab/client.ts';
import { listNotes, listReviewers, type MergeRequest, type Note } from '../gitlab/merge-requests.ts';
import { isBot, type ProjectRef } from '../gitlab/projects.ts';
import { findLiftedMarks } from './lifted-marks.ts';
import type { Project } from './project.ts';
import { patchIdOf } from './rebases.ts';
import type { Timeline } from './timeline.ts';

const REQUESTED_CHANGES = /^requested changes/;
const PRESS = /^(un)?approved this merge request/;
/** Any other state, such as `unreviewed` or `review_started`, is a review still to come. */
const GIVEN = ['reviewed', 'approved', 'requested_changes'];

export interface GatheredReview {
  review: Review;
  /** As `readReviewMark` gives it, for as long as nobody adds to the review. */
  mark: string;
}

/** Threads come with the notes, so they cost no request of their own. */
export async function gatherReview(
  project: Project,
  request: MergeRequest,
  timeline: Timeline,
  until = Infinity,
): Promise<GatheredReview> {
  const { notes: all, notesRead } = timeline;
  const notes = all.filter(({ created_at }) => Date.parse(created_at) <= until);
  const known = new Map<number, Promise<Participant>>();
  const participant = ({ id, username }: Account): Promise<Participant> => {
    // One whom we may not look up is taken for a person, or their objection would be dropped.
    const found =
      known.get(id) ?? isBot(project.gitlab, { id, username }, false).then((bot) => ({ id, username, bot }));
    known.set(id, found);
    return found;
  };

  const comments = notes.filter(isThreadComment).map(async ({ author, resolved, resolved_by }) => ({
    by: await participant(author),
    resolved: resolved === true,
    resolvedBy: resolved_by ? await participant(resolved_by) : undefined,
  }));
  const newestRequests = new Map(
    notes
      .filter(isChangeRequest)
      .toReversed()
      .map((note) => [note.author.id, note]),
  );
  const changeRequests = [...newestRequests.values()].map(async (note): Promise<ChangeRequest> => {
    const { author, created_at: at } = note;
    const press = notes
      .slice(0, notes.indexOf(note))
      .find((later) => later.system && later.author.id === author.id && PRESS.test(later.body));
    const head = headAt(timeline, note);
    const withdrawn = press?.body.startsWith('approved') ?? false;
    return { by: await participant(author), at, head: head ?? request.sha, withdrawn };
  });
  const [threads, requests, pending, lifted, revisedAfter] = await Promise.all([
    Promise.all(comments),
    Promise.all(changeRequests),
    pendingReviewers(project, request),
    findLiftedMarks(project, request, notes),
    whoSawAnotherPatch(project, timeline, notes),
  ]);
  const review = {
    labels: request.labels,
    comments: notesRead ? threads : undefined,
    changeRequests: requests,
    pending: await Promise.all(pending.map(participant)),
    revisedAfter: await Promise.all(revisedAfter.map(participant)),
    lifted: await Promise.all(
      lifted.map(async (one) => ({ ...one, setBy: await participant(one.setBy), by: await participant(one.by) })),
    ),
  };
  return { review, mark: markOf(all, pending) };
}

function headAt({ versions }: Timeline, note: Note): string | undefined {
  return (
    versions.find(({ created_at }) => Date.parse(created_at) <= Date.parse(note.created_at))?.head_commit_sha ??
    undefined
  );
}

/** A rebase keeps the patch, so it is no revision. */
async function whoSawAnotherPatch(project: Project, timeline: Timeline, notes: readonly Note[]): Promise<Account[]> {
  const head = timeline.versions[0]?.head_commit_sha ?? '';
  const earlier = notes
    .filter((note) => isComment(note) || isChangeRequest(note))
    .map((note) => ({ author: note.author, seen: headAt(timeline, note) ?? head }))
    .filter(({ seen }) => seen !== head);
  if (earlier.length === 0) return [];
  const patches = new Map<string, string | undefined>();
  for (const commit of new Set([head, ...earlier.map(({ seen }) => seen)]))
    patches.set(commit, await patchIdOf(project.repo, timeline.versions, commit));
  return earlier.filter(({ seen }) => patches.get(seen) !== patches.get(head)).map(({ author }) => author);
}

/** It changes when a thread or a review does. Neither a listing nor `updated_at` shows that. */
export async function readReviewMark(project: ProjectRef, request: MergeRequest): Promise<string> {
  const [notes, pending] = await Promise.all([
    ifAllowed(listNotes(project, request.iid)),
    pendingReviewers(project, request),
  ]);
  return markOf(notes ?? [], pending);
}

function markOf(notes: readonly Note[], pending: readonly Account[]): string {
  const said = notes.filter(
    (note) => isThreadComment(note) || isChangeRequest(note) || (note.system && PRESS.test(note.body)),
  );
  const states = said.map(({ id, resolved, resolved_by }) => [id, resolved === true, resolved_by?.id ?? 0]);
  return digestOf([states, pending.map(({ id }) => id).sort()]).slice(0, 20);
}

/** The executor may run with a person's token, so its own note is told by its mark. */
function isComment({ system, body }: Note): boolean {
  return !system && !body.startsWith('<!-- permit-gate:');
}

function isThreadComment(note: Note): boolean {
  return note.resolvable === true && isComment(note);
}

function isChangeRequest({ system, body }: Note): boolean {
  return system && REQUESTED_CHANGES.test(body);
}

async function pendingReviewers(project: ProjectRef, { iid, reviewers }: MergeRequest): Promise<Account[]> {
  if (reviewers.length === 0) return [];
  const states = await ifAllowed(listReviewers(project, iid));
  return states?.filter(({ state }) => !GIVEN.includes(state)).map(({ user }) => user) ?? reviewers;
}
