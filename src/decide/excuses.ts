import { ON_BASE_TOO } from '../claims/check.ts';
import { needsPipeline } from '../claims/index.ts';
import { jobsOn } from '../claims/job-results.ts';
import { type LedgerRecord, ofType } from '../model/record.ts';
import type { Subject } from '../model/record-bodies.ts';
import type { MadeClaim, Snapshot } from '../model/snapshot.ts';
import { claimLabel } from '../model/verification.ts';
import type { Identity } from './identity.ts';

export const BASE_UNDECIDED = 'the same job is still running on the base, which may fail too';

/** Why a contradiction of this claim would not be the agent's false word. */
export function excuseFor(claim: MadeClaim, snapshot: Snapshot, identity: Identity): string | undefined {
  const { request } = snapshot;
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
    .filter(({ verdict, excuse }) => verdict === 'verified' || excuse === ON_BASE_TOO)
    .map(claimLabel);
}
