import * as z from 'zod';
import { type GitLab, ifAllowed, parsed, parsedList } from './client.ts';
import { MergeRequest } from './merge-requests.ts';
import { ProjectInfo } from './projects.ts';

const GroupInfo = z.object({ id: z.int(), full_path: z.string() });

export function showGroup({ api }: GitLab, path: string): Promise<z.infer<typeof GroupInfo>> {
  return parsed(GroupInfo, api.Groups.show(path, { withProjects: false } as object));
}

const GroupProject = ProjectInfo.extend({ archived: z.boolean().nullish(), empty_repo: z.boolean().nullish() });
export type GroupProject = z.infer<typeof GroupProject>;

/** With its subgroups, and without the projects that are only shared with it. */
export function listGroupProjects({ api }: GitLab, path: string): Promise<GroupProject[]> {
  const filter = { includeSubgroups: true, withShared: false, orderBy: 'id', sort: 'asc', perPage: 100 };
  return parsedList(GroupProject, api.Groups.allProjects(path, filter as object));
}

/** Nothing can be merged in the others. */
export function isActive({ archived, empty_repo }: GroupProject): boolean {
  return !archived && !empty_repo;
}

const GroupRequest = MergeRequest.extend({
  project_id: z.int(),
  labels: z.array(z.object({ name: z.string() }).transform(({ name }) => name)),
});
export type GroupRequest = z.infer<typeof GroupRequest>;

/** Asking for the labels' details bypasses a cache that can serve a bot rows of half an hour ago. */
export function listGroupRequests({ api }: GitLab, path: string): Promise<GroupRequest[]> {
  return parsedList(
    GroupRequest,
    api.MergeRequests.all({ groupId: path, state: 'opened', withLabelsDetails: true, perPage: 100 }),
  );
}

/** Inherited or direct; 0 if the account has none. */
export async function groupRoleOf({ api }: GitLab, path: string, user: number): Promise<number> {
  const member = api.GroupMembers.show(path, user, { includeInherited: true });
  return (await ifAllowed(parsed(z.object({ access_level: z.int() }), member)))?.access_level ?? 0;
}
