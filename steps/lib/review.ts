import { standingOf } from '../../src/core/ledger/levels.ts';
import { hasCode } from '../../src/core/model/errors.ts';
import type { Policy } from '../../src/core/policy/schema.ts';
import { gatherMergeRequest } from '../../src/io/gather/merge-request.ts';
import { fetchPolicy, type Project } from '../../src/io/gather/project.ts';
import { eventLog } from '../../src/io/gitlab/events.ts';
import { type MergeRequest, type Note, showMergeRequest } from '../../src/io/gitlab/merge-requests.ts';
import { findUser, isBot, showUser } from '../../src/io/gitlab/projects.ts';
import { fetchRecords } from '../../src/io/ledger/of-project.ts';
import { type Advised, advise, presumingRole, signedFor } from './advice.ts';
import type { Parties } from './gate.ts';
import type { FlowSession } from './session.ts';

export interface FlowReview {
  request: MergeRequest;
  policy: Policy;
  advised: Advised;
  /** Newest first. */
  notes: Note[];
}

/** The merge request as it is now, judged by the default branch's policy. */
export async function review(project: Project, iid: number): Promise<FlowReview> {
  const [request, { policy }] = await Promise.all([showMergeRequest(project, iid), fetchPolicy(project)]);
  const { records, problems } = await readableLedger(project, policy);
  const signed = signedFor(records, iid, request.sha);
  const now = Date.now();
  const context = { project, policy, records, events: eventLog(project), now, agent: signed?.body.agent };
  const { snapshot, notes } = await gatherMergeRequest(context, request);
  const frozen = problems[0] && `the ledger needs repair: ${problems[0].message}`;
  const standing = { ...standingOf(records), ...(frozen && { frozen }) };
  return { request, policy, notes, advised: advise(snapshot, policy, standing, signed, now) };
}

/** A ledger in another project may be closed to the flow. Then all that it holds is left to the executor. */
async function readableLedger(
  project: Project,
  policy: Policy,
): Promise<Pick<Awaited<ReturnType<typeof fetchRecords>>, 'records' | 'problems'>> {
  return fetchRecords(project, policy).catch((error: unknown) => {
    if (!policy.ledger.project || !hasCode(error, 'FORBIDDEN', 'NOT_FOUND')) throw error;
    return { records: [], problems: [] };
  });
}

/** Only the owner's id names the approver: GitLab sets it, whoever starts the session and however. */
export async function findParties({ gitlab }: Project, { ownerId, account }: FlowSession): Promise<Parties> {
  const [user, flow] = await Promise.all([
    ownerId === undefined ? undefined : showUser(gitlab, ownerId),
    account === undefined ? undefined : findUser(gitlab, account),
  ]);
  return { owner: user && presumingRole({ ...user, bot: await isBot(gitlab, user) }), account: flow };
}
