import { isPresent } from '../../../core/model/evidence.ts';
import { type LedgerRecord, ofType } from '../../../core/model/record.ts';
import type { Account } from '../../../core/model/record-bodies.ts';
import type { Snapshot } from '../../../core/model/snapshot.ts';
import { clip } from '../../../core/model/words.ts';

interface AutoMerge {
  state: string;
  merge_when_pipeline_succeeds?: boolean | null;
  merge_user?: Account | null;
}

export function isOnTrain(request: AutoMerge, addedBy: Account | undefined): boolean {
  const isSet = request.state === 'opened' && request.merge_when_pipeline_succeeds === true;
  return isSet && addedBy !== undefined && request.merge_user?.id === addedBy.id;
}

interface TrainNote {
  body: string;
  system: boolean;
  author: Account;
  created_at: string;
}

const JOINED = /^(started a merge train|added this merge request to the merge train)/;
const REMOVED = /^removed this merge request from the merge train(?: because (.*))?/;
/** The decision sees to these itself. */
const PASSING_CAUSE = /^the merge request is (marked as (a )?draft|closed)|^merge request was closed/i;

/**
 * Why a commit that has been on the train must not be added again: a failed train pipeline would run for ever, and
 * whoever took it off would be overruled. Notes are newest first.
 */
export function whyOffTrain(
  { request, onHead }: Pick<Snapshot, 'request' | 'onHead'>,
  notes: readonly TrainNote[],
  self: Account,
  records: readonly LedgerRecord[],
): { why: string; next: string } | undefined {
  const newest = (pattern: RegExp, since: number): TrainNote | undefined =>
    notes.find(({ system, body, created_at }) => system && pattern.test(body) && Date.parse(created_at) >= since);
  const changedAt = Math.max(Date.parse(request?.pushedAt ?? ''), Date.parse(request?.retargetedAt ?? '') || 0);
  const joinedAt = Date.parse(newest(JOINED, changedAt)?.created_at ?? '');
  if (!joinedAt) return undefined;

  const removal = newest(REMOVED, joinedAt);
  const cause = removal && REMOVED.exec(removal.body)?.[1]?.replace(/\.? ?(\[Learn more\].*)?$/, '');
  if (removal && !cause) {
    const { id, username } = removal.author;
    // `permit freeze` and `permit revoke` clear the train in their caller's name, and the ledger says when that ends.
    const orders = [...ofType(records, 'freeze'), ...ofType(records, 'revoke')];
    const wasOrdered = orders.some(({ body, time }) => body.by.id === id && Date.parse(time) >= joinedAt);
    if (id === self.id || wasOrdered) return undefined;
    return { why: `${username} took it off the merge train`, next: 'Add it to the train by hand, or push a change.' };
  }
  const rerunAt = onHead.pipeline && isPresent(onHead.pipeline) ? onHead.pipeline.value.finishedAt : undefined;
  const leftAt = removal ? Date.parse(removal.created_at) : joinedAt;
  if (PASSING_CAUSE.test(cause ?? '') || Date.parse(rerunAt ?? '') > leftAt) return undefined;
  return {
    why: `GitLab dropped it from the merge train${cause ? ` because ${clip(cause, 200)}` : ''}`,
    next: 'Push a fix, or run a new pipeline for it. It then joins the train again.',
  };
}
