import { reachOf } from '../../../core/decide/earned.ts';
import { digestOf } from '../../../core/model/digest.ts';
import type { LedgerRecord } from '../../../core/model/record.ts';
import type { Standing } from '../../../core/model/standing.ts';
import type { Verification } from '../../../core/model/verification.ts';
import type { Policy } from '../../../core/policy/schema.ts';
import type { Bookmark } from '../bookmarks/model.ts';

/** What a listing shows of a merge request. */
export interface Listed {
  iid: number;
  sha: string;
  target_branch: string;
  description: string;
  draft: boolean;
  title: string;
  labels: string[];
  reviewers: { id: number }[];
  user_notes_count?: number | null;
}

/** What a listing shows of the ways in which a person can object. */
export function objectionSigns({ title, labels, reviewers, user_notes_count }: Listed): string {
  return JSON.stringify([title, labels, reviewers.map(({ id }) => id).sort(), user_notes_count]);
}

export type KeyOf = (request: Listed, who: Pick<Bookmark, 'agent' | 'categories'>) => string;

/** A key changes with anything in the listing, the policy or the ledger that could change that request's decision. */
export function bookmarkKeys(policy: Policy, standing: Standing, records: readonly LedgerRecord[]): KeyOf {
  const shared = digestOf([policy, standing.frozen, standing.incident]);
  const admitted = new Map<number | undefined, number>();
  for (const { type, body, seq } of records)
    if (type === 'inbox_lost' || (type === 'approval' && body.via === 'gate')) admitted.set(body.mr, seq);
  return (request, { agent, categories }) => {
    const { iid, sha, target_branch, description, draft } = request;
    // With no categories it is not ours, and people's talk on it is no reason to look again.
    const signs = categories.length > 0 && objectionSigns(request);
    const levels = agent && categories.map((name) => [standing.levelOf(agent, name), reachOf(standing, agent, name)]);
    return digestOf([shared, sha, target_branch, description, draft, signs, levels, admitted.get(iid)]).slice(0, 20);
  };
}

export function isBookmarkCurrent(
  bookmark: Bookmark | undefined,
  request: Listed,
  keyOf: KeyOf,
  now: number,
): bookmark is Bookmark {
  return (
    bookmark !== undefined &&
    !bookmark.again &&
    now < (bookmark.expiresAt ?? Infinity) &&
    bookmark.key === keyOf(request, bookmark)
  );
}

/** It would merge hands-off, had the target not moved on or had the target's own pipeline passed. */
export function lacksOnlyUpdate({ reasons }: Verification): boolean {
  return reasons.every(({ code }) => code === 'behind_target' || code === 'branch_pending');
}

const SETTLING = ['unchecked', 'checking', 'preparing', 'approvals_syncing', 'ci_still_running'];

/** The list of statuses keeps growing, so all but `mergeable` mean no. A merge train rebases for itself. */
export function readMergeStatus(status: string, byTrain = false): 'go' | 'soon' | 'no' {
  if (byTrain && status === 'need_rebase') return 'go';
  return status === 'mergeable' ? 'go' : SETTLING.includes(status) ? 'soon' : 'no';
}
