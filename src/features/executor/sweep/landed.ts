import { gradeOf, openIntents, subjectOf, verificationEntry } from '../../../core/decide/entries.ts';
import { hashClaims } from '../../../core/decide/subject.ts';
import { readClaims } from '../../../core/formats/claims-section.ts';
import { messageOf } from '../../../core/model/errors.ts';
import { type BodyOf, type LedgerRecord, ofType } from '../../../core/model/record.ts';
import { ENDINGS } from '../../../core/model/record-bodies.ts';
import { clip, shortSha } from '../../../core/model/words.ts';
import { readTimeline } from '../../../io/gather/timeline.ts';
import { ifAllowed } from '../../../io/gitlab/client.ts';
import { type MergeRequest, showMergeRequest } from '../../../io/gitlab/merge-requests.ts';
import { findLandedCommit } from '../gather/landed-commit.ts';
import {
  AGAIN,
  isLasting,
  type JudgedRequest,
  judgeRequest,
  record,
  recordApprovals,
  type Session,
} from './session.ts';
import { recordClosing } from './spot-checks.ts';
import { conclude, type Visit } from './visit.ts';

const LOOK_BACK_MS = 30 * 86_400_000;

/** Merge requests that we have verified, that are no longer open, and whose end we have not yet seen. */
export function departed(session: Session, justMerged: readonly number[]): number[] {
  const [{ records }, { bookmarks }] = [session.ledger, session.stored];
  const open = new Set(session.open.map(({ iid }) => iid));
  const merged = new Set(ofType(records, 'merge').map(({ body }) => body.mr));
  const isRecent = ({ seq, time }: LedgerRecord): boolean =>
    bookmarks ? seq > bookmarks.ledger.seq : Date.now() - Date.parse(time) < LOOK_BACK_MS;
  const unfinished = ofType(records, 'verification').filter(
    (one) =>
      bookmarks?.requests[one.body.mr] || (isRecent(one) && (bookmarks || !merged.has(one.body.mr) || isFresh(one))),
  );
  // One that was closed has no bookmark, and may be reopened and merged before the next sweep.
  const ended = new Set([...merged, ...ofType(records, 'unverified_merge').map(({ body }) => body.mr)]);
  const reopened = ofType(records, 'verification').filter(
    ({ body: { mr } }) => justMerged.includes(mr) && !ended.has(mr),
  );
  const iids = [...unfinished, ...reopened, ...openIntents(records)].map(({ body }) => body.mr);
  return [...new Set(iids)].filter((iid) => !open.has(iid));
}

/** Without bookmarks, a merge of the last day may still lack its note. */
function isFresh({ time }: LedgerRecord): boolean {
  return Date.now() - Date.parse(time) < 86_400_000;
}

/** Finishes or abandons an intent, and credits a verified merge request that a person merged. */
export async function settle(session: Session, iid: number): Promise<void> {
  const { project, ledger } = session;
  const request = await ifAllowed(showMergeRequest(project, iid));
  if (request && request.state !== 'merged' && request.state !== 'closed') {
    session.bookmarks.set(iid, AGAIN);
    return;
  }
  const intent = openIntents(ledger.records).find(({ body }) => body.mr === iid);
  const isOwn =
    intent && request?.state === 'merged' && request.sha === intent.body.head && isOurs(session, request, intent);
  if (intent && !isOwn) {
    const reason = request?.state === 'merged' ? ENDINGS.merged : ENDINGS.closed;
    await record(session, { type: 'merge_abandoned', body: { mr: iid, intent: intent.seq, reason } });
  }
  if (request?.state === 'closed') await recordClosing(session, request);
  if (request?.state !== 'merged') return;
  const known = isOwn
    ? await recordOwnMerge(session, request, intent)
    : ofType(ledger.records, 'merge').find(({ body }) => body.mr === iid);
  const wasVerified = ofType(ledger.records, 'verification').some(
    ({ body }) => body.mr === iid && body.head === request.sha,
  );
  if (!known && !wasVerified) return recordUnverifiedMerge(session, request);

  const judged = await judgeAsMerged(session, request);
  if (!judged) return known ? undefined : recordUnverifiedMerge(session, request);
  const merge = known ?? (await creditPerson(session, { ...judged, request }));
  if (!merge) return recordUnverifiedMerge(session, request);
  const recorded = ofType(ledger.records, 'verification').find(({ seq }) => seq === merge.body.verification);
  if (!recorded) return;
  // The note tells what the merge rested on, which is what was recorded then.
  const { decision, reasons, claims, guards, level } = recorded.body;
  const verification = { ...judged.judgement.verification, decision, reasons, claims, guards, level };
  await conclude(
    session,
    { ...judged, request, recorded, judgement: { ...judged.judgement, verification } },
    { merged: true, outcome: mergedOutcome(merge) },
  );
}

