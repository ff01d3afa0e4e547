import { setTimeout as sleep } from 'node:timers/promises';
import { readReviewMark } from '../../../io/gather/review.ts';
import { type MergeRequest, showMergeRequest } from '../../../io/gitlab/merge-requests.ts';
import type { ProjectRef } from '../../../io/gitlab/projects.ts';
import { Refusal } from '../../../io/gitlab/requester.ts';
import { objectionSigns, readMergeStatus } from '../decide/visits.ts';

export const CHANGED = 'it changed while it was being verified';
const PAUSES_MS = [300, 1000, 3000];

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
  /** Why it did not. */
  refusal?: string;
}

/** Merges exactly what was verified, or nothing. Throws only when it is not known to have merged and GitLab gave no reason. */
export async function mergeVerified(
  project: ProjectRef,
  verified: MergeRequest,
  reviewMark: string,
): Promise<MergeAttempt> {
  for (let attempt = 0; ; attempt++) {
    const before = await awaitMergeStatus(project, verified.iid);
    if (before.state === 'merged') return { request: before };
    if (!isUnchanged(before, verified) || (await readReviewMark(project, before)) !== reviewMark)
      return { request: before, refusal: CHANGED };
    if (readMergeStatus(before.detailed_merge_status) !== 'go')
      return { request: before, refusal: `GitLab reports ${before.detailed_merge_status}` };

    const error = await project.gitlab.api.MergeRequests.merge(project.id, verified.iid, { sha: verified.sha }).then(
      () => undefined,
      (thrown: unknown) => thrown,
    );
    const request = await showMergeRequest(project, verified.iid);
    if (request.state === 'merged') return { request };
    if (error === undefined) return { request, refusal: 'GitLab accepted the merge and has not made it yet' };
    if (!(error instanceof Refusal) || error.status === 429 || error.status >= 500) throw error;
    // A 405 also comes moments after `mergeable`. It is a plain no, so asking again cannot merge twice.
    const pause = error.status === 405 ? PAUSES_MS[attempt] : undefined;
    if (pause === undefined) return { request, refusal: refusalOf(error, request) };
    await sleep(pause);
  }
}

function refusalOf({ status }: Refusal, { merge_error, target_branch }: MergeRequest): string {
  if (status === 401 || status === 403) return `the executor's token may not merge into ${target_branch}`;
  if (status === 409) return CHANGED;
  return `GitLab refused the merge with ${status}${merge_error ? `: ${merge_error}` : ''}`;
}

export async function markReady({ gitlab, id }: ProjectRef, { iid, title }: MergeRequest): Promise<void> {
  await gitlab.api.MergeRequests.edit(id, iid, { title: title.replace(/^(\s*(\[draft\]|\(draft\)|draft:))+\s*/i, '') });
}
