import * as z from 'zod';
import { ifAllowed, parsed } from './client.ts';
import { MergeRequest } from './merge-requests.ts';
import type { ProjectRef } from './projects.ts';

/** Read anew before each merge: once trains are on, a plain merge jumps their queue. */
export async function hasMergeTrains({ gitlab, id }: ProjectRef): Promise<boolean> {
  const Settings = z.object({ merge_trains_enabled: z.boolean().nullish() });
  return (await parsed(Settings, gitlab.api.Projects.show(id))).merge_trains_enabled === true;
}

/** Where the project requires squashing, GitLab refuses a call that does not ask for it. */
function mergeOptions({ sha, squash_on_merge }: MergeRequest): { sha: string; squash?: true } {
  return squash_on_merge ? { sha, squash: true } : { sha };
}

export function mergeNow({ gitlab, id }: ProjectRef, request: MergeRequest): Promise<unknown> {
  return gitlab.api.MergeRequests.merge(id, request.iid, mergeOptions(request));
}

/** The train's pipeline runs as the caller, and the merge is made in their name. */
export function addToTrain({ gitlab, id }: ProjectRef, request: MergeRequest): Promise<unknown> {
  return gitlab.api.MergeTrains.addMergeRequest(id, request.iid, mergeOptions(request));
}

/** It answers 201 even when it cancels nothing. */
export function cancelAutoMerge({ gitlab, id }: ProjectRef, iid: number): Promise<unknown> {
  return gitlab.api.MergeRequests.cancelOnPipelineSuccess(id, iid);
}

export async function mayMerge({ gitlab, id }: ProjectRef, iid: number): Promise<boolean> {
  const Rights = z.object({ user: z.object({ can_merge: z.boolean() }).nullish() });
  return (await parsed(Rights, gitlab.api.MergeRequests.show(id, iid))).user?.can_merge === true;
}

/** It takes no `sha`. The caller becomes the pusher, and the new pipeline runs as them. */
export function startRebase({ gitlab, id }: ProjectRef, iid: number): Promise<unknown> {
  return gitlab.api.MergeRequests.rebase(id, iid);
}

const Rebasing = MergeRequest.pick({ sha: true, merge_error: true }).extend({
  rebase_in_progress: z.boolean().nullish(),
});

export function showRebase({ gitlab, id }: ProjectRef, iid: number): Promise<z.infer<typeof Rebasing>> {
  return parsed(Rebasing, gitlab.api.MergeRequests.show(id, iid, { includeRebaseInProgress: true }));
}

export async function mayStartPipeline({ gitlab, id }: ProjectRef, branch: string): Promise<boolean> {
  const Rights = z.object({ can_push: z.boolean(), developers_can_merge: z.boolean() });
  const rights = await ifAllowed(parsed(Rights, gitlab.api.Branches.show(id, branch)));
  return rights !== undefined && (rights.can_push || rights.developers_can_merge);
}
