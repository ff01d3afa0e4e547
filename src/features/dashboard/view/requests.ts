import { isContradiction } from '../../../core/ledger/fold.ts';
import { isHandsOff } from '../../../core/ledger/merges.ts';
import { type LedgerRecord, ofType, type RecordType } from '../../../core/model/record.ts';
import { ENDINGS } from '../../../core/model/record-bodies.ts';
import type { OpenRequests } from '../model.ts';
import type { Mark, MergeKind, RequestRow, RequestState } from './rows.ts';

type Verified = LedgerRecord<'verification'>;

/** One merge request, as the ledger tells it. */
export interface RequestView extends RequestRow {
  /** The one that its merge rested on, or else the newest. */
  verification?: Verified;
  merge?: LedgerRecord<'merge'>;
  unverifiedMerge?: LedgerRecord<'unverified_merge'>;
  /** Those that no pardon or green retry withdrew. */
  contradictions: Verified[];
  /** Why it is not merged, or was not ready when a person merged it. */
  reasons: string[];
  /** Oldest first. */
  records: LedgerRecord[];
}

export interface RequestSources {
  withdrawn: ReadonlySet<number>;
  open: OpenRequests;
  /** Nothing merges by itself, so what is ready waits for a person too. */
  isObserving: boolean;
  reasonsOf(verification: Verified): string[];
}

const OPEN: readonly RequestState[] = ['needs_approval', 'ready', 'blocked', 'wait', 'pushed'];

/** The most recently active first. */
export function requestsOf(records: readonly LedgerRecord[], sources: RequestSources): RequestView[] {
  const byRequest = new Map<number, LedgerRecord[]>();
  const requestBySeq = new Map<number, number>();
  const file = (mr: number, record: LedgerRecord): void => {
    const known = byRequest.get(mr);
    if (!known) byRequest.set(mr, [record]);
    else if (known.at(-1) !== record) known.push(record);
  };
  for (const record of records) {
    if (record.type === 'pardon')
      for (const mr of record.body.withdraws.flatMap((seq) => requestBySeq.get(seq) ?? [])) file(mr, record);
    if (!('mr' in record.body) || record.body.mr === undefined) continue;
    requestBySeq.set(record.seq, record.body.mr);
    file(record.body.mr, record);
  }
  const newest = (request: RequestView): number => request.records.at(-1)?.seq ?? 0;
  return [...byRequest.values()]
    .flatMap((own) => requestOf(own, sources) ?? [])
    .sort((one, other) => newest(other) - newest(one));
}

function requestOf(records: LedgerRecord[], sources: RequestSources): RequestView | undefined {
  const { withdrawn, open, isObserving, reasonsOf } = sources;
  const verifications = records.filter((record) => record.type === 'verification');
  const merge = records.find((record) => record.type === 'merge');
  const verification = verifications.find(({ seq }) => seq === merge?.body.verification) ?? verifications.at(-1);
  const last = merge ?? verification;
  const unverifiedMerge = merge ? undefined : records.find((record) => record.type === 'unverified_merge');
  if (!last) return unverifiedMerge && neverVerified(unverifiedMerge);

  const { mr, title, url } = last.body;
  const state = last.type === 'merge' ? mergeKindOf(last, verification) : stateWithoutMerge(last, records, open);
  const needsPerson = (word: RequestState): boolean => word === 'needs_approval' || (word === 'ready' && isObserving);
  // A new push or a new look does not put it at the back of the line.
  const unblocked = verifications.slice(verifications.findLastIndex(({ body }) => body.decision === 'blocked') + 1);
  const firstAsked = needsPerson(state) ? unblocked.find(({ body }) => needsPerson(body.decision)) : undefined;
  const contradictions = verifications.filter((record) => isContradiction(record) && !withdrawn.has(record.seq));
  // A failure stays with the agent that was demoted for it, whoever took the request over.
  const [failure] = [
    ...contradictions.filter(({ body }) => body.demotes),
    ...ofType(records, 'rejection').filter(({ seq }) => !withdrawn.has(seq)),
  ];
  const { agent } = (failure ?? last).body;
  const isOpen = OPEN.includes(state);
  const recorded = verification?.body.reasons.map(({ message }) => message) ?? [];
  const reasons = verification && isOpen ? reasonsOf(verification) : recorded;
  const request: RequestView = {
    mr,
    title,
    url,
    agent,
    // A false claim stays in the categories that it was made about, whatever the request touched later.
    categories: [...new Set([last, ...contradictions].flatMap(categoriesOf))],
    state,
    marks: isOpen ? [needsPerson(state) ? 'waiting' : 'under_way'] : [],
    since: (merge ?? unverifiedMerge)?.body.mergedAt ?? (firstAsked ?? last).time,
    tookMs: merge && Math.max(0, Date.parse(merge.body.mergedAt) - Date.parse(merge.body.openedAt)),
    verification,
    merge,
    unverifiedMerge,
    contradictions,
    reasons: state === 'ready' && isObserving ? ['ready for a person to merge'] : reasons,
    records,
  };
  request.marks.push(...marksOf(request, withdrawn));
  return request;
}

