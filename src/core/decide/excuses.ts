import type { Facts } from '../claims/check.ts';
import { FAILS_ELSEWHERE, jobsOn } from '../claims/failure-excuses.ts';
import { judgeClaim, needsOf, needsPipeline } from '../claims/index.ts';
import { runGuards } from '../guards/index.ts';
import { type LedgerRecord, ofType } from '../model/record.ts';
import type { Subject } from '../model/record-bodies.ts';
import type { MadeClaim, Snapshot } from '../model/snapshot.ts';
import { claimLabel } from '../model/verification.ts';
import type { Identity } from './identity.ts';

export const BASE_UNDECIDED = 'the same job is still running on the base, which may fail too';

export const STACKED = 'the branch still holds commits that reached the target in a squash or a rebase';

/** A stacked branch answers only for its own commits. */
export function stackedExcuse(claim: MadeClaim, facts: Facts): string | undefined {
  const own = facts.request?.stacked?.own;
  if (!own) return undefined;
  // Reports and verdicts compare with the old base, and cannot be split by commit.
  if (needsOf([claim]).some(({ jobs, report, verifier }) => !jobs && (report || verifier))) return STACKED;
  const ownFacts = { ...facts, ...own };
  const { verdict, excuse } = judgeClaim(claim, { ...ownFacts, guards: runGuards(ownFacts, facts.policy) });
  return verdict !== 'contradicted' || (excuse && !judgeClaim(claim, facts).excuse) ? STACKED : undefined;
}

/** Why a contradiction of this claim would not be the agent's false word. */
export function excuseFor(claim: MadeClaim, snapshot: Snapshot, identity: Identity): string | undefined {
  const { request } = snapshot;
  if (claim.source === 'required') return 'the policy requires this check, and the agent did not claim it';
  if (claim.standing) return 'it is a standing claim, which the agent did not write';
  if (claim.earlier) return 'it was written for an earlier commit';
  if (!request) return undefined;
  if (request.draft) return 'the merge request is a draft';
  if (request.preparing) return 'a newer push is on its way';
  const writtenAt = Date.parse(request.editedAt ?? request.createdAt);
  if (!request.firstHead && writtenAt < Date.parse(request.pushedAt))
    return 'the claims were written for an earlier push';
  if (request.retargetedAt && writtenAt < Date.parse(request.retargetedAt))
    return 'the claims were written for another target';
  if (request.clearedClaims?.includes(claimLabel(claim)))
    return 'an earlier look at this same commit found no fault of the agent in it';
  if (!identity.agent) return undefined;
  if (!identity.isAgent(request.pushers.ofHead)) return 'the agent is not known to have pushed the head';
  if (!identity.isAgent(request.writer)) return 'someone else last wrote the description';
  return needsPipeline(claim) && isBaseUndecided(snapshot) ? BASE_UNDECIDED : undefined;
}

function isBaseUndecided({ onHead, onBase }: Snapshot): boolean {
  const failed = new Set(jobsOn(onHead).flatMap(({ group, status }) => (status === 'failed' ? [group] : [])));
  return jobsOn(onBase).some(({ group, status }) => status === 'pending' && failed.has(group));
}

/** A rerun, a new policy or a moved base can turn these against a commit that the agent has not touched. */
export function clearedClaims(
  records: readonly LedgerRecord[],
  { mr, head, target }: Omit<Subject, 'claimsHash'>,
): string[] {
  return ofType(records, 'verification')
    .filter(({ body }) => body.mr === mr && body.head === head && body.target === target)
    .flatMap(({ body }) => body.claims)
    .filter(({ verdict, excuse }) => verdict === 'verified' || FAILS_ELSEWHERE.includes(excuse))
    .map(claimLabel);
}
