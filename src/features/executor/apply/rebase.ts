import { setTimeout as sleep } from 'node:timers/promises';
import type { MergeRequest } from '../../../io/gitlab/merge-requests.ts';
import { showRebase, startRebase } from '../../../io/gitlab/merging.ts';
import type { ProjectRef } from '../../../io/gitlab/projects.ts';
import type { Actor } from '../open.ts';
import { errorOf, isPlainNo, ownWords, PAUSES_MS } from './merge.ts';

export type RebaseAttempt = { state: 'done' | 'pending' } | { state: 'refused'; why: string };

/**
 * Has GitLab rebase a request as `rebaser`. It is safe to repeat: a rebase of a branch that is up to date changes nothing.
 * `merge_error` outlasts the head that it was about, so it is believed beforehand only when `wasAsked` for this one.
 */
export async function rebaseRequest(
  project: ProjectRef,
  rebaser: Actor,
  { iid, sha }: MergeRequest,
  wasAsked: boolean,
): Promise<RebaseAttempt> {
  const look = async (): Promise<RebaseAttempt | undefined> => {
    const { sha: head, rebase_in_progress, merge_error } = await showRebase(project, iid);
    if (head !== sha) return { state: 'done' };
    if (rebase_in_progress) return { state: 'pending' };
    return merge_error && /^(the )?rebase/i.test(merge_error) ? { state: 'refused', why: merge_error } : undefined;
  };
  const before = await look();
  if (before && (before.state !== 'refused' || wasAsked)) return before;

  const error = await errorOf(startRebase(rebaser.project, iid));
  // 409: another run has started one.
  if (isPlainNo(error) && error.status !== 409)
    return { state: 'refused', why: ownWords(error) || `it answered ${error.status}` };
  let after = await look();
  if (error !== undefined && !isPlainNo(error) && !after) throw error;
  for (const pause of PAUSES_MS) {
    if (after?.state !== 'pending') break;
    await sleep(pause);
    after = await look();
  }
  return after ?? { state: 'pending' };
}