function neverVerified(record: LedgerRecord<'unverified_merge'>): RequestView | undefined {
  const { mr, agent, unseen, mergedAt: since } = record.body;
  const story = { unverifiedMerge: record, contradictions: [], reasons: ['it was never verified'], records: [record] };
  return unseen && { mr, agent, ...unseen, state: 'past_gate', marks: ['merged'], since, ...story };
}

function categoriesOf({ body }: Verified | LedgerRecord<'merge'>): string[] {
  return body.categories.map((each) => (typeof each === 'string' ? each : each.name));
}

function mergeKindOf(merge: LedgerRecord<'merge'>, verification: Verified | undefined): MergeKind {
  if (isHandsOff(merge)) return 'hands_off';
  const decision = verification?.body.decision;
  if (merge.body.by === 'person' && decision !== 'ready' && decision !== 'skip') return 'past_gate';
  return merge.body.approvals.length > 0 ? 'approved' : 'by_person';
}

function marksOf(request: RequestView, withdrawn: ReadonlySet<number>): Mark[] {
  const { merge, unverifiedMerge, verification, contradictions, records } = request;
  const isMerged = (merge ?? unverifiedMerge) !== undefined;
  const has = (wanted: RecordType): boolean => records.some(({ type, seq }) => type === wanted && !withdrawn.has(seq));
  const isFalse = contradictions.some(({ body }) => body.demotes);
  const isDrawn = records.some(({ type, body }) => type === 'verification' && body.spotCheck);
  const failed = isFalse || has('revert') || has('breakage') || has('rejection');
  const marks: Partial<Record<Mark, boolean>> = {
    merged: isMerged,
    overrode_block: isMerged && verification?.body.decision === 'blocked',
    reverted: has('revert'),
    broke_pipeline: has('red_pipeline'),
    false_claim: isFalse,
    spot_check: isDrawn,
    spot_check_answered: isDrawn && (merge !== undefined || has('rejection')),
    spot_check_rejected: has('rejection'),
    pardoned: has('pardon'),
    failed,
    counted: failed || (merge?.body.clean === true && contradictions.length === 0),
  };
  return (Object.keys(marks) as Mark[]).filter((mark) => marks[mark]);
}

function stateWithoutMerge(
  { seq, body }: Verified,
  records: readonly LedgerRecord[],
  open: OpenRequests,
): RequestState {
  if (records.some(({ type }) => type === 'unverified_merge'))
    return body.decision === 'skip' ? 'by_person' : 'past_gate';
  if (open.source === 'gitlab') {
    const head = open.heads.get(body.mr);
    if (head === undefined) return 'gone';
    return head === body.head ? body.decision : 'pushed';
  }
  if (open.source === 'sweep' && seq <= open.seq) return open.numbers.has(body.mr) ? body.decision : 'gone';
  const last = records.findLast(({ type }) => type !== 'pardon');
  return last?.type === 'merge_abandoned' && Object.values(ENDINGS).includes(last.body.reason) ? 'gone' : body.decision;
}
