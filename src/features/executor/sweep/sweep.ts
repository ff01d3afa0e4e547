import canonicalize from 'canonicalize';
import { openIntents } from '../../../core/decide/entries.ts';
import { describeProblems } from '../../../core/ledger/trust.ts';
import { messageOf, PermitError } from '../../../core/model/errors.ts';
import { readReviewMark } from '../../../io/gather/review.ts';
import { listMergeRequests, type MergeRequest, showMergeRequest } from '../../../io/gitlab/merge-requests.ts';
import { errorOf } from '../apply/merge.ts';
import { clearTrains } from '../apply/train.ts';
import type { Bookmark, Bookmarks } from '../bookmarks/model.ts';
import { saveBookmarks } from '../bookmarks/save.ts';
import { isOnTrain } from '../decide/train.ts';
import { isBookmarkCurrent } from '../decide/visits.ts';
import { readSignals, type Signals } from '../gather/signals.ts';
import type { SweepReport } from '../model.ts';
import type { Executor } from '../open.ts';
import { type Admission, admitInbox } from './admit.ts';
import { ON_TRAIN } from './conclusions.ts';
import { recordGroupNews } from './group-news.ts';
import { abandonIntents } from './intents.ts';
import { departed, settle } from './landed.ts';
import { mayAdvance, mergeIfStillReady } from './merge-ready.ts';
import { inQueueOrder, turnHolder } from './queue.ts';
import { mendBranch } from './red-branch.ts';
import { recordReverts } from './reverts.ts';
import { AGAIN, folded, isolated, type Session } from './session.ts';
import { recordUnseenMerges, unseenSince } from './unseen.ts';
import { conclude, giveUp, isPlainlyNotOurs, visit } from './visit.ts';

/** Past this many rows, saving the cursors is cheaper than reading the rows again. */
const MAX_ROWS_REREAD = 100;

/** Everything that can demote is recorded before anything is merged. */
export async function sweepOnce(executor: Executor, all: boolean): Promise<SweepReport> {
  const { project, events, ledger, stored, policy } = executor;
  if (ledger.problems.length > 0) {
    const stuck = executor.signer && (await errorOf(clearTrains(project, ledger.records)));
    const message = [describeProblems(ledger.problems), stuck && messageOf(stuck)].filter(Boolean).join(' ');
    throw new PermitError('LEDGER_BROKEN', message);
  }
  const signals = await readSignals(project, events, stored.bookmarks?.cursors, unseenSince(executor));
  const open = (await listMergeRequests(project, { state: 'opened' })).sort((a, b) => a.iid - b.iid);
  const report: SweepReport = {
    schema: 'permit-sweep/1',
    project: project.path,
    mode: policy.mode,
    dryRun: !executor.signer,
    open: open.length,
    visited: [],
    actions: [],
    warnings: [],
    failures: [],
    expecting: false,
  };
  const session: Session = { ...executor, report, open, bookmarks: new Map() };

  const admission = await admitInbox(session, signals.pushes);
  await recordGroupNews(session);
  await isolated(session, undefined, () => clearIfStopped(session));
  for (const iid of departed(session, signals.merged)) await isolated(session, iid, () => settle(session, iid));
  const hasReadMerges = await recordUnseenMerges(session, signals.merged);
  await recordReverts(session);
  const watch = await watchBranch(session, signals, all);
  const ready = await visitChanged(session, open, all || watch.hasTurned ? undefined : signals);
  if (ready.length > 0) await session.group?.othersVerified(ledger.records, policy);
  for (const iid of inQueueOrder(session, ready)) {
    const isStillQueued = session.bookmarks.get(iid)?.queue === 'waiting' && turnHolder(session, iid) !== undefined;
    if (!isStillQueued) await isolated(session, iid, () => mergeIfStillReady(session, iid, admission.ignored));
  }

  const merged = new Set<number | undefined>(report.visited.filter((one) => one.merged).map(({ iid }) => iid));
  const isNext = ({ queue, parent }: Bookmark): boolean => queue === 'turn' || merged.has(parent);
  const left = [...session.bookmarks.values()];
  // A passing fault must not end the lingering.
  const unseen = report.failures.flatMap(({ mr }) => (mr && stored.bookmarks?.requests[mr]) || []);
  report.expecting ||=
    admission.pending ||
    [...left, ...unseen].some(({ candidate, riding }) => candidate || riding) ||
    (!report.dryRun && left.some(isNext));
  await isolated(session, undefined, () => remember(session, signals, admission, watch, hasReadMerges));
  return report;
}

/** Ahead of the visits, which take time and can fail. */
async function clearIfStopped(session: Session): Promise<void> {
  const { project, ledger, policy, report } = session;
  if (report.dryRun || (policy.mode === 'enforce' && !folded(session).standing.frozen)) return;
  for (const mr of await clearTrains(project, ledger.records)) report.actions.push({ action: 'leave_train', mr });
}

