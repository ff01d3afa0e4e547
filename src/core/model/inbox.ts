import * as z from 'zod';
import { Account, Subject } from './record-bodies.ts';

export const INBOX_PREFIX = 'permit/inbox/';
export const INBOX_FILE = 'entry.json';

const CommitId = z.string().regex(/^[\da-f]{40}([\da-f]{24})?$/);
const Reason = z.string().min(1).max(1000);
/** Tells apart two entries that say the same, such as the approvals of two sessions. */
const Nonce = z.string().max(200).optional();

/** What is handed to the executor by those who hold no key. It is believed only on the word of its push event. */
export const InboxEntry = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('verification'),
    mr: z.int(),
    head: CommitId,
    target: z.string(),
    claims: z.string().describe('The description as the flow read it.'),
    draft: z.boolean(),
    nonce: Nonce,
  }),
  Subject.extend({
    type: z.literal('approval'),
    head: CommitId,
    guards: z.array(z.string()),
    approver: Account,
    nonce: Nonce,
  }),
  z.object({
    type: z.literal('revoke'),
    agent: z.string(),
    categories: z.array(z.string()).optional(),
    reason: Reason,
    nonce: Nonce,
  }),
  z.object({ type: z.literal('pardon'), withdraws: z.array(z.int()), reason: Reason, nonce: Nonce }),
  z.object({ type: z.literal('freeze'), lifted: z.boolean(), reason: Reason, nonce: Nonce }),
]);
export type InboxEntry = z.infer<typeof InboxEntry>;

export const InboxFile = z.object({ v: z.literal(1), project: z.int(), entry: InboxEntry });

export const ORDERS = ['revoke', 'pardon', 'freeze'] as const;
export type Order = Extract<InboxEntry, { type: (typeof ORDERS)[number] }>;

/** What a branch's name says, which is all that is left of an entry that vanished. */
export function readInboxBranch(branch: string): { order?: Order['type']; mr?: number } {
  const [, type = '', mr] = /^(\w+)-(?:(\d{1,9})-)?/.exec(branch.slice(INBOX_PREFIX.length)) ?? [];
  return { order: ORDERS.find((order) => order === type), mr: mr ? Number(mr) : undefined };
}
