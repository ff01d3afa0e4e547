import { approvalEntries } from '../../../core/decide/entries.ts';
import { lotOf } from '../../../core/decide/spot-check.ts';
import { type Judgement, verifySnapshot } from '../../../core/decide/verify.ts';
import { standingOf } from '../../../core/ledger/levels.ts';
import { hasCode, messageOf } from '../../../core/model/errors.ts';
import type { Entry, LedgerRecord, RecordType } from '../../../core/model/record.ts';
import type { Standing } from '../../../core/model/standing.ts';
import { type Branch, readBranch } from '../../../io/gather/branch.ts';
import { type Gathered, gatherMergeRequest } from '../../../io/gather/merge-request.ts';
import { readTimeline } from '../../../io/gather/timeline.ts';
import { type MergeRequest, showMergeRequest } from '../../../io/gitlab/merge-requests.ts';
import { recompute } from '../../../verifiers/recompute.ts';
import type { Bookmark } from '../bookmarks/model.ts';
import { bookmarkKeys, type KeyOf } from '../decide/visits.ts';
import { findRebaser } from '../gather/rebaser.ts';
import type { Action, SweepReport } from '../model.ts';
import type { Actor, Executor } from '../open.ts';

/** One sweep under way. */
export interface Session extends Executor {
  report: SweepReport;
  /** As listed when it began. */
  open: readonly MergeRequest[];
  bookmarks: Map<number, Bookmark>;
  folded?: { of: unknown[]; standing: Standing; keyOf: KeyOf };
  /** Read when first needed, and again before each merge. */
  branch?: Branch;
  rebaser?: Actor | { fault: string };
}

export interface JudgedRequest extends Gathered {
  request: MergeRequest;
  judgement: Judgement;
}

/** The ledger folded, once for each state of it and of the policy. */
export function folded(session: Session): { standing: Standing; keyOf: KeyOf } {
  const { project, policy, ledger, signer } = session;
  const of = [policy, ledger.records.length];
  if (!session.folded?.of.every((part, index) => part === of[index])) {
    const standing = {
      ...standingOf(ledger.records),
      lotOf: signer && ((mr: number) => lotOf(signer, project.id, mr)),
    };
    session.folded = { of, standing, keyOf: bookmarkKeys(policy, standing, ledger.records) };
  }
  return session.folded;
}

export async function branchOf(session: Session): Promise<Branch> {
  session.branch ??= await readBranch(session.project, session.tip, session.ledger.records);
  return session.branch;
}

export async function rebaserOf(session: Session): Promise<Session['rebaser']> {
  if (session.rebaser || !session.asRebaser) return session.rebaser;
  session.rebaser = await findRebaser(session.project, session.asRebaser);
  if ('fault' in session.rebaser) session.report.warnings.push(`${session.rebaser.fault}. Run \`permit doctor\`.`);
  return session.rebaser;
}

/** `until` judges the request as it stood at an earlier moment. */
export async function judgeRequest(session: Session, request: MergeRequest, until?: number): Promise<JudgedRequest> {
  const judged = await judgeAt(session, request, until);
  const editedAt = judged.snapshot.request?.editedAt;
  if (!judged.judgement.demotes || !editedAt) return judged;
  // The description is read before its history. An edit in between would date the old claims as newly written.
  const { description } = await showMergeRequest(session.project, request.iid);
  if (description === request.description) return judged;
  const { edit } = await readTimeline(session.project, request, request.sha);
  return edit?.created_at === editedAt ? judgeAt(session, request, Date.parse(editedAt) - 1) : judged;
}

async function judgeAt(session: Session, request: MergeRequest, until?: number): Promise<JudgedRequest> {
  const { project, policy, events, ledger, open } = session;
  const now = Date.now();
  const gathered = await gatherMergeRequest(
    { project, policy, events, open, records: ledger.records, now, recompute, branch: () => branchOf(session) },
    request,
    until,
  );
  return { ...gathered, request, judgement: verifySnapshot(gathered.snapshot, policy, folded(session).standing, now) };
}

/** It makes the next sweep look again, whatever the listing shows. */
export const AGAIN: Bookmark = { key: '', categories: [], again: true };

/** Trying again cannot help until the merge request changes. The default branch is never the one that is gone. */
export function isLasting(error: unknown, { project }: Session, request: MergeRequest): boolean {
  const mayLackTarget = request.target_branch !== project.defaultBranch;
  return hasCode(error, 'USAGE', 'TOO_LARGE') || (mayLackTarget && hasCode(error, 'NOT_FOUND'));
}

export async function record<T extends RecordType>(
  { ledger, report }: Session,
  entry: Entry<T>,
): Promise<LedgerRecord<T>> {
  const newest = ledger.records.at(-1)?.seq ?? -1;
  const written = await ledger.append(entry);
  const { type, body } = entry as Entry;
  if (written.seq > newest) report.actions.push({ action: 'record', type, mr: 'mr' in body ? body.mr : undefined });
  return written;
}

/** Returns the seq of each approval that a judgement counts. */
export async function recordApprovals(session: Session, judgement: Judgement): Promise<number[]> {
  const seqs: number[] = [];
  for (const entry of approvalEntries(judgement)) seqs.push((await record(session, entry)).seq);
  return seqs;
}

export async function act({ report }: Session, action: Action, write: () => Promise<unknown>): Promise<void> {
  if (!report.dryRun) await write();
  report.actions.push(action);
}

/** One bad merge request does not stop the others. A bad token or ledger stops everything. */
export async function isolated<T>(
  session: Session,
  mr: number | undefined,
  work: () => Promise<T>,
): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    if (hasCode(error, 'UNAUTHORIZED', 'LEDGER_BROKEN', 'KEY_INVALID')) throw error;
    session.report.failures.push({ mr, message: messageOf(error) });
    if (mr !== undefined) session.bookmarks.set(mr, AGAIN);
    return undefined;
  }
}
