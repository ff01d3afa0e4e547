import type { Rest } from '../../../core/group/state.ts';
import { digestOf } from '../../../core/model/digest.ts';
import type { Policy } from '../../../core/policy/schema.ts';
import { readReviewMark } from '../../../io/gather/review.ts';
import { lastPipelineChange, newestEventId } from '../../../io/gitlab/activity.ts';
import { type MergeRequest, showMergeRequest } from '../../../io/gitlab/merge-requests.ts';
import type { ProjectRef } from '../../../io/gitlab/projects.ts';
import type { Bookmarks } from '../bookmarks/model.ts';
import { objectionSigns } from '../decide/visits.ts';
import type { SweepReport } from '../model.ts';

/** Two requests, in place of the twenty that it takes to open a project. Whatever gives a sweep work changes it. */
export async function readMark(
  project: ProjectRef,
  open: readonly MergeRequest[],
  policy: Policy,
  line: unknown,
): Promise<string> {
  const newest = await Promise.all([newestEventId(project), lastPipelineChange(project)]);
  const requests = open
    .toSorted((a, b) => a.iid - b.iid)
    .map((one) => [one.iid, one.sha, one.target_branch, one.description, one.draft, objectionSigns(one)]);
  // Another project's joining is no reason to look at this one.
  const rules = { ...policy, group: policy.group?.mayLoosen };
  return digestOf([newest, requests, rules, line]).slice(0, 20);
}

/** Checks what no mark shows. */
export async function isStillAtRest(project: ProjectRef, open: readonly MergeRequest[], rest: Rest): Promise<boolean> {
  if (Date.now() >= (rest.until ?? Infinity)) return false;
  if (rest.child !== undefined && rest.child !== (await lastPipelineChange(project, 'parent_pipeline'))) return false;
  for (const { iid, reviewMark, mergeStatus } of rest.polled) {
    const listed = open.find((request) => request.iid === iid);
    if (!listed || (reviewMark !== undefined && reviewMark !== (await readReviewMark(project, listed)))) return false;
    if (mergeStatus !== undefined && mergeStatus !== (await showMergeRequest(project, iid)).detailed_merge_status)
      return false;
  }
  return true;
}

/** A project rests only after a sweep that found nothing to do, so the bookmarks that it began with still hold. */
export function restAfter(
  report: SweepReport,
  bookmarks: Bookmarks | undefined,
  before: Pick<Rest, 'mark' | 'news' | 'child'>,
): Rest | undefined {
  const { visited, actions, failures, expecting, open } = report;
  const requests = Object.entries(bookmarks?.requests ?? {}).map(([iid, bookmark]) => ({
    ...bookmark,
    iid: Number(iid),
  }));
  const isBusy =
    expecting ||
    visited.length + actions.length + failures.length + Object.keys(bookmarks?.unattested ?? {}).length > 0 ||
    bookmarks?.branch === 'again' ||
    requests.some(({ again, queue }) => again || queue);
  if (isBusy) return undefined;
  const deadlines = requests.flatMap(({ expiresAt }) => expiresAt ?? []);
  const hasOurs = open > 0 && requests.some(({ categories }) => categories.length > 0);
  return {
    ...before,
    child: hasOurs || bookmarks?.branch === 'red' ? before.child : undefined,
    polled: requests
      .filter(({ reviewMark, mergeStatus }) => reviewMark !== undefined || mergeStatus !== undefined)
      .map(({ iid, reviewMark, mergeStatus }) => ({ iid, reviewMark, mergeStatus })),
    until: deadlines.length > 0 ? Math.min(...deadlines) : undefined,
  };
}
