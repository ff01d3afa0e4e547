import type { MadeClaim, Snapshot } from '../model/snapshot.ts';
import type { Identity } from './identity.ts';

/** Why a contradiction of this claim would not be the agent's false word. */
export function excuseFor(claim: MadeClaim, { request }: Snapshot, identity: Identity): string | undefined {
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
  if (!identity.agent) return undefined;
  if (!identity.isAgent(request.pushers.ofHead)) return 'the agent is not known to have pushed the head';
  if (!identity.isAgent(request.writer)) return 'someone else last wrote the description';
  return undefined;
}
