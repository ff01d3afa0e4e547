import { setTimeout as sleep } from 'node:timers/promises';
import { readReviewMark } from '../../../io/gather/review.ts';
import { type MergeRequest, showMergeRequest } from '../../../io/gitlab/merge-requests.ts';
import { addToTrain, mergeNow } from '../../../io/gitlab/merging.ts';
import type { ProjectRef } from '../../../io/gitlab/projects.ts';
import { Refusal } from '../../../io/gitlab/requester.ts';
import { isOnTrain } from '../decide/train.ts';
import { objectionSigns, readMergeStatus } from '../decide/visits.ts';
import type { Actor } from '../open.ts';

export const CHANGED = 'it changed while it was being verified';
export const PAUSES_MS = [300, 1000, 3000];

/** GitLab works out whether a merge request can merge only once it is asked, so this asks until it knows. */
export async function awaitMergeStatus(project: ProjectRef, iid: number): Promise<MergeRequest> {
  let request = await showMergeRequest(project, iid);
  for (const pause of PAUSES_MS) {
    if (readMergeStatus(request.detailed_merge_status) !== 'soon') break;
    await sleep(pause);
    request = await showMergeRequest(project, iid);
  }
  return request;
}

/** `sha` pins the source alone: the target, the description, the title and the labels can all change under it. */
function isUnchanged(now: MergeRequest, verified: MergeRequest): boolean {
  return (
    now.sha === verified.sha &&
    now.target_branch === verified.target_branch &&
    now.description === verified.description &&
    now.draft === verified.draft &&
    objectionSigns(now) === objectionSigns(verified)
  );
}

export interface MergeAttempt {
  /** As GitLab shows it afterwards. Only its state tells whether it merged. */
  request: MergeRequest;
  /** Why it neither merged nor joined the train. */
  refusal?: string;
}

/**
 * Merges exactly what was verified, or nothing. With `train`, that account adds it to the merge train instead.
 * Throws only when it is not known to have worked and GitLab gave no reason.
 */
export async function mergeVerified(
  project: ProjectRef,
  verified: MergeRequest,
  reviewMark: string,
  train?: Actor,
): Promise<MergeAttempt> {
  const isDone = (request: MergeRequest): boolean => request.state === 'merged' || isOnTrain(request, train?.account);
  for (let attempt = 0; ; attempt++) {
    const before = await awaitMergeStatus(project, verified.iid);
    if (isDone(before)) return { request: before };
    if (!isUnchanged(before, verified) || (await readReviewMark(project, before)) !== reviewMark)
      return { request: before, refusal: CHANGED };
    if (readMergeStatus(before.detailed_merge_status, train !== undefined) !== 'go')
      return { request: before, refusal: `GitLab reports ${before.detailed_merge_status}` };

    const error = await errorOf(train ? addToTrain(train.project, before) : mergeNow(project, before));
    const request = await showMergeRequest(project, verified.iid);
    if (isDone(request)) return { request };
    if (error === undefined) return { request, refusal: 'GitLab accepted the merge and has not made it yet' };
    if (!isPlainNo(error)) throw error;
    // A bare 405 also comes moments after `mergeable`. It is a plain no, so asking again cannot merge twice.
    const pause = error.status === 405 && !ownWords(error) ? PAUSES_MS[attempt] : undefined;
    if (pause === undefined) return { request, refusal: refusalOf(error, request, verified, train !== undefined) };
    await sleep(pause);
  }
}

/** A write that failed may have landed all the same, so its caller looks before it believes the error. */
export function errorOf(write: Promise<unknown>): Promise<unknown> {
  return write.then(
    () => undefined,
    (thrown: unknown) => thrown,
  );
}

export function isPlainNo(error: unknown): error is Refusal {
  return error instanceof Refusal && error.status !== 429 && error.status < 500;
}

/** What GitLab said beyond the name of the status. */
export function ownWords({ reason = '', status }: Refusal): string {
  return reason.replace(new RegExp(`^${status}[ a-z]*(- |: |$)`, 'i'), '');
}

function refusalOf(error: Refusal, request: MergeRequest, verified: MergeRequest, byTrain: boolean): string {
  const { status } = error;
  const { sha, merge_error, target_branch, detailed_merge_status: mergeStatus } = request;
  if (status === 409 && (sha !== verified.sha || ownWords(error).startsWith('SHA'))) return CHANGED;
  const what =
    status === 401 || status === 403
      ? `the executor's token may not merge into ${target_branch}`
      : `GitLab refused ${byTrain ? 'it a place on the merge train' : 'the merge'} with ${status}`;
  // `merge_error` stays until the next attempt, so it belongs only to a 422.
  const reasons = [(status === 422 && merge_error) || ownWords(error), mergeStatus !== 'mergeable' && mergeStatus];
  return [what, ...reasons].filter(Boolean).join(': ').replace(/\.$/, '');
}

export async function markReady({ gitlab, id }: ProjectRef, { iid, title }: MergeRequest): Promise<void> {
  await gitlab.api.MergeRequests.edit(id, iid, { title: title.replace(/^(\s*(\[draft\]|\(draft\)|draft:))+\s*/i, '') });
}
