import { verificationEntry } from '../../../core/decide/entries.ts';
import { hasCode } from '../../../core/model/errors.ts';
import { INBOX_PREFIX, type InboxEntry, readInboxBranch } from '../../../core/model/inbox.ts';
import type { Entry } from '../../../core/model/record.ts';
import { isListed } from '../../../core/policy/fields.ts';
import { authorOf, findEvent, isPushTo, type ProjectEvent } from '../../../io/gitlab/events.ts';
import { showMergeRequest } from '../../../io/gitlab/merge-requests.ts';
import { lookUpMember } from '../../../io/gitlab/projects.ts';
import { fetchInbox, type InboxBranch, readInboxEntry } from '../../../io/inbox/list.ts';
import { deleteInboxBranch } from '../../../io/inbox/submit.ts';
import { admittedEntry, whyNotOrderedBy } from '../decide/inbox.ts';
import { act, isolated, judgeRequest, record, type Session } from './session.ts';

export interface Admission {
  /** An entry is not dealt with yet. It may be a freeze, or a contradiction. */
  pending: boolean;
  /** Commits that hold up no merge, though their branch may still be there. */
  ignored: Set<string>;
  unattested: Record<string, number>;
}

const MINUTE_MS = 60_000;
const HOLD_MS = 10 * MINUTE_MS;
const DROP_MS = 60 * MINUTE_MS;
const SEARCH_MS = 24 * 60 * MINUTE_MS;

/** `pushes` must have been read before this call, or a branch pushed in between would seem to have vanished. */
export async function admitInbox(session: Session, pushes: readonly ProjectEvent[]): Promise<Admission> {
  const { project, events, ledger, stored } = session;
  const admitted = new Set(ledger.records.map(({ body }) => ('inbox' in body ? body.inbox : undefined)));
  const waiting = await fetchInbox(project);
  const admission: Admission = {
    pending: false,
    ignored: new Set(waiting.map(({ commit }) => commit)),
    unattested: {},
  };
  const hold = ({ commit }: InboxBranch): void => {
    admission.pending = true;
    admission.ignored.delete(commit);
  };
  const attested: { found: InboxBranch; push: ProjectEvent }[] = [];

  for (const found of waiting) {
    const seenAt = Math.min(stored.bookmarks?.unattested[found.commit] ?? Date.now(), found.committedAt || Infinity);
    const names = (event: ProjectEvent): boolean =>
      isPushTo(event, found.branch) && event.push_data?.commit_to === found.commit;
    const push = await findEvent(events.read('pushed', { since: seenAt - SEARCH_MS }), names);
    if (admitted.has(found.commit))
      await isolated(session, undefined, () => remove(session, found, 'it is in the ledger'));
    else if (push) attested.push({ found, push });
    else if (Date.now() - seenAt > DROP_MS)
      await isolated(session, undefined, () => drop(session, found, 'no push event names it'));
    else {
      admission.unattested[found.commit] = seenAt;
      if (Date.now() - seenAt < HOLD_MS) hold(found);
    }
  }
  // In the order they were pushed: a freeze comes before its lifting.
  for (const { found, push } of attested.sort((a, b) => a.push.id - b.push.id)) {
    if (!(await isolated(session, undefined, () => admit(session, found, push)))) hold(found);
  }
  for (const push of pushes.toReversed()) {
    const { ref: branch, commit_to: commit } = push.push_data ?? {};
    if (!branch?.startsWith(INBOX_PREFIX) || !commit || !isPushTo(push, branch)) continue;
    if (admitted.has(commit) || waiting.some((found) => found.commit === commit && found.branch === branch)) continue;
    if (!(await whyUntrusted(session, branch, push)))
      await lose(session, { branch, commit }, 'it vanished before it could be read');
  }
  return admission;
}

async function admit(session: Session, found: InboxBranch, push: ProjectEvent): Promise<true> {
  const untrusted = await whyUntrusted(session, found.branch, push);
  if (untrusted) await drop(session, found, untrusted);
  else {
    const entry = await readInboxEntry(session.project, found.commit);
    // The branch's name decided who may push it, so the entry has to be what the name says.
    const admitted =
      entry && found.branch.startsWith(`${INBOX_PREFIX}${entry.type}-`)
        ? await toRecord(session, entry, found, push)
        : undefined;
    if (admitted) await record(session, admitted);
    else await lose(session, found, 'it cannot be read or judged');
    await remove(session, found, 'it is in the ledger');
  }
  return true;
}

async function whyUntrusted(
  { project, policy }: Session,
  branch: string,
  push: ProjectEvent,
): Promise<string | undefined> {
  const pusher = authorOf(push);
  const { order } = readInboxBranch(branch);
  if (order) return whyNotOrderedBy(await lookUpMember(project, pusher), order, policy);
  return isListed(policy.trust.flowAccounts, pusher) ? undefined : `${pusher.username} is not under trust.flowAccounts`;
}

async function toRecord(
  session: Session,
  entry: InboxEntry,
  found: InboxBranch,
  push: ProjectEvent,
): Promise<Entry | undefined> {
  const { project, policy, ledger } = session;
  // An event can be written late, and a trusted pusher's own clock is the nearer bound. It counts whole seconds.
  const at = Math.min(Date.parse(push.created_at), found.committedAt + 999);
  if (entry.type !== 'verification')
    return admittedEntry(entry, { by: authorOf(push), at, inbox: found.commit }, ledger.records);
  try {
    const then = {
      state: 'opened',
      sha: entry.head,
      target_branch: entry.target,
      description: entry.claims,
      draft: entry.draft,
    };
    const { judgement } = await judgeRequest(session, { ...(await showMergeRequest(project, entry.mr)), ...then }, at);
    return verificationEntry(judgement, policy, ledger.records, found.commit);
  } catch (error) {
    if (hasCode(error, 'NOT_FOUND', 'USAGE', 'TOO_LARGE')) return undefined;
    throw error;
  }
}

async function lose(
  session: Session,
  { branch, commit }: Pick<InboxBranch, 'branch' | 'commit'>,
  why: string,
): Promise<void> {
  const { mr } = readInboxBranch(branch);
  await record(session, { type: 'inbox_lost', body: { inbox: commit, branch, mr } });
  session.report.warnings.push(
    `Inbox entry ${branch} is lost: ${why}. ${mr ? `!${mr} now needs a person.` : 'Give the order again.'}`,
  );
}

async function drop(session: Session, found: InboxBranch, why: string): Promise<void> {
  await remove(session, found, why);
  session.report.warnings.push(`Dropped inbox entry ${found.branch}: ${why}.`);
}

function remove(session: Session, found: InboxBranch, why: string): Promise<void> {
  return act(session, { action: 'delete_branch', branch: found.branch, why }, () =>
    deleteInboxBranch(session.project, found),
  );
}
