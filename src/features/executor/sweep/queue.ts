import { jobsOn } from '../../../core/claims/failure-excuses.ts';
import { subjectOf } from '../../../core/decide/entries.ts';
import { isPresent } from '../../../core/model/evidence.ts';
import { categorizer } from '../../../core/policy/categories.ts';
import { whyCiWouldFail } from '../../../io/gather/ci-access.ts';
import { changedPaths } from '../../../io/git/changes.ts';
import { fetchedTip } from '../../../io/git/remote.ts';
import { rebaseRequest } from '../apply/rebase.ts';
import { queueStep, rebasesOf } from '../decide/queue.ts';
import { whyCannotTrigger } from '../gather/rebaser.ts';
import type { Actor } from '../open.ts';
import { type Conclusion, SETTLING_MS } from './conclusions.ts';
import { rebaserOf, record, recordApprovals, type Session } from './session.ts';
import type { Visit } from './visit.ts';

/** Those that the queue has rebased go first, so that no pipeline is wasted. The rest keep their order. */
export function inQueueOrder({ ledger }: Session, iids: readonly number[]): number[] {
  const isFresh = (iid: number): number => Number(rebasesOf(ledger.records, iid).length === 0);
  return iids.toSorted((a, b) => isFresh(a) - isFresh(b));
}

/** The other request to the same target whose turn it is. */
export function turnHolder({ open, bookmarks }: Session, iid: number): number | undefined {
  const target = open.find((request) => request.iid === iid)?.target_branch;
  return open.find(
    (other) => other.iid !== iid && other.target_branch === target && bookmarks.get(other.iid)?.queue === 'turn',
  )?.iid;
}

/** Undefined when the queue has nothing to do for it. */
export async function takeTurn(session: Session, visited: Visit): Promise<Conclusion | undefined> {
  if (!session.asRebaser) return undefined;
  const { request, judgement } = visited;
  const ahead = turnHolder(session, request.iid);
  if (ahead !== undefined) {
    const next = 'Nothing. The executor takes one request at a time, and another is ahead of it.';
    return {
      held: `it is queued behind !${ahead}`,
      bookmark: { queue: 'waiting' },
      outcome: { title: 'queued', next },
    };
  }
  const { detailed_merge_status: mergeStatus } = request;
  const isUntested = await lacksTargetCode(session, visited);
  const step = queueStep({ mergeStatus, judgement, isUntested, records: session.ledger.records });
  if (step === 'pass') return undefined;
  if (step === 'give_up') return notRebased(visited, 'the target has moved on after each of its rebases', mergeStatus);
  const rebaser = await rebaserOf(session);
  if (!rebaser || 'fault' in rebaser) return notRebased(visited, rebaser?.fault ?? '', '');
  // The new pipeline runs as that account.
  const pipeline = { gitlab: rebaser.project.gitlab, branch: request.target_branch, includesOnly: true };
  const lack =
    (await whyCiWouldFail(session.project, rebaser.account, pipeline)) ??
    (await whyCannotTrigger(rebaser, jobsOn(visited.snapshot.onHead)));
  return lack ? notRebased(visited, lack, '') : rebase(session, visited, rebaser);
}

async function lacksTargetCode(
  { project, policy }: Session,
  { request, snapshot, judgement }: Visit,
): Promise<boolean> {
  const isCode = (category: string): boolean => category !== 'docs';
  const isHandsOffCode = judgement.approvals.counted.length === 0 && judgement.verification.categories.some(isCode);
  if (!isHandsOffCode || !snapshot.request?.behind || policy.merge.upToDate === 'never') return false;
  const { pipeline } = snapshot.onHead;
  const tested = (pipeline && isPresent(pipeline) && pipeline.value.mergedWith) || snapshot.base;
  const tip = (await fetchedTip(project.repo, request.target_branch)) ?? tested;
  const categoryOf = categorizer(policy, snapshot.pipelineFiles);
  return (await changedPaths(project.repo, tested, tip)).some((path) => isCode(categoryOf(path)));
}

/** The record comes first: it is what tells the queue's rebase from anyone else's, and what carries the approvals over. */
async function rebase(session: Session, visited: Visit, rebaser: Actor): Promise<Conclusion> {
  const { project, ledger, report } = session;
  const { request, judgement } = visited;
  const { iid: mr, sha: head, target_branch: target } = request;
  const wasAsked = rebasesOf(ledger.records, mr).some(({ body }) => body.head === head);
  const approvals = await recordApprovals(session, judgement);
  const known = approvals.length > 0 ? [...(judgement.approvals.covered ?? []), ...judgement.guardKeys] : [];
  const body = { ...subjectOf(judgement), by: rebaser.account, patchId: judgement.patchId, approvals, known };
  const { time } = await record(session, { type: 'rebase', body });
  if (report.dryRun) {
    report.actions.push({ action: 'rebase', mr, head });
    return { held: 'this is a dry run', bookmark: { queue: 'turn' } };
  }

  const attempt = await rebaseRequest(project, rebaser, request, wasAsked);
  if (attempt.state === 'refused')
    return notRebased(visited, `GitLab could not rebase it: ${attempt.why}`, request.detailed_merge_status);
  if (attempt.state === 'pending' && Date.now() - Date.parse(time) > SETTLING_MS)
    return notRebased(visited, 'GitLab has not finished its rebase', '');
  report.actions.push({ action: 'rebase', mr, head });
  return {
    held: `it is being rebased onto ${target}`,
    bookmark: { queue: 'turn', again: true },
    outcome: { title: 'rebasing', next: `Nothing. It merges once its pipeline has passed on top of ${target}.` },
  };
}

/** One that is not ready keeps the note of its decision, which already asks for a rebase or an approval. */
function notRebased({ request, judgement }: Visit, why: string, mergeStatus: string): Conclusion {
  const held = why.replace(/\.$/, '');
  const next = `Rebase it onto ${request.target_branch}. The executor cannot, because ${held}.`;
  const isReady = judgement.verification.decision === 'ready';
  return {
    held,
    bookmark: { mergeStatus },
    outcome: isReady ? { title: 'ready, but behind its target', next } : undefined,
  };
}
