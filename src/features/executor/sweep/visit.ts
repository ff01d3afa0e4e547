import { verificationEntry } from '../../../core/decide/entries.ts';
import { agentOfAccount } from '../../../core/decide/identity.ts';
import { verifySnapshot } from '../../../core/decide/verify.ts';
import { readClaims } from '../../../core/formats/claims-section.ts';
import { inForce } from '../../../core/ledger/fold.ts';
import { messageOf } from '../../../core/model/errors.ts';
import { type LedgerRecord, ofType } from '../../../core/model/record.ts';
import type { Standing } from '../../../core/model/standing.ts';
import type { Verification } from '../../../core/model/verification.ts';
import { renderHowToApprove, renderNote, renderUnverifiable } from '../../../core/render/note.ts';
import { authorOf, findEvent, isPushTo } from '../../../io/gitlab/events.ts';
import { listNotes, type MergeRequest, type Note } from '../../../io/gitlab/merge-requests.ts';
import { findOwnNote, isNoteCurrent, type NoteUpdate, upsertNote } from '../../../io/notes.ts';
import { markReady } from '../apply/merge.ts';
import { bookmarkOf } from './bookmark.ts';
import type { Conclusion } from './conclusions.ts';
import { abandonIntents, reviewIntent } from './intents.ts';
import { act, folded, isLasting, type JudgedRequest, judgeRequest, record, type Session } from './session.ts';
import { recordChangeRequest } from './spot-checks.ts';

export interface Visit extends JudgedRequest {
  /** Unset for a merge request that is not ours. */
  recorded?: LedgerRecord<'verification'>;
  /** The executor has put it on the merge train, and it may stay. */
  isRiding?: boolean;
}

/** Most merge requests are people's own. The shared list of pushes shows that, which spares reading each of them. */
export async function isPlainlyNotOurs({ policy, events, ledger }: Session, request: MergeRequest): Promise<boolean> {
  if (readClaims(request.description).claims.length > 0) return false;
  if (ledger.records.some(({ type, body }) => type === 'verification' && body.mr === request.iid)) return false;
  const agents = Object.values(policy.agents).filter(({ shared }) => !shared);
  if (agents.length === 0) return true;
  if (agents.some(({ duoFlows }) => duoFlows.length > 0)) return false;
  const push = await findEvent(
    events.read('pushed'),
    (event) => isPushTo(event, request.source_branch) && event.push_data?.commit_to === request.sha,
  );
  const agent = push && agentOfAccount(policy, authorOf(push));
  return push !== undefined && (agent === undefined || policy.agents[agent]?.shared === true);
}

/** Verifies a merge request and records the result. */
export async function visit(session: Session, request: MergeRequest): Promise<Visit> {
  const { policy, ledger } = session;
  const judged = await judgeRequest(session, request);
  const judgedBy = folded(session).standing;
  const { reasons } = judged.judgement.verification;
  const foreign = reasons.some(({ code }) => code === 'not_ours' || code === 'closed');
  const recorded = foreign
    ? undefined
    : await record(session, verificationEntry(judged.judgement, policy, ledger.records));

  await recordChangeRequest(session, judged);

  // The record may have moved the agent's level, and writing it may have fetched another run's records.
  const { standing } = folded(session);
  const judgement = standsAlike(judged.judgement.verification, judgedBy, standing)
    ? judged.judgement
    : verifySnapshot(judged.snapshot, policy, standing, Date.now());
  return { ...judged, recorded, judgement, isRiding: await reviewIntent(session, { ...judged, judgement }) };
}

function standsAlike({ agent, categories }: Verification, one: Standing, other: Standing): boolean {
  const hasSameLevels = !agent || categories.every((name) => one.levelOf(agent, name) === other.levelOf(agent, name));
  return hasSameLevels && one.frozen === other.frozen && one.incident === other.incident;
}

/** Says once why a merge request cannot be verified, and leaves it until it changes. Any other error is thrown on. */
export async function giveUp(session: Session, request: MergeRequest, error: unknown): Promise<undefined> {
  if (!isLasting(error, session, request)) throw error;
  const { project, report, bookmarks } = session;
  const { iid } = request;
  await abandonIntents(session, iid);
  report.warnings.push(`!${iid} cannot be verified. ${messageOf(error)}`);
  const update = statusNote(session, renderUnverifiable(messageOf(error)), await listNotes(project, iid));
  if ((readClaims(request.description).claims.length > 0 || findOwnNote(update)) && !isNoteCurrent(update))
    await act(session, { action: 'note', mr: iid }, () => upsertNote(project, iid, update));
  bookmarks.set(iid, { key: folded(session).keyOf(request, { categories: [] }), categories: [] });
  return undefined;
}

