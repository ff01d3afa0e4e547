import * as z from 'zod';
import { GuardFinding } from './guard.ts';
import { Level } from './level.ts';
import { ChangeRank, ChangeSize } from './risk.ts';
import { ClaimResult, DecisionWord, Reason, Tested } from './verification.ts';

export const Account = z.object({ id: z.int(), username: z.string() });
export type Account = z.infer<typeof Account>;

export const ApprovalStep = z.enum(['ready', 'merge']);
export type ApprovalStep = z.infer<typeof ApprovalStep>;

const Time = z.iso.datetime();
const Seq = z.int().describe('The seq of another record.');
const Inbox = z.string().optional().describe('The inbox commit that this record admits.');

/** What a verification, an approval and a merge are bound to. */
export const Subject = z.object({ mr: z.int(), head: z.string(), target: z.string(), claimsHash: z.string() });
export type Subject = z.infer<typeof Subject>;

const VerificationBody = Subject.extend({
  title: z.string(),
  url: z.string(),
  base: z.string(),
  agent: z.string().optional().describe('Unset when no listed agent pushed it.'),
  categories: z.array(z.string()),
  withCode: z
    .literal(true)
    .optional()
    .describe("Set when its tests or docs come with code, and follow the code's level."),
  level: Level,
  decision: DecisionWord,
  reasons: z.array(Reason),
  claims: z.array(ClaimResult),
  guards: z.array(GuardFinding),
  size: ChangeSize.optional(),
  rank: ChangeRank,
  tested: Tested.optional().describe('Set when a person is asked and tests are not shown to exercise the change.'),
  spotCheck: z.array(z.string()).optional().describe('Set when it was drawn for a spot check: its main files.'),
  releases: z
    .array(z.string())
    .optional()
    .describe('When it is clean: the versions that its patch and minor updates bring.'),
  clean: z.boolean().describe('A merge of exactly this would earn, unless the MR has a recorded contradiction.'),
  demotes: z.enum(['everywhere', 'touched']).optional().describe('Set when a contradiction has no excuse.'),
  endsStreak: z.literal(true).optional().describe('Set when a plain statement is contradicted with no excuse.'),
  patchId: z.string().optional().describe('With a contradiction: the id of the patch, which a rebase keeps.'),
  withdraws: z
    .array(Seq)
    .optional()
    .describe('Contradictions that a later run of the same patch showed to be no false word.'),
  inbox: Inbox,
});

const ApprovalBody = Subject.extend({
  via: z.enum(['gate', 'gitlab']),
  approver: Account,
  at: Time,
  guards: z.array(z.string()).optional().describe('At the gate: keys of the guards that were shown.'),
  step: ApprovalStep.optional(),
  inbox: Inbox,
});

/** How a merge counts, as judged then. A later policy never re-grades it. */
export const Grade = z.object({
  agent: z.string().optional(),
  level: Level,
  categories: z.array(
    z.object({
      name: z.string(),
      ceiling: Level,
      credit: z
        .int()
        .optional()
        .describe('The lines here that a person saw; of code, those that run. At 0 the merge earns nothing here.'),
    }),
  ),
  spotCheck: z.boolean().optional().describe('It would have merged alone, and was drawn for review.'),
  clean: z.boolean(),
  promoteAfter: z.int(),
  size: ChangeSize.optional(),
  rank: ChangeRank,
});
export type Grade = z.infer<typeof Grade>;

const MergeIntentBody = Subject.extend({
  ...Grade.shape,
  verification: Seq,
  approvals: z.array(Seq),
  train: Account.optional().describe('Set when it goes by a merge train: the account that adds it.'),
});

const MergeBody = Subject.extend({
  ...Grade.shape,
  title: z.string(),
  url: z.string(),
  commit: z.string().describe('What landed on the target.'),
  onto: z.string().optional().describe("The target's commit before it, when GitLab rebased the commits as it merged."),
  by: z.enum(['executor', 'person']),
  mergedBy: Account.optional(),
  openedAt: Time,
  mergedAt: Time,
  verification: Seq,
  approvals: z.array(Seq).describe('Empty for a hands-off merge by the executor.'),
  intent: Seq.optional(),
});

/** The reasons for abandoning a merge which mean that the merge request is no longer open. */
export const ENDINGS = { merged: 'a person merged it', closed: 'it was closed' };

