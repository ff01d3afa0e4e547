import { isPresent } from '../model/evidence.ts';
import { claimLabel, type DecisionWord, isDeclared, type Reason, type Unblock } from '../model/verification.ts';
import { clip } from '../model/words.ts';
import { type ApprovalState, approvalState } from './approvals.ts';
import { branchState } from './branch-state.ts';
import type { Case, Obstacle } from './case.ts';
import { concernsOf } from './concerns.ts';
import { BASE_UNDECIDED, STACKED } from './excuses.ts';
import { holdsOf } from './objections.ts';
import { BASELINE_RUNNING, type PipelineState, pipelineState } from './pipeline-state.ts';
import { isSpotChecked, SPOT_CHECK } from './spot-check.ts';
import { ranUnasked } from './statements.ts';
import { howToUnblock } from './unblock.ts';
import { updateDelay } from './update-concerns.ts';

export interface Decision {
  decision: DecisionWord;
  reasons: Reason[];
  next: string;
  unblock?: Unblock;
  approvals: ApprovalState;
  spotChecked?: boolean;
  /** When time alone can change the decision, in milliseconds. */
  expiresAt?: number;
}

const NO_APPROVALS: ApprovalState = { counted: [], refused: [] };

export function decide(facts: Case): Decision {
  const pipeline = pipelineState(facts);
  const outcome = (
    decision: DecisionWord,
    obstacles: readonly (Reason & { next?: string })[],
    approvals = NO_APPROVALS,
  ): Decision => ({
    decision,
    reasons: obstacles.map(({ code, message }) => ({ code, message: clip(message, 400) })),
    next: obstacles[0]?.next ?? '',
    approvals,
    expiresAt: pipeline.awaited && decision !== 'skip' ? pipeline.deadline : undefined,
  });

  const notOurs = [...whyNotOurs(facts)];
  if (notOurs.length > 0) return outcome('skip', notOurs);
  const blockers = [...blockersOf(facts, pipeline)];
  if (blockers.length > 0) return { ...outcome('blocked', blockers), ...howToUnblock(facts) };
  const { request } = facts;
  if (request?.parent !== undefined) return outcome('wait', [stackedOn(request.parent)]);
  if (request && request.target !== request.defaultBranch && !request.toRelease) return outcome('skip', [SIDE_BRANCH]);

  const holds = [...holdsOf(facts)];
  const waits = [...holds, ...waitsOf(facts, pipeline)];
  const concerns = concernsOf(facts, pipeline);
  const delay = concerns.length === 0 ? updateDelay(facts) : undefined;
  if (delay) concerns.push(delay.concern);
  const branch = branchState(facts);
  const spotChecked = isSpotChecked(facts, concerns.length + waits.length === 0 && !branch.awaited);
  if (spotChecked) concerns.push(SPOT_CHECK);
  if (branch.awaited && concerns.length === 0) {
    const waiting = outcome('wait', [...waits, branch.awaited]);
    return { ...waiting, expiresAt: Math.min(waiting.expiresAt ?? Infinity, branch.deadline ?? Infinity) };
  }
  const approvals = concerns.length > 0 ? approvalState(facts, pipeline, concerns) : NO_APPROVALS;
  const remarks = [...approvalRemarks(approvals)];
  // Time will settle it, so nobody is asked. An approval still lets an urgent fix through.
  if (delay && approvals.awaiting) {
    const waiting = outcome('wait', [...waits, ...remarks, delay.concern]);
    return { ...waiting, expiresAt: Math.min(waiting.expiresAt ?? Infinity, delay.until) };
  }
  if (holds.length === 0 && approvals.awaiting && canApproveNow(facts, pipeline, approvals)) {
    return { ...outcome('needs_approval', [...remarks, ...concerns, ...waits], approvals), spotChecked };
  }
  if (waits.length > 0) return outcome('wait', [...waits, ...(approvals.awaiting ? concerns : [])], approvals);
  return { ...outcome('ready', [whyReady(facts, approvals)], approvals), spotChecked };
}

const SIDE_BRANCH = {
  code: 'side_branch',
  message:
    'the target is neither the default branch nor a protected release branch, so the merge is left to people and earns nothing',
  next: 'Merge it by hand, or retarget it.',
};

