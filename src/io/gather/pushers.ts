import { hasCode } from '../../core/model/errors.ts';
import type { Account } from '../../core/model/record-bodies.ts';
import type { Pushers } from '../../core/model/request.ts';
import type { Policy } from '../../core/policy/schema.ts';
import { git } from '../git/repository.ts';
import { isAncestor } from '../git/revisions.ts';
import { authorOf, type EventLog, findEvent, isPushTo, type ProjectEvent } from '../gitlab/events.ts';
import { type MergeRequest, openingFlow } from '../gitlab/merge-requests.ts';
import { isBot } from '../gitlab/projects.ts';
import type { Project } from './project.ts';
import type { Timeline } from './timeline.ts';

const LATEST_EVENT_MS = 10 * 60_000;
const DAY_MS = 86_400_000;

export interface PusherInputs {
  project: Project;
  request: MergeRequest;
  timeline: Timeline;
  events: EventLog;
  policy: Policy;
  base: string;
  head: string;
  now: number;
}

export async function findPushers(inputs: PusherInputs): Promise<Pushers> {
  const { project, request, timeline, policy, now } = inputs;
  const chain = await pushChain(inputs).catch((error: unknown) => {
    if (!hasCode(error, 'FORBIDDEN', 'NOT_FOUND')) throw error;
  });
  if (!chain || !timeline.whole) return { accounts: [], unknown: 'forbidden' };

  const [ofHead] = chain.pushers;
  const accounts = [
    ...new Map([...chain.pushers, ...timeline.pushers].map((account) => [account.id, account])).values(),
  ];
  const unknown = chain.whole
    ? undefined
    : now - Date.parse(timeline.pushedAt) < LATEST_EVENT_MS
      ? 'pending'
      : 'missing';
  // A person can name a session in a request of their own, so the link counts only beside a service account's push.
  const asksForFlow =
    ofHead &&
    Object.values(policy.agents).some(({ duoFlows }) => duoFlows.length > 0) &&
    (await isBot(project.gitlab, ofHead));
  return { accounts, ofHead, unknown, duoFlow: asksForFlow ? await openingFlow(project, request.iid) : undefined };
}

/** Follows the branch's pushes back from the head to where it left the target. */
async function pushChain({
  project,
  request,
  timeline,
  events,
  base,
  head,
}: PusherInputs): Promise<{ pushers: Account[]; whole: boolean }> {
  const pushers: Account[] = [];
  if (request.source_project_id === null) return { pushers, whole: false };
  const read = (since?: number): AsyncGenerator<ProjectEvent> =>
    events.read('pushed', { since, project: request.source_project_id ?? undefined });
  const commits = new Set((await git(project.repo, ['rev-list', `${base}..${head}`, '--'])).split('\n'));
  const used = new Set<number>();

  for (let commit = head; ; ) {
    const since = commit === head && !timeline.firstHead ? Date.parse(timeline.pushedAt) - DAY_MS : undefined;
    const push = await findEvent(
      read(since),
      (event) => isPushTo(event, request.source_branch) && event.push_data?.commit_to === commit && !used.has(event.id),
    );
    if (!push) return { pushers, whole: false };
    used.add(push.id);
    pushers.push(authorOf(push));
    const from = push.push_data?.commit_from;
    if (from && (commits.has(from) || !(await isAncestor(project.repo, from, base)))) {
      commit = from;
      continue;
    }
    // The branch may have been cut from another that someone else had pushed.
    if (commits.size > 1) {
      // A commit's date is anyone's word, so it only ever widens the search.
      const dates = (await git(project.repo, ['log', '--format=%ct', `${base}..${head}`, '--'])).split('\n');
      const oldest = dates.reduce((least, date) => Math.min(least, Number(date) * 1000), Date.parse(push.created_at));
      for await (const earlier of read(oldest - DAY_MS)) {
        if (earlier.id < push.id && commits.has(earlier.push_data?.commit_to ?? '')) pushers.push(authorOf(earlier));
      }
    }
    return { pushers, whole: true };
  }
}
