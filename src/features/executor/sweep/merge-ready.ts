import { jobsOn } from '../../../core/claims/failure-excuses.ts';
import { PIPELINE_GRACE_MS } from '../../../core/decide/branch-state.ts';
import { gradeOf, openIntents, subjectOf } from '../../../core/decide/entries.ts';
import { digestOf } from '../../../core/model/digest.ts';
import { readInboxBranch } from '../../../core/model/inbox.ts';
import { whyCiWouldFail } from '../../../io/gather/ci-access.ts';
import { listFiles } from '../../../io/git/objects.ts';
import { ifAllowed } from '../../../io/gitlab/client.ts';
import { eventLog } from '../../../io/gitlab/events.ts';
import { showMergeRequest } from '../../../io/gitlab/merge-requests.ts';
import { hasMergeTrains, mayMerge } from '../../../io/gitlab/merging.ts';
import { fetchInbox } from '../../../io/inbox/list.ts';
import { awaitMergeStatus, CHANGED, mergeVerified } from '../apply/merge.ts';
import { whyOffTrain } from '../decide/train.ts';
import { lacksOnlyUpdate, readMergeStatus } from '../decide/visits.ts';
import { whyCannotTrigger } from '../gather/rebaser.ts';
import { type Actor, fetchExecutorPolicy } from '../open.ts';
import { type Conclusion, heldByGitLab, ON_TRAIN, SETTLING_MS, soon } from './conclusions.ts';
import { recordGroupNews } from './group-news.ts';
import { abandonIntents } from './intents.ts';
import { mergedOutcome, recordOwnMerge } from './landed.ts';
import { takeTurn } from './queue.ts';
import { AGAIN, rebaserOf, record, recordApprovals, type Session } from './session.ts';
import { conclude, type Visit, visit } from './visit.ts';

/** Verifies afresh, against the policy, ledger and target as they are now, and merges if it is still ready. */
export async function mergeIfStillReady(session: Session, iid: number, ignored: ReadonlySet<string>): Promise<void> {
  await session.group?.refresh();
  const { policy, tip } = await fetchExecutorPolicy(session);
  if (digestOf(policy) !== digestOf(session.policy)) session.policy = policy;
  Object.assign(session, { tip, events: eventLog(session.project), branch: undefined });
  await session.ledger.refresh();
  await recordGroupNews(session);

  const visited = await visit(session, await awaitMergeStatus(session.project, iid));
  if (visited.request.state !== 'opened') {
    session.bookmarks.set(iid, AGAIN);
    return;
  }
  await conclude(session, visited, await advance(session, visited, ignored));
}

async function advance(session: Session, visited: Visit, ignored: ReadonlySet<string>): Promise<Conclusion> {
  if (visited.isRiding) return ON_TRAIN;
  if (!mayAdvance(session, visited)) return {};
  const held = await whyHeld(session, visited, ignored);
  if (held) return held;
  if ((await session.group?.refresh()) && (await recordGroupNews(session))) return soon('there is news from its group');
  const isReady = visited.judgement.verification.decision === 'ready';
  if (await hasMergeTrains(session.project)) return isReady ? joinTrain(session, visited) : {};
  const queued = await takeTurn(session, visited);
  if (queued || !isReady) return queued ?? {};
  const { project, self: account } = session;
  return (
    byMergeStatus(visited, false) ??
    (await byCiAccess(session, visited, { account, project })) ??
    merge(session, visited)
  );
}

/** It is ready, or would be after a rebase that the executor can have made. */
export function mayAdvance({ policy, asRebaser }: Session, { judgement: { verification } }: Visit): boolean {
  const isQueueable = asRebaser !== undefined && lacksOnlyUpdate(verification);
  return policy.mode === 'enforce' && (verification.decision === 'ready' || isQueueable);
}

async function whyHeld(
  { project, ledger }: Session,
  { request, snapshot, judgement }: Visit,
  ignored: ReadonlySet<string>,
): Promise<Conclusion | undefined> {
  const unread = (await fetchInbox(project))
    .filter(({ commit }) => !ignored.has(commit))
    .map(({ branch }) => readInboxBranch(branch));
  if (unread.some(({ order, mr }) => order || mr === request.iid)) return soon('an inbox entry has yet to be admitted');

  // The wait for the branch's pipeline goes by the ledger, which a lost answer leaves a merge behind.
  for (const { body } of judgement.approvals.counted.length === 0 ? openIntents(ledger.records) : []) {
    if (body.mr !== request.iid && (await ifAllowed(showMergeRequest(project, body.mr)))?.state === 'merged')
      return soon(`the merge of !${body.mr} has yet to be recorded`);
  }

  // Until its pipeline exists, a change that needs none looks done.
  const justPushed = Date.now() - Date.parse(snapshot.request?.pushedAt ?? '') < PIPELINE_GRACE_MS;
  if (
    justPushed &&
    snapshot.onHead.pipeline?.state === 'missing' &&
    (await listFiles(project.repo, snapshot.head, ['.gitlab-ci.yml'])).length > 0
  ) {
    return soon('its pipeline may still start');
  }
  return undefined;
}

