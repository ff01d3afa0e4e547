import * as z from 'zod';
import { Account } from '../model/record-bodies.ts';

/** The control project's protected branch, through which the projects and the shards learn of each other. */
export const GROUP_BRANCH = 'permit/group';
export const FREEZE_FILE = 'freeze.json';

export function memberFile(project: number): string {
  return `projects/${project}.json`;
}

export const GroupFreeze = z.object({ lifted: z.boolean(), reason: z.string(), by: Account.optional() });
export type GroupFreeze = z.infer<typeof GroupFreeze>;

const FalseClaim = z.object({
  seq: z.int(),
  time: z.string(),
  mr: z.int(),
  agent: z.string(),
  categories: z.array(z.string()).optional().describe('Unset: it demotes in all.'),
  withdrawn: z.boolean(),
});
export type FalseClaim = z.infer<typeof FalseClaim>;

/** What one project's ledger means for the others. It is worked out anew at each sweep of that project. */
export const Summary = z.object({
  falseClaims: z.array(FalseClaim),
  handsOff: z.array(z.object({ agent: z.string(), category: z.string(), since: z.string() })),
  agents: z.array(z.string()).describe('Those that have ever had something to lose here.'),
});
export type Summary = z.infer<typeof Summary>;

/** Only a cache: while all this stays the same, a sweep of the project would do nothing. */
export const Rest = z.object({
  mark: z.string().describe('A digest of its newest event and pipeline, its open merge requests and the policy.'),
  news: z.string().describe('A digest of what the other projects meant for it.'),
  child: z.string().optional().describe('When a child pipeline last changed. Unset: there is none that matters.'),
  polled: z
    .array(z.object({ iid: z.int(), reviewMark: z.string().optional(), mergeStatus: z.string().optional() }))
    .describe("Threads, reviews and GitLab's own refusals change with no signal."),
  until: z.number().optional(),
});
export type Rest = z.infer<typeof Rest>;

export const MemberState = Summary.extend({
  project: z.int(),
  path: z.string(),
  joinedAt: z.string(),
  rest: Rest.optional(),
});
export type MemberState = z.infer<typeof MemberState>;

export interface GroupState {
  /** Unset until something is written. */
  tip?: string;
  /** Unset unless the group is frozen. */
  freeze?: GroupFreeze;
  members: MemberState[];
}
