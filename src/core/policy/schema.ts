import * as z from 'zod';
import { Level } from '../model/level.ts';
import { VerifierSettings } from '../verifiers.ts';
import { AfterMerge } from './after-merge.ts';
import { ExecutorSettings } from './executor.ts';
import { AccountRef, AgentName, Claims, Duration, Globs, Name, oneOrMany } from './fields.ts';
import { GroupSettings } from './group.ts';
import { Trust } from './trust.ts';

const Text = z.string().min(1);

const Agent = z.strictObject({
  accounts: oneOrMany(AccountRef).default([]).describe('The GitLab accounts that it pushes as.'),
  duoFlows: oneOrMany(Text)
    .default([])
    .describe('Duo flow definitions, such as developer/v1, whose sessions are this agent.'),
  shared: z.boolean().default(false).describe("A person's own account: only its MRs with claims are the agent's."),
  standingClaims: Claims.default([]).describe('Claims checked on each of its MRs, for an agent that writes none.'),
  ceiling: Level.default('hands_off'),
});

const Category = z.strictObject({
  paths: Globs.default([]).describe('Globs, beside the built-in rule.'),
  exclude: Globs.default([]).describe('Globs that are not in this category, whatever else says so.'),
  ceiling: Level.optional(),
  requires: Claims.optional().describe('Claims that must be verified for a merge to earn or to go hands-off.'),
  independent: z
    .boolean()
    .optional()
    .describe('The person who asked the agent may not approve. Unset: true for auth, ci, permit and migrations.'),
});

const JobNames = oneOrMany(Text)
  .optional()
  .describe('Job names; `*` matches anything. Unset: told by name and report.');

const License = Text.refine((name) => !/^[^\s,]+(, ?[^\s,]+)+$/.test(name), 'give each licence its own list item');

const ROLES = ['developer', 'maintainer', 'owner'] as const;

export const Policy = z.strictObject({
  version: z
    .literal([1, '1'], 'expected 1; a later version needs a newer Permit Gate')
    .overwrite(() => 1)
    .default(1),
  mode: z.enum(['enforce', 'observe']).default('observe').describe('observe records and earns, but never merges.'),
  agents: z.record(AgentName, Agent).default({}),
  categories: z.record(Name, Category).default({}),
  jobs: z
    .strictObject({
      tests: JobNames,
      lint: JobNames,
      build: JobNames,
      secrets: JobNames,
      vulnerabilities: JobNames,
      verdicts: oneOrMany(Text).default(['verdict-gate:verify*']).describe('The only jobs whose VERDICT lines count.'),
    })
    .prefault({}),
  tests: z
    .strictObject({ partialRuns: z.boolean().default(false).describe('MR pipelines run only the affected tests.') })
    .prefault({}),
  coverage: z
    .strictObject({ tolerance: z.number().min(0).max(100).default(0.1).describe('In percentage points.') })
    .prefault({}),
  licenses: z.strictObject({ allow: oneOrMany(License).default([]) }).prefault({}),
  verifiers: VerifierSettings.prefault({}),
  approvals: z
    .strictObject({
      role: z.enum(ROLES).default('developer').describe('The lowest role that may approve.'),
      accounts: oneOrMany(AccountRef).optional().describe('When set, only these may approve.'),
      via: oneOrMany(z.enum(['gate', 'gitlab'])).default(['gate', 'gitlab']),
      assistedSteps: z
        .union(
          [z.tuple([z.literal('merge')]), z.tuple([z.literal('ready'), z.literal('merge')])],
          'use [merge] or [ready, merge]',
        )
        .default(['merge']),
    })
    .prefault({}),
  promotion: z
    .strictObject({
      cleanMerges: z.int().min(1).default(3).describe('Clean merges in a row that move an agent up one level.'),
      demotion: z.enum(['everywhere', 'touched']).default('everywhere'),
    })
    .prefault({}),
  merge: z
    .strictObject({
      maxLines: z.int().min(0).default(400).describe('The largest hands-off change; tests, docs and lockfiles aside.'),
      riskBudget: z
        .number()
        .min(0)
        .max(1, 'expected a share from 0 to 1, such as 0.4')
        .default(0.4)
        .describe("A hands-off change is among this share of the project's smallest recent code changes. 1: any size."),
      spotChecks: z
        .number()
        .min(0)
        .max(1, 'expected a share from 0 to 1, such as 0.1')
        .default(0.1)
        .describe('The share of hands-off merge requests that go to a person all the same. 0: none.'),
      upToDate: z.enum(['overlap', 'always', 'never']).default('overlap'),
      updateDelay: Duration.default('3d').describe(
        'How long new versions of dependencies wait before they merge alone.',
      ),
      waitLimit: Duration.default('6h').describe('How long to wait for a pipeline before asking a person.'),
    })
    .prefault({}),
  trust: Trust.prefault({}),
  ledger: z
    .strictObject({
      project: Text.optional().describe('The path of the project that holds the ledger. Unset: this one.'),
    })
    .prefault({}),
  executor: ExecutorSettings.prefault({}),
  group: GroupSettings.optional().describe("Only in a group's control project."),
  ...AfterMerge.shape,
});
export type Policy = z.infer<typeof Policy> & {
  /** In a group: globs by category, from the project's own policy. Such a file stays in the group's category as well. */
  addedPaths?: Record<string, string[]>;
  /** In a group: by verifier, the keys in which the project's own policy, which its CI job reads, differs from this one. */
  unheededSettings?: Record<string, string[]>;
};
export type AgentPolicy = z.infer<typeof Agent>;

export interface WrittenPolicy {
  policy: Policy;
  /** Only the keys that its file sets. */
  written: unknown;
}
