import { needsOf } from '../../src/core/claims/index.ts';
import { ACCESS_LEVELS } from '../../src/core/decide/approvals.ts';
import type { Case } from '../../src/core/decide/case.ts';
import { pipelineState } from '../../src/core/decide/pipeline-state.ts';
import { guardKey } from '../../src/core/decide/subject.ts';
import { type Judgement, judge, judgementOf } from '../../src/core/decide/verify.ts';
import { type LedgerRecord, ofType } from '../../src/core/model/record.ts';
import type { Approver, RequestFacts } from '../../src/core/model/request.ts';
import type { Snapshot } from '../../src/core/model/snapshot.ts';
import type { Standing } from '../../src/core/model/standing.ts';
import { type ClaimResult, claimLabel, type Verification } from '../../src/core/model/verification.ts';
import type { Policy } from '../../src/core/policy/schema.ts';
import { isRecomputed } from '../../src/core/verifiers.ts';
import type { Advice } from './model.ts';

export type Signed = LedgerRecord<'verification'>;

export interface Advised extends Advice, Judgement {
  facts: Case;
}

/** Reasons that no approval takes away. */
const WAITS =
  /^(draft|frozen|parent_open|open_thread|hold_(label|title)|stale|baseline_running|branch_pending|pipeline_(running|stopped|missing))$/;

/** The executor's newest word on this commit. While GitLab was still preparing, it had not seen who pushed. */
export function signedFor(records: readonly LedgerRecord[], mr: number, head: string): Signed | undefined {
  const signed = ofType(records, 'verification').findLast(({ body }) => body.mr === mr && body.head === head);
  return signed?.body.reasons.some(({ code }) => code === 'preparing') ? undefined : signed;
}

/** A flow cannot read roles. The executor checks them, and its word overrules ours. */
export function presumingRole(approver: Omit<Approver, 'accessLevel'>): Approver {
  return { ...approver, accessLevel: ACCESS_LEVELS.owner };
}

/** Judges what a flow's token can see. Pushers, roles, GitLab's approvals and artifacts come from `signed`, or stay open. */
export function advise(
  snapshot: Snapshot,
  policy: Policy,
  standing: Standing,
  signed: Signed | undefined,
  now: number,
): Advised {
  const request = snapshot.request && withoutUnseen(snapshot.request);
  const identity = { agent: signed?.body.agent, alone: false, isAgent: () => true };
  const own = judge({ ...snapshot, request }, policy, standing, now, identity);
  const sameClaims =
    signed?.body.claimsHash === own.claimsHash && signed.body.target === request?.target ? signed : undefined;
  const { awaited, settledAt } = pipelineState(own);
  const current = sameClaims && !awaited && Date.parse(sameClaims.time) >= settledAt ? sameClaims : undefined;

  const known = new Set(own.guards.map(guardKey));
  const facts: Case = {
    ...own,
    // The flow downloads no coverage. If the executor found the tests wanting, its reason says so.
    tested: undefined,
    results: own.results.map((result) => completed(result, current)),
    guards: [...own.guards, ...(current?.body.guards ?? []).filter((guard) => !known.has(guardKey(guard)))],
  };
  const judgement = judgementOf(facts);
  const verification = signed
    ? overruled({ ...judgement.verification, tested: current?.body.tested }, sameClaims, current !== undefined)
    : unidentified(judgement.verification);
  return { ...judgement, verification, identified: signed !== undefined, facts };
}

function withoutUnseen(request: RequestFacts): RequestFacts {
  const approvals = request.approvals
    .filter(({ via }) => via === 'gate')
    .map((approval) => ({ ...approval, approver: presumingRole(approval.approver) }));
  return { ...request, approvals, pushers: { accounts: [] } };
}

/** The flow downloads no artifact and runs no verifier, and whether a contradiction demotes turns on who pushed. */
function completed(own: ClaimResult, current: Signed | undefined): ClaimResult {
  const theirs = current?.body.claims.find((claim) => claimLabel(claim) === claimLabel(own));
  const { report, verifier = '' } = needsOf([own])[0] ?? {};
  const recomputed = isRecomputed(verifier);
  if (theirs && (recomputed || own.verdict === 'unverifiable' || own.verdict === theirs.verdict)) return theirs;
  const isUnseen = own.verdict === 'unverifiable' && (recomputed || (report !== undefined && report !== 'tests'));
  return { ...own, excuse: undefined, reason: isUnseen ? `left to the executor: ${own.reason}` : own.reason };
}

function overruled(own: Verification, signed: Signed | undefined, isCurrent: boolean): Verification {
  if (!signed || own.decision === 'skip' || own.decision === 'blocked') return own;
  const { decision, reasons, level } = signed.body;
  // The delay applies only when nothing else needs a person, and the executor sees more of what does.
  const isDelayed = own.reasons.every(({ code }) => code === 'update_delay');
  if (own.decision === 'wait' && !(isDelayed && decision === 'needs_approval')) return own;
  if (isCurrent && decision === 'blocked') return { ...own, decision, reasons, next: 'Fix what the executor found.' };
  if (isCurrent && decision === 'ready' && level === own.level && !own.reasons.some(({ code }) => WAITS.test(code)))
    return own.decision === 'ready' ? own : { ...own, decision, reasons, next: 'The executor takes it from here.' };

  const isOpen = decision === 'needs_approval' || decision === 'wait';
  const theirs = isOpen ? reasons.filter(({ code }) => !WAITS.test(code) && code !== 'update_delay') : [];
  if (own.decision !== 'needs_approval' && theirs.length > 0)
    return { ...own, decision: 'needs_approval', reasons: theirs, next: 'A person has to review it and approve.' };
  return { ...own, reasons: [...own.reasons, ...theirs.filter(({ code }) => code.endsWith('_pusher'))] };
}

function unidentified(own: Verification): Verification {
  const reworded: Record<string, string> = {
    level: 'the executor has yet to see who pushed this commit, so the flow assumes that a person is needed',
    not_ours: 'it makes no claims, and the executor has not found that a listed agent pushed it',
  };
  return { ...own, reasons: own.reasons.map(({ code, message }) => ({ code, message: reworded[code] ?? message })) };
}
