import { hasCode } from '../../core/model/errors.ts';
import { type LedgerRecord, ofType } from '../../core/model/record.ts';
import type { GivenApproval, Pushers } from '../../core/model/request.ts';
import { patchId } from '../git/changes.ts';
import type { Repository } from '../git/repository.ts';
import type { DiffVersion, MergeRequest, Note } from '../gitlab/merge-requests.ts';

/** A push that moved a merge request onto another base and left its patch as it was. */
export interface Rebase {
  from: string;
  fromBase: string;
  to: string;
  version: number;
}

const MAX_REBASES = 20;

/** Git fetches an earlier head on demand. Undefined if it is gone, so that nothing rests on it any more. */
export async function patchIdOf(
  repo: Repository,
  versions: readonly DiffVersion[],
  head: string,
): Promise<string | undefined> {
  const base = versions.find(({ head_commit_sha }) => head_commit_sha === head)?.base_commit_sha;
  if (!base) return undefined;
  return patchId(repo, base, head).catch((error: unknown) => {
    if (!hasCode(error, 'GIT_FAILED')) throw error;
    return undefined;
  });
}

/** Versions are newest first, and so is the result. */
export async function findRebases(repo: Repository, versions: readonly DiffVersion[]): Promise<Rebase[]> {
  const moves = versions.flatMap((after, index) => {
    const before = versions[index + 1];
    const [from, fromBase, to] = [before?.head_commit_sha, before?.base_commit_sha, after.head_commit_sha];
    const hasMoved = before && from && fromBase && to && from !== to && fromBase !== after.base_commit_sha;
    return hasMoved ? [{ before, after, rebase: { from, fromBase, to, version: after.id } }] : [];
  });
  const rebases: Rebase[] = [];
  for (const { before, after, rebase } of moves.slice(0, MAX_REBASES)) {
    const [was, is] = await Promise.all([patchIdOf(repo, [before], rebase.from), patchIdOf(repo, [after], rebase.to)]);
    if (was !== undefined && was === is) rebases.push(rebase);
  }
  return rebases;
}

/** A push's note ends with a link that names its version. The commit titles above that are anyone's words. */
export function isNoteOf({ body }: Note, { from, version }: Rebase): boolean {
  return body.trimEnd().endsWith(`/diffs?diff_id=${version}&start_sha=${from})`);
}

/** Whether the executor's queue made the head, and the approvals with what that rebase carried over. */
export function withQueueRebase(
  { iid, target_branch: target }: MergeRequest,
  { rebased }: Pushers,
  given: GivenApproval[],
  records: readonly LedgerRecord[],
): { approvals: GivenApproval[]; byQueue?: true } {
  const ordered = ofType(records, 'rebase').findLast(
    ({ body }) =>
      body.mr === iid && body.target === target && body.head === rebased?.from && body.by.id === rebased.by.id,
  )?.body;
  if (!ordered) return { approvals: given };
  const counted = ofType(records, 'approval').filter(({ seq }) => ordered.approvals.includes(seq));
  const wasCounted = ({ approver, at }: GivenApproval): boolean =>
    counted.some(({ body }) => body.approver.id === approver.id && Date.parse(body.at) === Date.parse(at));
  return { byQueue: true, approvals: given.map((one) => (wasCounted(one) ? { ...one, carried: ordered.known } : one)) };
}
