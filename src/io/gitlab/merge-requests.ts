import * as z from 'zod';
import { Account } from '../../core/model/record-bodies.ts';
import { parsed, parsedList } from './client.ts';
import type { ProjectRef } from './projects.ts';

const Text = z
  .string()
  .nullish()
  .transform((text) => text ?? '');

export const MergeRequest = z.object({
  id: z.int(),
  iid: z.int(),
  title: z.string(),
  description: Text,
  state: z.string(),
  draft: z.boolean(),
  sha: Text,
  web_url: z.string(),
  author: Account,
  created_at: z.string(),
  source_branch: z.string(),
  target_branch: z.string(),
  source_project_id: z.int().nullable(),
  detailed_merge_status: Text,
  diff_refs: z.object({ base_sha: z.string().nullish() }).nullish(),
  merge_commit_sha: z.string().nullish(),
  squash_commit_sha: z.string().nullish(),
  merge_user: Account.nullish(),
  closed_by: Account.nullish(),
  merged_at: z.string().nullish(),
  merge_error: z.string().nullish(),
  squash_on_merge: z.boolean().nullish(),
  /** Set for any automatic merge, a place on a merge train included. `merge_user` is then who set it. */
  merge_when_pipeline_succeeds: z.boolean().nullish(),
  labels: z.array(z.string()),
  reviewers: z
    .array(Account)
    .nullish()
    .transform((accounts) => accounts ?? []),
  user_notes_count: z.int().nullish(),
});
export type MergeRequest = z.infer<typeof MergeRequest>;

export function showMergeRequest({ gitlab, id }: ProjectRef, iid: number): Promise<MergeRequest> {
  return parsed(MergeRequest, gitlab.api.MergeRequests.show(id, iid));
}

/** List items are cached and lack `diff_refs`: they tell which merge requests to look at, not what to do with them. */
export function listMergeRequests(
  { gitlab, id }: ProjectRef,
  filter: { state: 'opened' | 'merged'; updatedAfter?: string },
): Promise<MergeRequest[]> {
  return parsedList(MergeRequest, gitlab.api.MergeRequests.all({ projectId: id, perPage: 100, ...filter }));
}

/** The last so many that were merged into a branch, oldest first. Older releases cannot sort by that time. */
export async function lastMerged({ gitlab, id }: ProjectRef, targetBranch: string, limit: number): Promise<number[]> {
  const Item = z.object({ iid: z.int(), updated_at: z.string(), merged_at: z.string().nullish() });
  const filter = { projectId: id, state: 'merged', targetBranch, orderBy: 'updated_at', perPage: 100 } as const;
  const mergedAt = new Map<number, number>();
  for (let page = 1; ; page++) {
    const items = await parsed(z.array(Item), gitlab.api.MergeRequests.all({ ...filter, page }));
    for (const { iid, merged_at, updated_at } of items) mergedAt.set(iid, Date.parse(merged_at ?? updated_at));
    const last = [...mergedAt].sort(([, a], [, b]) => a - b).slice(-limit);
    // A merge is an update, so no later page holds a merge newer than this page's last update.
    const horizon = Date.parse(items.at(-1)?.updated_at ?? '');
    if (items.length < filter.perPage || (last.length === limit && (last[0]?.[1] ?? 0) >= horizon))
      return last.map(([iid]) => iid);
  }
}

const Version = z.object({
  id: z.int(),
  head_commit_sha: z.string().nullable(),
  base_commit_sha: z.string().nullable(),
  created_at: z.string(),
});
export type DiffVersion = z.infer<typeof Version>;

/** Newest first. */
export async function listVersions({ gitlab, id }: ProjectRef, iid: number): Promise<DiffVersion[]> {
  return (
    await parsedList(Version, gitlab.api.MergeRequests.allDiffVersions(id, iid, { perPage: 100 } as object))
  ).sort((a, b) => b.id - a.id);
}

export const Note = z.object({
  id: z.int(),
  body: Text,
  author: Account,
  system: z.boolean(),
  created_at: z.string(),
  resolvable: z.boolean().nullish(),
  resolved: z.boolean().nullish(),
  resolved_by: Account.nullish(),
});
export type Note = z.infer<typeof Note>;

/** Newest first. */
export async function listNotes({ gitlab, id }: ProjectRef, iid: number): Promise<Note[]> {
  const notes = await parsedList(Note, gitlab.api.MergeRequestNotes.all(id, iid, { perPage: 100 }));
  return notes.sort((a, b) => Date.parse(b.created_at) - Date.parse(a.created_at) || b.id - a.id);
}

const Reviewers = z.array(z.object({ user: Account, state: z.string() }));

export function listReviewers({ gitlab, id }: ProjectRef, iid: number): Promise<z.infer<typeof Reviewers>> {
  return parsed(Reviewers, gitlab.api.MergeRequests.showReviewers(id, iid, { perPage: 100 } as object));
}

const LabelEvent = z.object({
  id: z.int(),
  action: z.string(),
  user: Account.nullish(),
  label: z.object({ name: z.string() }).nullish(),
  created_at: z.string(),
});

/** Oldest first. A deleted label or user is left unnamed. */
export async function listLabelEvents({ gitlab, id }: ProjectRef, iid: number): Promise<z.infer<typeof LabelEvent>[]> {
  const events = await parsedList(LabelEvent, gitlab.api.MergeRequestLabelEvents.all(id, iid, { perPage: 100 }));
  return events.sort((a, b) => a.id - b.id);
}

const Approvals = z.object({ approved_by: z.array(z.object({ user: Account, approved_at: z.string().nullish() })) });

/** Who has the button pressed now. The `approved` flag is left unread: it is true with nobody approving. */
export async function listApprovals(
  { gitlab, id }: ProjectRef,
  iid: number,
): Promise<z.infer<typeof Approvals>['approved_by']> {
  return (await parsed(Approvals, gitlab.api.MergeRequestApprovals.showConfiguration(id, { mergerequestIId: iid })))
    .approved_by;
}

const Link = z.object({
  linkType: z.string(),
  workflow: z.object({ workflowDefinition: z.string().nullish() }).nullish(),
});
const Links = z.object({
  project: z
    .object({ mergeRequest: z.object({ duoWorkflowLinks: z.object({ nodes: z.array(Link) }).nullish() }).nullish() })
    .nullish(),
});

/** The definition of the Duo flow whose session opened the merge request. */
export async function openingFlow(
  { gitlab, path }: ProjectRef & { path: string },
  iid: number,
): Promise<string | undefined> {
  const query = `query($path: ID!, $iid: String!) { project(fullPath: $path) { mergeRequest(iid: $iid) {
    duoWorkflowLinks { nodes { linkType workflow { workflowDefinition } } } } } }`;
  const { project } = await gitlab.graphql(Links, query, { path, iid: String(iid) });
  return (
    project?.mergeRequest?.duoWorkflowLinks?.nodes.find(({ linkType }) => linkType === 'CREATED')?.workflow
      ?.workflowDefinition ?? undefined
  );
}
