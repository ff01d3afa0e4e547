import * as z from 'zod';

export const BOOKMARKS_BRANCH = 'permit/sweep';
export const BOOKMARKS_FILE = 'bookmarks.json';

export const Bookmark = z.object({
  key: z.string().describe('A digest of all that the last decision rested on and that a listing shows.'),
  agent: z.string().optional(),
  categories: z.array(z.string()),
  again: z.boolean().optional().describe('It waits on something that sends no signal.'),
  riding: z.boolean().optional().describe('The executor has put it on a merge train.'),
  reviewMark: z.string().optional().describe('It has threads or reviewers, which change with no signal.'),
  candidate: z.boolean().optional().describe('It may merge once pipelines end, so a run lingers for it.'),
  branch: z.boolean().optional().describe('A pipeline of the default branch or of its target stands in its way.'),
  queue: z.enum(['turn', 'waiting']).optional().describe('`turn`: the queue has rebased it, and others wait for it.'),
  parent: z.int().optional().describe('It waits for this merge request to leave.'),
  expiresAt: z.number().optional(),
  mergeStatus: z.string().optional().describe('It was ready, and GitLab refused for this reason.'),
});
export type Bookmark = z.infer<typeof Bookmark>;

export const Cursors = z.object({ pushed: z.int(), approved: z.int(), pipelines: z.string().optional() });
export type Cursors = z.infer<typeof Cursors>;

/** Where the last sweep stopped. Only a cache: it spares requests, and grants no merge or level. */
export const Bookmarks = z.object({
  v: z.literal(1),
  project: z.int(),
  cursors: Cursors,
  ledger: z.object({ tip: z.string().optional(), seq: z.int() }),
  requests: z.record(z.string(), Bookmark),
  unattested: z.record(z.string(), z.number()).describe('When each inbox commit with no push event was first seen.'),
  branch: z.enum(['red', 'again']).optional().describe('The default branch was red, or could not be dealt with.'),
  expecting: z.boolean().optional().describe('The sweep left something for the next run to linger for.'),
});
export type Bookmarks = z.infer<typeof Bookmarks>;
