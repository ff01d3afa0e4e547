import { digestOf } from '../../core/model/digest.ts';
import { INBOX_FILE, INBOX_PREFIX, InboxEntry } from '../../core/model/inbox.ts';
import type { Project } from '../gather/project.ts';
import { commitFiles, pushRef } from '../git/commit-files.ts';

/**
 * Pushes an entry as one orphan commit. Its branch is named for its content, so a second call adds nothing.
 * Of callers that name different senders, only one is told that it came `first`.
 */
export async function submitToInbox(
  { repo, id }: Project,
  given: InboxEntry,
  sender?: string,
): Promise<{ branch: string; first: boolean }> {
  const entry = InboxEntry.parse(given);
  const branch = `${INBOX_PREFIX}${entry.type}-${'mr' in entry ? `${entry.mr}-` : ''}${digestOf(entry).slice(0, 16)}`;
  const files = { [INBOX_FILE]: `${JSON.stringify({ v: 1, project: id, entry })}\n` };
  const commit = await commitFiles(repo, {
    files,
    message: `Permit Gate ${entry.type}${sender ? ` from ${sender}` : ''} [skip ci]`,
  });
  const result = await pushRef(repo, { remote: 'origin', commit, ref: `refs/heads/${branch}`, lease: '' });
  return { branch, first: result === 'pushed' };
}

export async function deleteInboxBranch(
  { repo }: Project,
  { branch, commit }: { branch: string; commit: string },
): Promise<void> {
  await pushRef(repo, { remote: 'origin', commit: undefined, ref: `refs/heads/${branch}`, lease: commit });
}