const Order = z.object({ by: Account, reason: z.string(), inbox: Inbox });

export const RECORD_BODIES = {
  verification: VerificationBody,
  approval: ApprovalBody,
  rebase: Subject.extend({
    by: Account,
    patchId: z.string().optional(),
    approvals: z.array(Seq).describe('They counted for this head, and go on counting if the patch stays the same.'),
    known: z.array(z.string()).describe('The concerns, and the keys of the guards, that those approvals covered.'),
  }),
  merge_intent: MergeIntentBody,
  merge_abandoned: z.object({ mr: z.int(), intent: Seq, reason: z.string() }),
  merge: MergeBody,
  unverified_merge: z
    .object({
      mr: z.int(),
      head: z.string(),
      mergedBy: Account.optional(),
      mergedAt: Time,
      agent: z.string().optional().describe('Only with `unseen`.'),
      unseen: VerificationBody.pick({ title: true, url: true, categories: true })
        .optional()
        .describe('Set when it was never verified, so that no other record says what it was.'),
    })
    .describe('A person merged it with a commit or claims that were not verified. It earns nothing.'),
  revert: z.object({
    mr: z.int(),
    merge: Seq,
    commit: z.string(),
    agent: z.string().optional(),
    categories: z.array(z.string()),
  }),
  breakage: z.object({
    mr: z.int(),
    merge: Seq,
    commit: z.string(),
    agent: z.string().optional(),
    categories: z.array(z.string()),
    jobs: z.array(z.string()).describe('They passed before this hands-off merge, and failed twice with it.'),
    url: z.string().describe('The pipeline.'),
  }),
  red_pipeline: z
    .object({ mr: z.int(), merge: Seq, commit: z.string(), url: z.string() })
    .describe('The default branch was green before this merge and red with it. It blames nobody.'),
  rejection: z
    .object({
      mr: z.int(),
      head: z.string(),
      agent: z.string(),
      categories: z.array(z.string()),
      by: Account,
      how: z.enum(['requested changes', 'closed it']),
    })
    .describe('A person turned down a spot check.'),
  revert_request: z.object({
    mr: z.int(),
    merge: Seq,
    request: z.int().describe('The merge request that would revert it.'),
    url: z.string(),
  }),
  revoke: Order.extend({ agent: z.string(), categories: z.array(z.string()).optional().describe('Unset: all.') }),
  pardon: Order.extend({ withdraws: z.array(Seq) }),
  freeze: Order.extend({
    lifted: z.boolean(),
    group: z.boolean().optional().describe("It passes on the group's order."),
  }),
  group_demotion: z
    .object({
      agent: z.string(),
      categories: z.array(z.string()).optional().describe('Unset: all.'),
      from: z.object({ project: z.int(), path: z.string(), mr: z.int(), seq: z.int() }),
    })
    .describe('A false claim in another project of the group.'),
  head_start: z
    .object({
      agent: z.string(),
      category: z.string(),
      projects: z.array(z.string()),
      since: Time.describe('When the earliest of the merges that it rests on was recorded.'),
    })
    .describe('The agent is hands-off in these other projects of the group, so it starts supervised here.'),
  inbox_lost: z.object({ inbox: z.string(), branch: z.string(), mr: z.int().optional() }),
  deployment: z.object({ environment: z.string(), url: z.string(), commit: z.string(), merges: z.array(Seq) }),
  incident: z.object({
    environment: z.string(),
    url: z.string(),
    since: Time,
    seen: z.string(),
    issue: z.object({ iid: z.int(), url: z.string() }).optional(),
  }),
  recovery: z.object({ environment: z.string(), incident: Seq, commit: z.string().optional() }),
  repair: z.object({
    reason: z.string(),
    problems: z.array(z.object({ code: z.string(), message: z.string(), commit: z.string().optional() })),
    base: z.string().optional().describe('The commit whose records this one follows. Unset: the ledger starts over.'),
    restored: z.int().describe('How many cut-off records were brought back.'),
    lost: z.array(z.string()).describe('Commits whose signed records could not be kept.'),
    distrustedKeys: z.array(z.string()).describe('Ids of keys whose uncounted records before this are no problem.'),
  }),
} as const;