function byMergeStatus({ request, recorded }: Visit, byTrain: boolean): Conclusion | undefined {
  const { detailed_merge_status: status } = request;
  const answer = readMergeStatus(status, byTrain);
  if (answer === 'go') return undefined;
  const held = `GitLab reports ${status}`;
  if (status === 'need_rebase')
    return heldByGitLab(
      held,
      status,
      'Rebase it. To have the executor do that, a Maintainer can run permit init again.',
    );
  const readyForMs = recorded ? Date.now() - Date.parse(recorded.time) : 0;
  return answer === 'soon' && readyForMs < SETTLING_MS ? soon(held) : heldByGitLab(held, status);
}

async function joinTrain(session: Session, visited: Visit): Promise<Conclusion> {
  const { project, self, ledger } = session;
  const { request, snapshot, notes } = visited;
  const bookmark = { mergeStatus: request.detailed_merge_status };
  if (request.merge_when_pipeline_succeeds) {
    const held = `${request.merge_user?.username ?? 'someone'} has set it to merge automatically`;
    // Nothing signals that this was cancelled, so it is looked at in each sweep.
    return { held, bookmark: { mergeStatus: '' }, outcome: { title: 'ready to merge', next: `Nothing: ${held}.` } };
  }
  const off = whyOffTrain(snapshot, notes, self, ledger.records);
  if (off) {
    await abandonIntents(session, request.iid, { reason: off.why });
    return { held: off.why, bookmark, outcome: { title: 'off the merge train', next: `${off.why}. ${off.next}` } };
  }
  const held = byMergeStatus(visited, true);
  if (held) return held;

  // The train's pipeline runs the request's code as whoever adds it, so the lesser account does that where it may.
  const rebaser = await rebaserOf(session);
  const isLesser =
    rebaser &&
    'account' in rebaser &&
    (await mayMerge(rebaser.project, request.iid)) &&
    !(await whyCannotTrigger(rebaser, jobsOn(snapshot.onHead)));
  if (isLesser && !(await byCiAccess(session, visited, rebaser))) return merge(session, visited, rebaser);
  const executor = { account: self, project };
  return (await byCiAccess(session, visited, executor)) ?? merge(session, visited, executor);
}

/** The target's next pipeline runs as whoever merges, and fails if that account cannot reach what the CI file names. */
async function byCiAccess(
  { project }: Session,
  { request, judgement }: Visit,
  merger: Actor,
): Promise<Conclusion | undefined> {
  const commit = judgement.verification.categories.includes('ci') ? request.sha : undefined;
  const held = await whyCiWouldFail(project, merger.account, {
    gitlab: merger.project.gitlab,
    branch: request.target_branch,
    commit,
  });
  if (!held) return undefined;
  const next = `Merge it by hand, or have a Maintainer run permit doctor: ${held}, so the executor's merge would break the pipeline of ${request.target_branch}.`;
  // Nothing signals a new membership, so it is looked at in each sweep.
  return { held, bookmark: { mergeStatus: '' }, outcome: { title: 'ready, but the executor lacks access', next } };
}

async function merge(session: Session, visited: Visit, train?: Actor): Promise<Conclusion> {
  const { request: verified, reviewMark, judgement, recorded } = visited;
  const body = {
    ...subjectOf(judgement),
    ...gradeOf(judgement, session.policy),
    verification: recorded?.seq ?? 0,
    approvals: await recordApprovals(session, judgement),
    train: train?.account,
  };
  await abandonIntents(session, verified.iid, { except: body });
  const intent = await record(session, { type: 'merge_intent', body });
  const action = { action: train ? 'join_train' : 'merge', mr: verified.iid, head: verified.sha } as const;
  if (session.report.dryRun) {
    session.report.actions.push(action);
    return { held: 'this is a dry run' };
  }

  // A refused intent stays open, so that trying again at each sweep adds no record.
  const { request, refusal } = await mergeVerified(session.project, verified, reviewMark, train);
  if (refusal) return request.sha === verified.sha && refusal !== CHANGED ? heldByGitLab(refusal, '') : soon(refusal);
  session.report.actions.push(action);
  if (request.state !== 'merged') return ON_TRAIN;
  return { merged: true, outcome: mergedOutcome(await recordOwnMerge(session, request, intent)) };
}