function statusNote({ self }: Session, body: string, notes: readonly Note[]): NoteUpdate {
  return { kind: 'status', body, notes, isOurs: (note) => note.author.id === self.id };
}

/** Brings the note up to date, and notes where this merge request stands. */
export async function conclude(
  session: Session,
  visited: Visit,
  { merged = false, held, bookmark, outcome }: Conclusion = {},
): Promise<void> {
  const { project, policy, report } = session;
  const { request, judgement, notes, recorded } = visited;
  const { decision, reasons, agent, categories } = judgement.verification;
  const { iid, title, web_url: url } = request;

  const rejection = ofType(session.ledger.records, 'rejection').find(({ body }) => body.mr === iid);
  const footer = [
    decision === 'needs_approval' && !outcome && renderHowToApprove(policy),
    recorded?.body.demotes && demotionNotice(recorded),
    recorded?.body.endsStreak && streakNotice(recorded),
    rejection && inForce(session.ledger.records).includes(rejection) && rejectionNotice(rejection),
    recorded?.body.withdraws && withdrawalNotice(recorded.body.withdraws),
  ];
  const body = renderNote(judgement.verification, {
    outcome,
    mention: true,
    footer: footer.filter(Boolean).join('\n\n'),
  });
  const update = statusNote(session, body, notes);
  if ((recorded || findOwnNote(update)) && !isNoteCurrent(update))
    await act(session, { action: 'note', mr: iid }, () => upsertNote(project, iid, update));
  // Our own first note is no news to the next sweep.
  const comments = (request.user_notes_count ?? 0) + (recorded && !findOwnNote(update) ? 1 : 0);
  const key = folded(session).keyOf({ ...request, user_notes_count: comments }, { agent, categories });
  const marksReady = policy.mode === 'enforce' && isScopeApproved(visited, notes);
  if (marksReady) await act(session, { action: 'mark_ready', mr: iid }, () => markReady(project, request));

  if (merged) session.bookmarks.delete(iid);
  else session.bookmarks.set(iid, bookmarkOf(session, visited, key, bookmark));
  report.visited.push({ iid, title, url, decision, reasons, merged, held });
  report.expecting ||= bookmark?.again === true;
  // Its own edit wakes no run, so this one has to ask for the second step.
  report.expecting ||= marksReady && !report.dryRun;
}

function demotionNotice({ seq }: LedgerRecord<'verification'>): string {
  return `The agent is demoted to \`assisted\` for this. If that is wrong, a Maintainer can withdraw it with \`permit pardon --record ${seq}\`.`;
}

function streakNotice({ seq }: LedgerRecord<'verification'>): string {
  return `The agent keeps its level, but its streak of clean merges ends. If the statement was misread, a Maintainer can withdraw this with \`permit pardon --record ${seq}\`.`;
}

function rejectionNotice({ seq }: LedgerRecord<'rejection'>): string {
  return `This was a spot check, and it was rejected, so the agent is \`assisted\` again for such changes. If that is wrong, a Maintainer can withdraw it with \`permit pardon --record ${seq}\`.`;
}

function withdrawalNotice(seqs: readonly number[]): string {
  const which = `${seqs.length > 1 ? 'records' : 'record'} ${seqs.join(', ')}`;
  return `The earlier contradiction is withdrawn (ledger ${which}): a later run showed that it was no false word. The agent has back any level that it cost.`;
}

/** One that was made a draft again after the approval stays a draft. */
function isScopeApproved({ request, judgement }: Visit, notes: readonly Note[]): boolean {
  const approved = judgement.approvals.counted.find(({ step }) => step === 'ready')?.approval.at;
  const drafted = notes.find(
    ({ system, body }) => system && body.startsWith('marked this merge request as **draft**'),
  )?.created_at;
  return request.draft && approved !== undefined && Date.parse(approved) > Date.parse(drafted ?? request.created_at);
}
