import { findRepeat } from '../ledger/repeats.ts';
import { type Entry, type LedgerRecord, ofType } from '../model/record.ts';
import type { Grade, Subject } from '../model/record-bodies.ts';
import { isRoutine, releaseOf } from '../model/updates.ts';
import { type ClaimResult, claimLabel, isUntrue } from '../model/verification.ts';
import { ceilingOf } from '../policy/categories.ts';
import type { Policy } from '../policy/schema.ts';
import { cappedBy } from './statements.ts';
import type { Judgement } from './verify.ts';
import { withdrawnBy } from './withdrawals.ts';

export function subjectOf({ verification: { mergeRequest, head }, claimsHash }: Judgement): Subject {
  return { mr: mergeRequest?.iid ?? 0, head, target: mergeRequest?.target ?? '', claimsHash };
}

export function verificationEntry(
  judgement: Judgement,
  policy: Policy,
  records: readonly LedgerRecord[],
  inbox?: string,
): Entry<'verification'> {
  const { mergeRequest, base, agent, categories, level, decision, reasons, claims, guards, tested } =
    judgement.verification;
  const subject = subjectOf(judgement);
  const ofCommit = ofType(records, 'verification').filter(
    ({ body }) => body.mr === subject.mr && body.head === subject.head,
  );
  const { patchId } = judgement;
  const withdraws = withdrawnBy({ ...subject, patchId, claims }, records);
  const body = {
    ...subject,
    title: mergeRequest?.title ?? '',
    url: mergeRequest?.url ?? '',
    base,
    agent,
    categories,
    withCode: judgement.withCode || undefined,
    level,
    decision,
    reasons,
    claims,
    guards,
    ...sizeAndRank(judgement),
    spotCheck: judgement.spotCheck,
    // A flow cannot download coverage, so its gate takes the lines from here.
    tested: decision === 'needs_approval' && tested?.shown === false ? tested : undefined,
    releases: releasesSeen(judgement),
    clean: judgement.clean,
    inbox,
    endsStreak: judgement.endsStreak || undefined,
    patchId: contradictions(claims).length > 0 ? patchId : undefined,
    withdraws: withdraws.length > 0 ? withdraws : undefined,
  };
  if (!judgement.demotes) return { type: 'verification', body };

  // One false claim demotes once, however often its commit is looked at, and a pardon of it holds.
  const demoting: Entry<'verification'> = {
    type: 'verification',
    body: { ...body, demotes: policy.promotion.demotion },
  };
  const punished = new Set(
    ofCommit.filter((record) => record.body.demotes).flatMap((record) => unexcused(record.body.claims)),
  );
  const isNew = unexcused(claims).some((label) => !punished.has(label));
  return isNew || findRepeat(records, demoting) ? demoting : { type: 'verification', body };
}

/** Only a run that passed shows that a version exists. Otherwise its wait could be served before it is published. */
function releasesSeen({ passed, verification: { updates } }: Judgement): string[] | undefined {
  const releases = updates?.packages.filter(isRoutine).map(releaseOf) ?? [];
  return passed && releases.length > 0 ? releases : undefined;
}

function contradictions(claims: readonly ClaimResult[]): ClaimResult[] {
  return claims.filter(isUntrue);
}

function unexcused(claims: readonly ClaimResult[]): string[] {
  return contradictions(claims)
    .filter(({ excuse }) => !excuse)
    .map(claimLabel);
}

/** The approvals that a merge rests on. For one given at the gate, the ledger returns the record it already has. */
export function approvalEntries(judgement: Judgement): Entry<'approval'>[] {
  return judgement.approvals.counted.map(({ step, approval: { via, approver, at, head, shown } }) => ({
    type: 'approval',
    body: {
      ...subjectOf(judgement),
      head,
      via,
      approver: { id: approver.id, username: approver.username },
      at: new Date(at).toISOString(),
      guards: shown?.guards,
      step,
    },
  }));
}

function sizeAndRank({ verification: { risk } }: Judgement): Pick<Grade, 'size' | 'rank'> {
  return { size: risk?.size, rank: risk?.rank };
}

export function gradeOf(judgement: Judgement, policy: Policy): Grade {
  const { agent, level, categories, claims } = judgement.verification;
  // What no person had to see is no reason to trust the agent further.
  const isAlone = judgement.verification.decision === 'ready' && judgement.approvals.counted.length === 0;
  return {
    agent,
    level,
    categories: categories.map((name) => ({
      name,
      ceiling: cappedBy(claims, ceilingOf(policy, name, agent)),
      credit: isAlone ? 0 : (judgement.sizes.get(name) ?? 0),
    })),
    spotCheck: judgement.spotCheck && true,
    clean: judgement.clean,
    promoteAfter: policy.promotion.cleanMerges,
    ...sizeAndRank(judgement),
  };
}

/** Intents that no merge or abandonment has closed. */
export function openIntents(records: readonly LedgerRecord[]): LedgerRecord<'merge_intent'>[] {
  const merged = new Set(ofType(records, 'merge').map(({ body }) => body.mr));
  const abandoned = new Set(ofType(records, 'merge_abandoned').map(({ body }) => body.intent));
  return ofType(records, 'merge_intent').filter(({ seq, body }) => !merged.has(body.mr) && !abandoned.has(seq));
}
