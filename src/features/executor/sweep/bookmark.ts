import { durationMs } from '../../../core/policy/fields.ts';
import type { Bookmark } from '../bookmarks/model.ts';
import { hasTurn, rebasesOf } from '../decide/queue.ts';
import { isCandidate, restMs, watchesBranch } from '../decide/waits.ts';
import { SETTLING_MS } from './conclusions.ts';
import type { Session } from './session.ts';
import type { Visit } from './visit.ts';

const PIPELINE_START_MS = 2 * 60_000;
const RIDE_REST_MS = 5 * 60_000;

/** What has to happen before a visited request is worth another look. `held` is what the executor adds to its decision. */
export function bookmarkOf(session: Session, visited: Visit, key: string, held: Partial<Bookmark> = {}): Bookmark {
  const { request, judgement, snapshot, recorded } = visited;
  const { verification } = judgement;
  const { agent, categories, reasons } = verification;
  const now = Date.now();

  const startsBy = Date.parse(snapshot.request?.pushedAt ?? '') + PIPELINE_START_MS;
  const mayMerge = session.policy.mode === 'enforce' && !isStuck(session, visited);
  const candidate = mayMerge && !held.riding && isCandidate(verification, now < startsBy);
  const settlesBy = Date.parse(rebasesOf(session.ledger.records, request.iid).at(-1)?.time ?? '') + SETTLING_MS;
  const isAboutToMerge = snapshot.request?.byQueue && held.again;
  const isFirst =
    !held.mergeStatus && !held.riding && (isAboutToMerge || hasTurn(judgement, snapshot.request, now < settlesBy));
  const expiresAt = Math.min(
    judgement.expiresAt ?? Infinity,
    now + restMs(verification),
    held.riding ? now + RIDE_REST_MS : Infinity,
    candidate && !isCandidate(verification, false) ? startsBy : Infinity,
    isFirst && now < settlesBy ? settlesBy : Infinity,
  );
  // A candidate is verified again when its wait ends, so until then its reviews need no watching.
  const isReviewed =
    recorded && !candidate && (request.reviewers.length > 0 || snapshot.request?.review?.comments?.length);
  // No list shows that an approval was taken back, and a train would not care.
  const ridesOnApproval = held.riding && judgement.approvals.counted.length > 0;
  const isUnsettled =
    reasons.some(({ code }) => code === 'preparing') || snapshot.request?.pushers.unknown === 'pending';
  return {
    key,
    agent,
    categories,
    again: isUnsettled || ridesOnApproval || undefined,
    candidate: candidate || undefined,
    reviewMark: isReviewed ? visited.reviewMark : undefined,
    branch: watchesBranch(verification) || undefined,
    queue: isFirst ? 'turn' : undefined,
    parent: snapshot.request?.parent,
    expiresAt: expiresAt === Infinity ? undefined : expiresAt,
    ...held,
  };
}

/** GitLab can stay behind a push for good, and lingering for it would spend CI minutes at every run. */
function isStuck({ policy }: Session, { snapshot, recorded }: Visit): boolean {
  const waitedMs = recorded ? Date.now() - Date.parse(recorded.time) : 0;
  return snapshot.request?.preparing === true && waitedMs > Math.min(SETTLING_MS, durationMs(policy.merge.waitLimit));
}
