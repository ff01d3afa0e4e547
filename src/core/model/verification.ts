import * as z from 'zod';
import { ExitCode } from './exit-codes.ts';
import { GuardFinding } from './guard.ts';
import { Level } from './level.ts';
import { Risk, RiskSpot } from './risk.ts';
import { Updates } from './updates.ts';

export const ClaimVerdict = z.enum(['verified', 'contradicted', 'stale', 'unverifiable']);
export type ClaimVerdict = z.infer<typeof ClaimVerdict>;

/** Something a person can re-check in a minute. */
export const Pointer = z.object({
  message: z.string(),
  file: z.string().optional(),
  line: z.int().optional(),
  url: z.string().optional(),
});
export type Pointer = z.infer<typeof Pointer>;

export const ClaimResult = z.object({
  claim: z.string(),
  argument: z.string().optional(),
  verdict: ClaimVerdict,
  reason: z.string(),
  evidence: z.array(Pointer),
  standing: z.boolean().optional().describe('The policy makes this claim for the agent.'),
  source: z
    .string()
    .optional()
    .describe('prose: read in a plain statement. required: checked because the policy requires it. Neither blocks.'),
  words: z.string().optional().describe('The statement that was read.'),
  excuse: z.string().optional().describe('Why this contradiction does not demote.'),
});
export type ClaimResult = z.infer<typeof ClaimResult>;

export const DecisionWord = z.enum(['skip', 'blocked', 'needs_approval', 'wait', 'ready']);
export type DecisionWord = z.infer<typeof DecisionWord>;

export const Reason = z.object({ code: z.string(), message: z.string() });
export type Reason = z.infer<typeof Reason>;

export const Tested = z.object({
  shown: z.boolean().describe('Coverage or proof shows that tests exercise the change, as hands-off needs.'),
  reason: z.string(),
  gaps: z.array(Pointer).describe('Changed lines and files that no test is shown to run.'),
});
export type Tested = z.infer<typeof Tested>;

export const AtFault = z.object({
  message: z.string(),
  url: z.string().optional(),
  output: z.string().optional().describe("A failed test's message. What may be a secret reads [hidden]."),
  places: z.array(z.object({ file: z.string(), line: z.int().optional() })),
});
export type AtFault = z.infer<typeof AtFault>;

export const Unblock = z.object({
  step: z.string().describe('fix, correct_claim, rebase, retry, wait, or a later word. `next` says it in a sentence.'),
  account: z.string().optional().describe("The agent's account that pushed."),
  faults: z.array(AtFault).describe('What the step is about.'),
});
export type Unblock = z.infer<typeof Unblock>;

export const Verification = z.object({
  schema: z.literal('permit-verification/1'),
  base: z.string(),
  head: z.string(),
  dirty: z.boolean().describe('Uncommitted work on top of head was judged too.'),
  decision: DecisionWord.describe('Take a word you do not know as not ready.'),
  next: z.string(),
  reasons: z.array(Reason),
  unblock: Unblock.optional().describe('Set when the decision is blocked.'),
  categories: z.array(z.string()),
  claims: z.array(ClaimResult),
  guards: z.array(GuardFinding),
  risk: Risk.optional(),
  tested: Tested.optional().describe('Unset when no product code changed.'),
  survivors: z
    .array(RiskSpot)
    .optional()
    .describe('Planted faults that no test noticed. Unset when proof did not run.'),
  updates: Updates.optional().describe('Unset when no dependency file changed.'),
  verdicts: z.array(
    z.object({ verifier: z.string(), outcome: z.string(), detail: z.string(), url: z.string().optional() }),
  ),
  notices: z.array(z.string()).describe('What the result rests on, such as reports taken on trust.'),
  agent: z.string().optional(),
  level: Level,
  mergeRequest: z.object({ iid: z.int(), title: z.string(), url: z.string(), target: z.string() }).optional(),
});
export type Verification = z.infer<typeof Verification>;

/** `only_touches: docs/**`, as an agent would write it. */
export function claimLabel({ claim, argument }: Pick<ClaimResult, 'claim' | 'argument'>): string {
  return argument === undefined ? claim : `${claim}: ${argument}`;
}

/** From a Claims section or the agent's standing claims. Only these can block, or lead to hands-off. */
export function isDeclared({ source }: Pick<ClaimResult, 'source'>): boolean {
  return source === undefined;
}

/** A failed check that the policy asked for is nobody's word. */
export function isUntrue({ verdict, source }: ClaimResult): boolean {
  return verdict === 'contradicted' && source !== 'required';
}

export function verificationExitCode({ decision, claims, guards }: Verification): ExitCode {
  if (decision === 'blocked') return ExitCode.failed;
  // A statement that cannot be checked here is no reason to hold back.
  const counted = claims.filter((claim) => isDeclared(claim) || isUntrue(claim));
  const unsure =
    decision === 'wait' || !claims.some(isDeclared) || counted.some(({ verdict }) => verdict !== 'verified');
  if (unsure) return ExitCode.unsure;
  return guards.length > 0 ? ExitCode.guarded : ExitCode.ok;
}
