import * as z from 'zod';
import type { Account } from '../../core/model/record-bodies.ts';
import { parsed } from './client.ts';
import type { ProjectRef } from './projects.ts';

const PushData = z.object({
  ref_type: z.string(),
  ref: z.string().nullable(),
  commit_from: z.string().nullable(),
  commit_to: z.string().nullable(),
});

const ProjectEvent = z.object({
  id: z.int(),
  author_id: z.int(),
  author_username: z.string().nullish(),
  created_at: z.string(),
  target_iid: z.int().nullish(),
  target_type: z.string().nullish(),
  push_data: PushData.nullish(),
});
export type ProjectEvent = z.infer<typeof ProjectEvent>;

export function authorOf({ author_id, author_username }: ProjectEvent): Account {
  return { id: author_id, username: author_username ?? '' };
}

export function isPushTo({ push_data }: ProjectEvent, branch: string): boolean {
  return push_data?.ref_type === 'branch' && push_data.ref === branch;
}

type Action = 'pushed' | 'approved' | 'merged' | 'created';

const PER_PAGE = 100;
const MAX_PAGES = 50;

/** GitLab cannot filter events by ref, so pages are read as far as needed, and once for all who ask. */
export interface EventLog {
  /** Newest first, back to `since` or at most 5,000. */
  read(action: Action, options?: { since?: number; project?: number }): AsyncGenerator<ProjectEvent>;
}

export function eventLog({ gitlab, id }: ProjectRef): EventLog {
  const pages = new Map<string, Promise<{ data: ProjectEvent[]; paginationInfo: { next: number | null } }>>();
  const Page = z.object({ data: z.array(ProjectEvent), paginationInfo: z.object({ next: z.number().nullable() }) });
  return {
    async *read(action, { since = 0, project = id } = {}) {
      for (let page = 1; page <= MAX_PAGES; page++) {
        const key = `${project} ${action} ${page}`;
        const filter = {
          projectId: project,
          action,
          page,
          perPage: PER_PAGE,
          showExpanded: true,
          ...(action === 'created' && { targetType: 'merge_request' }),
        };
        const answer = pages.get(key) ?? parsed(Page, gitlab.api.Events.all(filter as object));
        pages.set(key, answer);
        const { data, paginationInfo } = await answer;
        for (const event of data) {
          if (Date.parse(event.created_at) < since) return;
          yield event;
        }
        if (!paginationInfo.next) return;
      }
    },
  };
}

export async function findEvent(
  events: AsyncIterable<ProjectEvent>,
  matches: (event: ProjectEvent) => boolean,
): Promise<ProjectEvent | undefined> {
  for await (const event of events) if (matches(event)) return event;
  return undefined;
}