/** As it stood at its merge. Undefined, with a warning, where that can no longer be told. */
export function judgeAsMerged(session: Session, request: MergeRequest): Promise<JudgedRequest | undefined> {
  return judgeRequest(session, { ...request, state: 'opened' }, mergeTime(request)).catch((error: unknown) => {
    if (!isLasting(error, session, request)) throw error;
    session.report.warnings.push(`!${request.iid} was merged and can no longer be verified. ${messageOf(error)}`);
    return undefined;
  });
}

function mergeTime({ merged_at: time }: MergeRequest): number {
  return Date.parse(time ?? '') || Date.now();
}

/** Or the ledger could not tell the plainest way past the gate from a request that was closed. */
export async function recordUnverifiedMerge(
  session: Session,
  request: MergeRequest,
  about?: Pick<BodyOf<'unverified_merge'>, 'agent' | 'unseen'>,
): Promise<void> {
  const { iid: mr, sha: head, merge_user: mergedBy } = request;
  const mergedAt = new Date(mergeTime(request)).toISOString();
  const body = { mr, head, mergedBy: mergedBy ?? undefined, mergedAt, ...about };
  await record(session, { type: 'unverified_merge', body });
}

function isOurs({ self }: Session, { merge_user: by }: MergeRequest, { body }: LedgerRecord<'merge_intent'>): boolean {
  return by?.id === (body.train ?? self).id;
}

export async function recordOwnMerge(
  session: Session,
  request: MergeRequest,
  intent: LedgerRecord<'merge_intent'>,
): Promise<LedgerRecord<'merge'>> {
  const landed = await whatLanded(session, request);
  const asVerified =
    request.sha === intent.body.head &&
    request.target_branch === intent.body.target &&
    hashClaims(readClaims(request.description).claims) === intent.body.claimsHash;
  if (!asVerified)
    session.report.failures.push({
      mr: request.iid,
      message: `Its commit, target or claims changed in the moment of the merge, and it landed on ${request.target_branch}. Review it.`,
    });
  const clean = intent.body.clean && asVerified && landed.onDefault;
  const by = request.merge_user && !isOurs(session, request, intent) ? 'person' : 'executor';
  const { train: _, ...intended } = intent.body;
  return record(session, { type: 'merge', body: { ...intended, ...landed.facts, clean, by, intent: intent.seq } });
}

async function creditPerson(
  session: Session,
  { request, judgement }: Visit,
): Promise<LedgerRecord<'merge'> | undefined> {
  const { project, policy, ledger } = session;
  // A description can be edited after the merge, and then it no longer tells what was claimed.
  const { edit } = await readTimeline(project, request, request.sha);
  const subject = subjectOf(judgement);
  const earlier = ofType(ledger.records, 'verification').findLast(
    ({ body }) => body.mr === subject.mr && body.head === subject.head,
  );
  if (edit && Date.parse(edit.created_at) > mergeTime(request) && earlier?.body.claimsHash !== subject.claimsHash)
    return undefined;

  const verification = (await record(session, verificationEntry(judgement, policy, ledger.records))).seq;
  const approvals = await recordApprovals(session, judgement);
  const [landed, grade] = [await whatLanded(session, request), gradeOf(judgement, policy)];
  const body = {
    ...subject,
    ...grade,
    ...landed.facts,
    clean: grade.clean && landed.onDefault,
    by: 'person',
    verification,
    approvals,
  } as const;
  return record(session, { type: 'merge', body });
}

type LandedFacts = Pick<
  BodyOf<'merge'>,
  'title' | 'url' | 'target' | 'commit' | 'onto' | 'mergedBy' | 'openedAt' | 'mergedAt'
>;

async function whatLanded(
  { project, report }: Session,
  request: MergeRequest,
): Promise<{ facts: LandedFacts; onDefault: boolean }> {
  const { iid, target_branch: target } = request;
  const landed = await findLandedCommit(project.repo, request);
  if (!landed) report.warnings.push(`!${iid} was merged, but ${target} does not hold its commit, so it earns nothing.`);
  const facts = {
    title: clip(request.title, 255),
    url: request.web_url,
    target,
    ...(landed ?? { commit: request.merge_commit_sha ?? request.squash_commit_sha ?? request.sha }),
    mergedBy: request.merge_user ?? undefined,
    openedAt: new Date(request.created_at).toISOString(),
    mergedAt: new Date(mergeTime(request)).toISOString(),
  };
  return { facts, onDefault: landed !== undefined && target === project.defaultBranch };
}

export function mergedOutcome({ body }: LedgerRecord<'merge'>): { title: string; next: string } {
  const how =
    body.by === 'person'
      ? 'merged by a person'
      : body.approvals.length > 0
        ? 'merged after approval'
        : 'merged hands-off';
  return { title: how, next: `Nothing. It landed on ${body.target} as ${shortSha(body.commit)}.` };
}
