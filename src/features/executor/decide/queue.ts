import type { Judgement } from '../../../core/decide/verify.ts';
import { type LedgerRecord, ofType } from '../../../core/model/record.ts';
import type { RequestFacts } from '../../../core/model/request.ts';
import { isCandidate } from './waits.ts';

/** Each rebase costs a pipeline. After these, the rule of shared files and names decides. */
const MAX_LOST_REBASES = 2;
/** Where GitLab merges only what is up to date there is no rule to fall back on, so it tries for longer. */
const MAX_FORCED_REBASES = 5;

export function rebasesOf(records: readonly LedgerRecord[], mr: number): LedgerRecord<'rebase'>[] {
  return ofType(records, 'rebase').filter(({ body }) => body.mr === mr);
}

export interface QueueFacts {
  mergeStatus: string;
  judgement: Pick<Judgement, 'verification' | 'patchId'>;
  /** It would merge code with no person, and its pipeline ran without code that the target has since gained. */
  isUntested: boolean;
  records: readonly LedgerRecord[];
}

/** What the queue does with a request that is ready, or lacks only an update. `pass` leaves it to its decision. */
export function queueStep({ mergeStatus, judgement, isUntested, records }: QueueFacts): 'rebase' | 'pass' | 'give_up' {
  const { verification, patchId } = judgement;
  const earlier = rebasesOf(records, verification.mergeRequest?.iid ?? 0).filter(
    ({ body }) => body.patchId === patchId && body.head !== verification.head,
  );
  const lost = new Set(earlier.map(({ body }) => body.head)).size;
  if (mergeStatus === 'need_rebase') return lost < MAX_FORCED_REBASES ? 'rebase' : 'give_up';
  const isBehind = isUntested || verification.reasons.some(({ code }) => code === 'behind_target');
  return mergeStatus === 'mergeable' && isBehind && lost < MAX_LOST_REBASES ? 'rebase' : 'pass';
}

/** The queue has rebased it and only pipelines stand in its way. Any merge meanwhile would waste them. */
export function hasTurn(
  { verification }: Pick<Judgement, 'verification'>,
  request: RequestFacts | undefined,
  isJustRebased: boolean,
): boolean {
  if (verification.reasons.some(({ code }) => code === 'preparing')) return isJustRebased;
  return request?.byQueue === true && isCandidate(verification, isJustRebased);
}
