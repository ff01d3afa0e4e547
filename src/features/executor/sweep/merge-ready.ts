import { PIPELINE_GRACE_MS } from '../../../core/decide/branch-state.ts';
import { approvalEntries, gradeOf, openIntents, subjectOf } from '../../../core/decide/entries.ts';
import { digestOf } from '../../../core/model/digest.ts';
import { readInboxBranch } from '../../../core/model/inbox.ts';
import { fetchPolicy } from '../../../io/gather/project.ts';
import { listFiles } from '../../../io/git/objects.ts';
import { ifAllowed } from '../../../io/gitlab/client.ts';
import { eventLog } from '../../../io/gitlab/events.ts';
import { type MergeRequest, showMergeRequest } from '../../../io/gitlab/merge-requests.ts';
import { fetchInbox } from '../../../io/inbox/list.ts';
import { awaitMergeStatus, CHANGED, mergeVerified } from '../apply/merge.ts';
import { readMergeStatus } from '../decide/visits.ts';
import { mergedOutcome, recordOwnMerge } from './landed.ts';
import { AGAIN, record, type Session } from './session.ts';
import { abandonIntents, type Conclusion, conclude, type Visit, visit } from './visit.ts';

/** A status that should pass by itself can stick. After this long the note says so, and no run lingers for it. */
const SETTLING_MS = 10 * 60_000;

/** Verifies afresh, against the policy, ledger and target as they are now, and merges if it is still ready. */
export async function mergeIfStillReady(session: Session, iid: number, ignored: ReadonlySet<string>): Promise<void> {
  const { policy, tip } = await fetchPolicy(session.project);
  if (digestOf(policy) !== digestOf(session.policy)) session.policy = policy;
  Object.assign(session, { tip, events: eventLog(session.project), branch: undefined });
  await session.ledger.refresh();

  const visited = await visit(session, await awaitMergeStatus(session.project, iid));
  if (visited.request.state !== 'opened') {
    session.bookmarks.set(iid, AGAIN);
    return;
  }
  const isReady = visited.judgement.verification.decision === 'ready' && policy.mode === 'enforce';
  const conclusion = isReady ? ((await whyHeld(session, visited, ignored)) ?? (await merge(session, visited))) : {};
  session.report.expecting ||= conclusion.bookmark?.again === true;
  await conclude(session, visited, conclusion);
}

async function whyHeld(
  { project, ledger }: Session,
  { request, snapshot, recorded, judgement }: Visit,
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
  return byMergeStatus(request, recorded ? Date.now() - Date.parse(recorded.time) : 0);
}

function byMergeStatus({ detailed_merge_status: status }: MergeRequest, readyForMs: number): Conclusion | undefined {
  const answer = readMergeStatus(status);
  if (answer === 'go') return undefined;
  const held = `GitLab reports ${status}`;
  return answer === 'soon' && readyForMs < SETTLING_MS ? soon(held) : refused(held, status);
}

function soon(held: string): Conclusion {
  return { held, bookmark: { again: true } };
}

function refused(held: string, mergeStatus: string): Conclusion {
  return {
    held,
    bookmark: { mergeStatus },
    outcome: { title: 'ready, but GitLab will not merge it', next: `Clear what holds it: ${held}.` },
  };
}

async function merge(
  session: Session,
  { request: verified, reviewMark, judgement, recorded }: Visit,
): Promise<Conclusion> {
  const approvals = [];
  for (const entry of approvalEntries(judgement)) approvals.push((await record(session, entry)).seq);
  const body = {
    ...subjectOf(judgement),
    ...gradeOf(judgement, session.policy),
    verification: recorded?.seq ?? 0,
    approvals,
  };
  await abandonIntents(session, verified.iid, body);
  const intent = await record(session, { type: 'merge_intent', body });
  const action = { action: 'merge', mr: verified.iid, head: verified.sha } as const;
  if (session.report.dryRun) {
    session.report.actions.push(action);
    return { held: 'this is a dry run' };
  }

  // A refused intent stays open, so that trying again at each sweep adds no record.
  const { request, refusal } = await mergeVerified(session.project, verified, reviewMark);
  if (refusal) return request.sha === verified.sha && refusal !== CHANGED ? refused(refusal, '') : soon(refusal);
  session.report.actions.push(action);
  return { merged: true, outcome: mergedOutcome(await recordOwnMerge(session, request, intent)) };
}
