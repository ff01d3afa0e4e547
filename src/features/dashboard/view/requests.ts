import { isContradiction } from '../../../core/ledger/fold.ts';
import type { LedgerRecord } from '../../../core/model/record.ts';
import { ENDINGS } from '../../../core/model/record-bodies.ts';
import type { DecisionWord } from '../../../core/model/verification.ts';
import type { OpenRequests } from '../model.ts';

export type MergeKind = 'hands_off' | 'approved' | 'by_person';

/** `gone` left without a recorded merge; `pushed` has a head that is not yet verified. */
export type RequestState = DecisionWord | MergeKind | 'reverted' | 'gone' | 'pushed';

/** One merge request, as the ledger tells it. */
export interface RequestView {
  mr: number;
  title: string;
  url: string;
  agent?: string;
  categories: string[];
  state: RequestState;
  /** When it came to this state. */
  since: string;
  /** The one that its merge rested on, or else the newest. */
  verification?: LedgerRecord<'verification'>;
  merge?: LedgerRecord<'merge'>;
  /** Those that no pardon or green retry withdrew. */
  contradictions: LedgerRecord<'verification'>[];
  /** Oldest first. */
  records: LedgerRecord[];
}

/** The most recently active first. */
export function requestsOf(
  records: readonly LedgerRecord[],
  withdrawn: ReadonlySet<number>,
  open: OpenRequests,
): RequestView[] {
  const byRequest = new Map<number, LedgerRecord[]>();
  for (const record of records) {
    const mr = 'mr' in record.body ? record.body.mr : undefined;
    if (mr === undefined) continue;
    const known = byRequest.get(mr);
    if (known) known.push(record);
    else byRequest.set(mr, [record]);
  }
  const newest = (request: RequestView): number => request.records.at(-1)?.seq ?? 0;
  return [...byRequest.values()]
    .flatMap((own) => requestOf(own, withdrawn, open) ?? [])
    .sort((one, other) => newest(other) - newest(one));
}

export function mergeKindOf({ body }: LedgerRecord<'merge'>): MergeKind {
  if (body.by !== 'executor') return 'by_person';
  return body.approvals.length > 0 ? 'approved' : 'hands_off';
}

function requestOf(
  records: LedgerRecord[],
  withdrawn: ReadonlySet<number>,
  open: OpenRequests,
): RequestView | undefined {
  const verifications = records.filter((record) => record.type === 'verification');
  const merge = records.find((record) => record.type === 'merge');
  const verification = verifications.find(({ seq }) => seq === merge?.body.verification) ?? verifications.at(-1);
  const last = merge ?? verification;
  if (!last) return undefined;

  const { mr, title, url, agent } = last.body;
  const revert = records.find(({ type, seq }) => type === 'revert' && !withdrawn.has(seq));
  const state = last.type === 'merge' ? mergeKindOf(last) : unmergedState(last, records, open);
  return {
    mr,
    title,
    url,
    agent,
    categories: last.body.categories.map((each) => (typeof each === 'string' ? each : each.name)),
    state: revert ? 'reverted' : state,
    since: revert?.time ?? merge?.body.mergedAt ?? last.time,
    verification,
    merge,
    contradictions: verifications.filter((record) => isContradiction(record) && !withdrawn.has(record.seq)),
    records,
  };
}

function unmergedState(
  { seq, body }: LedgerRecord<'verification'>,
  records: readonly LedgerRecord[],
  open: OpenRequests,
): RequestState {
  if (open.source === 'gitlab') {
    const head = open.heads.get(body.mr);
    if (head === undefined) return 'gone';
    return head === body.head ? body.decision : 'pushed';
  }
  if (open.source === 'sweep' && seq <= open.seq) return open.numbers.has(body.mr) ? body.decision : 'gone';
  const last = records.at(-1);
  return last?.type === 'merge_abandoned' && Object.values(ENDINGS).includes(last.body.reason) ? 'gone' : body.decision;
}