interface BranchWatch {
  state: Bookmarks['branch'];
  /** From green to red or back, which bears on every merge request. */
  hasTurned: boolean;
  wasRead: boolean;
}

/** A green default branch is looked at only when a pipeline of it fails, and a red one when anything happens on it. */
async function watchBranch(session: Session, signals: Signals, all: boolean): Promise<BranchWatch> {
  const { bookmarks } = session.stored;
  const last = bookmarks?.branch;
  const hasNews = (last ? signals.branches : signals.troubled).has(session.project.defaultBranch);
  if (bookmarks && !all && !hasNews && last !== 'again') return { state: last, hasTurned: false, wasRead: false };
  const isDone = await isolated(session, undefined, () => mendBranch(session).then(() => true));
  const state = isDone ? session.branch?.health.red && 'red' : 'again';
  return { state, hasTurned: state !== last && state !== 'again', wasRead: bookmarks !== undefined && hasNews };
}

/** Returns those that may merge, or take their turn in the queue. With no signals, every one is visited. */
async function visitChanged(session: Session, open: readonly MergeRequest[], signals?: Signals): Promise<number[]> {
  const { project, stored, ledger, bookmarks } = session;
  const intended = new Map(openIntents(ledger.records).map(({ body }) => [body.mr, body]));
  const ready: number[] = [];
  for (const listed of open) {
    const { iid } = listed;
    await isolated(session, iid, async () => {
      const last = stored.bookmarks?.requests[iid];
      const isSettled = last?.riding ? isOnTrain(listed, intended.get(iid)?.train) : !intended.has(iid);
      const isQuiet = signals && !signals.iids.has(iid) && !signals.branches.has(listed.source_branch) && isSettled;
      const isWoken =
        (last?.branch && [project.defaultBranch, listed.target_branch].some((name) => signals?.branches.has(name))) ||
        (last?.parent !== undefined && !open.some((other) => other.iid === last.parent));
      const isUnchanged =
        isQuiet &&
        !isWoken &&
        isBookmarkCurrent(last, listed, folded(session).keyOf, Date.now()) &&
        (last.reviewMark === undefined || last.reviewMark === (await readReviewMark(project, listed)));
      if (isUnchanged && last.queue === 'waiting') ready.push(iid);
      if (isUnchanged && last.mergeStatus === undefined) return bookmarks.set(iid, last);
      if (await isPlainlyNotOurs(session, listed))
        return bookmarks.set(iid, { key: folded(session).keyOf(listed, { categories: [] }), categories: [] });

      // A train would merge what has changed unseen. One fault with no sign of a change is not worth its restart.
      const leaveIfInDoubt = async (error: unknown): Promise<never> => {
        const isInDoubt = !last || last.key !== folded(session).keyOf(listed, last);
        if (isInDoubt && isOnTrain(listed, intended.get(iid)?.train))
          await abandonIntents(session, iid, { reason: 'it could not be verified again' });
        throw error;
      };
      const request = await showMergeRequest(project, iid).catch(leaveIfInDoubt);
      if (isUnchanged && last.mergeStatus === request.detailed_merge_status) return bookmarks.set(iid, last);
      const visited = await visit(session, request)
        .catch((error: unknown) => giveUp(session, request, error))
        .catch(leaveIfInDoubt);
      if (request.state !== 'opened') return bookmarks.set(iid, AGAIN);
      if (!visited) return undefined;
      if (visited.isRiding) return conclude(session, visited, ON_TRAIN);
      return mayAdvance(session, visited) ? ready.push(iid) : conclude(session, visited);
    });
  }
  return ready;
}

async function remember(
  session: Session,
  signals: Signals,
  { unattested }: Admission,
  watch: BranchWatch,
  hasReadMerges: boolean,
): Promise<void> {
  const { project, signer, stored, ledger, report } = session;
  const requests = Object.fromEntries(session.bookmarks);
  const next: Bookmarks = {
    v: 1,
    project: project.id,
    cursors: signals.cursors,
    ledger: { tip: ledger.tip, seq: ledger.records.at(-1)?.seq ?? -1 },
    requests,
    unattested,
    branch: watch.state,
    expecting: report.expecting || undefined,
  };
  const isSame = (part: 'requests' | 'unattested'): boolean =>
    canonicalize(next[part]) === canonicalize(stored.bookmarks?.[part] ?? {});
  const wasSignalled = report.visited.some(
    ({ iid }) => !requests[iid]?.again && requests[iid]?.mergeStatus === undefined,
  );
  const isIdle =
    isSame('requests') &&
    isSame('unattested') &&
    watch.state === stored.bookmarks?.branch &&
    next.expecting === stored.bookmarks?.expecting &&
    !watch.wasRead &&
    !hasReadMerges &&
    !wasSignalled &&
    report.actions.length === 0 &&
    signals.rows <= MAX_ROWS_REREAD;
  if (signer && !isIdle) await saveBookmarks(project, next, signer, stored.commit);
}
