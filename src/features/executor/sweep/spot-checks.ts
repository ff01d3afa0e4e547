import { agentOfAccount } from '../../../core/decide/identity.ts';
import { isPerson } from '../../../core/decide/objections.ts';
import type { BodyOf } from '../../../core/model/record.ts';
import type { Participant } from '../../../core/model/review.ts';
import type { MergeRequest } from '../../../io/gitlab/merge-requests.ts';
import { isBot } from '../../../io/gitlab/projects.ts';
import { folded, type JudgedRequest, record, type Session } from './session.ts';

export async function recordChangeRequest(session: Session, { request, snapshot }: JudgedRequest): Promise<void> {
  for (const { by, withdrawn } of snapshot.request?.review?.changeRequests ?? [])
    if (!withdrawn) await reject(session, request, by, 'requested changes');
}

export async function recordClosing(session: Session, request: MergeRequest): Promise<void> {
  const by = request.closed_by;
  if (!by || !folded(session).standing.spotChecks.some(({ mr }) => mr === request.iid)) return;
  // One whom we may not look up is taken for a bot: a doubt never demotes.
  await reject(session, request, { ...by, bot: await isBot(session.project.gitlab, by, true) }, 'closed it');
}

/** Only a spot check demotes so. Elsewhere a review is part of the work. */
async function reject(
  session: Session,
  { iid: mr, sha: head }: MergeRequest,
  by: Participant,
  how: BodyOf<'rejection'>['how'],
): Promise<void> {
  const { policy } = session;
  const check = folded(session).standing.spotChecks.find((one) => one.mr === mr);
  if (!check || !isPerson(policy, by) || agentOfAccount(policy, by) === check.agent) return;
  const { agent, categories } = check;
  await record(session, { type: 'rejection', body: { mr, head, agent, categories, by, how } });
}
