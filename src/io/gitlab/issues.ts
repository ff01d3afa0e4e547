import * as z from 'zod';
import { Account } from '../../core/model/record-bodies.ts';
import { parsed, parsedList } from './client.ts';
import { Note } from './merge-requests.ts';
import type { ProjectRef } from './projects.ts';

export const Issue = z.object({
  id: z.int(),
  iid: z.int(),
  title: z.string(),
  description: z.string().nullish(),
  state: z.string(),
  web_url: z.string(),
  created_at: z.string(),
  closed_by: Account.nullish(),
});
export type Issue = z.infer<typeof Issue>;

/** Newest first. */
export function listIssues(
  { gitlab, id }: ProjectRef,
  filter: { authorId: number; createdAfter?: string },
): Promise<Issue[]> {
  return parsedList(Issue, gitlab.api.Issues.all({ projectId: id, perPage: 100, ...filter }));
}

export function showIssue({ gitlab, id }: ProjectRef, iid: number): Promise<Issue> {
  return parsed(Issue, gitlab.api.Issues.show(iid, { projectId: id }));
}

export function listIssueNotes({ gitlab, id }: ProjectRef, iid: number): Promise<Note[]> {
  return parsedList(Note, gitlab.api.IssueNotes.all(id, iid, { perPage: 100 }));
}

/** An item of an external tracker has neither field. */
const Closed = z.array(z.object({ iid: z.int().optional(), project_id: z.int().optional() }));

/** Only this project's issues: the readers of another project may have no right to see this one's work. */
export async function issuesClosedBy({ gitlab, id }: ProjectRef, mr: number): Promise<number[]> {
  const iids: number[] = [];
  for (let page = 1; ; page++) {
    const answer = gitlab.api.MergeRequests.allIssuesClosed(id, mr, { page, perPage: 100 } as object);
    const items = await parsed(Closed, answer);
    iids.push(...items.flatMap(({ iid, project_id }) => (project_id === id && iid ? [iid] : [])));
    if (items.length < 100) return iids;
  }
}
