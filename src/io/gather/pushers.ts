import { hasCode } from '../../core/model/errors.ts';
import type { Account } from '../../core/model/record-bodies.ts';
import type { Pushers } from '../../core/model/request.ts';
import type { Policy } from '../../core/policy/schema.ts';
import { git } from '../git/repository.ts';
import { isAncestor, listCommits } from '../git/revisions.ts';
import { authorOf, type EventLog, findEvent, isPushTo, type ProjectEvent } from '../gitlab/events.ts';
import { type MergeRequest, openingFlow } from '../gitlab/merge-requests.ts';
import { isBot } from '../gitlab/projects.ts';
import type { Project } from './project.ts';
import { findRebases, isNoteOf, type Rebase } from './rebases.ts';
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
  const rebases = await findRebases(project.repo, timeline.versions);
  const chain = await pushChain(inputs, rebases).catch((error: unknown) => {
    if (!hasCode(error, 'FORBIDDEN', 'NOT_FOUND')) throw error;
  });
  if (!chain || !timeline.whole) return { accounts: [], unknown: 'forbidden' };

  const [ofHead] = chain.pushers;
  const noted = timeline.pushes
    .filter((note) => !rebases.some((one) => isNoteOf(note, one)))
    .map(({ author }) => author);
  const accounts = [...new Map([...chain.pushers, ...noted].map((account) => [account.id, account])).values()];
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
  const duoFlow = asksForFlow ? await openingFlow(project, request.iid) : undefined;
  return { accounts, ofHead, rebased: chain.rebased, unknown, duoFlow };
}

/** Follows the branch's pushes back from the head to where it left the target. */
async function pushChain(
  { project, request, timeline, events, base, head }: PusherInputs,
  rebases: readonly Rebase[],
): Promise<{ pushers: Account[]; whole: boolean; rebased?: Pushers['rebased'] }> {
  const pushers: Account[] = [];
  if (request.source_project_id === null) return { pushers, whole: false };
  const read = (since?: number): AsyncGenerator<ProjectEvent> =>
    events.read('pushed', { since, project: request.source_project_id ?? undefined });
  let own = { base, head };
  let commits = new Set(await listCommits(project.repo, [`${base}..${head}`]));
  let rebased: Pushers['rebased'];
  const used = new Set<number>();

  for (let commit = head; ; ) {
    const since = commit === head && !timeline.firstHead ? Date.parse(timeline.pushedAt) - DAY_MS : undefined;
    const push = await findEvent(
      read(since),
      (event) => isPushTo(event, request.source_branch) && event.push_data?.commit_to === commit && !used.has(event.id),
    );
    if (!push) return { pushers, whole: false };
    used.add(push.id);
    const from = push.push_data?.commit_from;
    const rebase = rebases.find((one) => one.from === from && one.to === commit);
    if (rebase) {
      if (used.size === 1) rebased = { from: rebase.from, by: authorOf(push) };
      // The commits have new ids since, and earlier pushes name the old ones.
      own = { base: rebase.fromBase, head: rebase.from };
      commits = new Set(await listCommits(project.repo, [`${own.base}..${own.head}`]));
      commit = rebase.from;
      continue;
    }
    pushers.push(authorOf(push));
    if (from && (commits.has(from) || !(await isAncestor(project.repo, from, own.base)))) {
      commit = from;
      continue;
    }
    // The branch may have been cut from another that someone else had pushed.
    if (commits.size > 1) {
      // A commit's date is anyone's word, so it only ever widens the search.
      const dates = (await git(project.repo, ['log', '--format=%ct', `${own.base}..${own.head}`, '--'])).split('\n');
      const oldest = dates.reduce((least, date) => Math.min(least, Number(date) * 1000), Date.parse(push.created_at));
      for await (const earlier of read(oldest - DAY_MS)) {
        if (earlier.id < push.id && commits.has(earlier.push_data?.commit_to ?? '')) pushers.push(authorOf(earlier));
      }
    }
    return { pushers, rebased, whole: true };
  }
}