function stackedOn(parent: number): Obstacle {
  return {
    code: 'parent_open',
    message: `it is stacked on !${parent}, which has to merge first`,
    next: `Wait for !${parent}. If this one then still targets that branch, retarget it.`,
  };
}

function* whyNotOurs({ request, identity, claims, claimsProblem }: Case): Generator<Obstacle> {
  if (!request) return;
  if (!request.open) yield { code: 'closed', message: 'the merge request is no longer open', next: 'Nothing to do.' };
  else if (!claims.some(isDeclared) && !identity.agent) {
    const message = `${claimsProblem}, and no listed agent pushed it`;
    yield { code: 'not_ours', message, next: 'To have it verified, end the description with a Claims section.' };
  }
}

function* blockersOf(facts: Case, pipeline: PipelineState): Generator<Reason> {
  const { verdicts } = facts;
  const results = facts.results.filter(isDeclared);
  if (results.some(({ excuse }) => excuse === STACKED)) yield { code: 'stacked', message: STACKED };
  for (const result of results.filter(({ verdict }) => verdict === 'contradicted')) {
    const message = `${clip(claimLabel(result), 120)} is contradicted`;
    yield { code: 'contradicted', message };
  }
  for (const [name, found] of Object.entries(verdicts)) {
    if (!isPresent(found) || !['FAIL', 'BROKEN'].includes(found.value.outcome) || ranUnasked(facts, name)) continue;
    const { outcome, detail } = found.value;
    yield {
      code: `verdict_${outcome.toLowerCase()}`,
      message: `the ${name} verifier says ${outcome}: ${detail}`,
    };
  }
  if (pipeline.failed) yield pipeline.failed;
  if ((pipeline.failed ? facts.results : results).some(({ excuse }) => excuse === BASE_UNDECIDED))
    yield BASELINE_RUNNING;
}

function* waitsOf({ request, standing }: Case, pipeline: PipelineState): Generator<Obstacle> {
  if (request?.preparing || request?.pushers.unknown === 'pending') {
    yield { code: 'preparing', message: 'GitLab is still processing the last push', next: 'Try again in a moment.' };
  }
  if (request?.draft) yield { code: 'draft', message: 'it is a draft', next: 'Mark it ready when the work is done.' };
  if (pipeline.awaited) yield pipeline.awaited;
  if (standing.frozen)
    yield {
      code: 'frozen',
      message: `merging is frozen: ${standing.frozen}`,
      next: 'A Maintainer has to lift the freeze, or repair the ledger.',
    };
}

function canApproveNow({ request, level }: Case, pipeline: PipelineState, { awaiting }: ApprovalState): boolean {
  if (request?.preparing || request?.pushers.unknown === 'pending') return false;
  return awaiting === 'ready' || !(request?.draft || (level === 'assisted' && pipeline.awaited));
}

function* approvalRemarks({ awaiting, counted, refused }: ApprovalState): Generator<Obstacle> {
  const again = "With GitLab's button, revoke the earlier approval first.";
  if (awaiting === 'ready')
    yield {
      code: 'step_ready',
      message: 'step 1 of 2: its scope needs approval',
      next: 'A person has to approve the scope of the change.',
    };
  else if (counted.length > 0)
    yield {
      code: 'step_merge',
      message: 'step 2 of 2: its result needs approval',
      next: `A person has to approve the result. ${again}`,
    };
  for (const { approval, why } of refused.slice(-5)) {
    const message = `the approval by ${approval.approver.username} does not count: ${why}`;
    yield { code: 'approval_refused', message, next: `It needs an approval that counts. ${again}` };
  }
}

function whyReady({ identity, policy }: Case, { counted }: ApprovalState): Obstacle {
  const next =
    policy.mode === 'observe'
      ? 'The policy is in observe mode, so a person merges it.'
      : 'The executor merges it on its next run.';
  const approver = counted.at(-1)?.approval.approver.username;
  return approver
    ? { code: 'approved', message: `approved by ${approver}`, next }
    : { code: 'hands_off', message: `${identity.agent} has earned hands_off here`, next };
}
