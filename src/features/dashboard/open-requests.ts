import { hasCode } from '../../core/model/errors.ts';
import type { LedgerRecord } from '../../core/model/record.ts';
import type { Policy } from '../../core/policy/schema.ts';
import type { Project } from '../../io/gather/project.ts';
import type { Repository } from '../../io/git/repository.ts';
import { findCommit } from '../../io/git/revisions.ts';
import { BOOKMARKS_BRANCH, fetchBookmarks, readBookmarks } from '../executor/index.ts';
import type { OpenRequests } from './model.ts';

interface Sources {
  repo: Repository;
  policy: Policy;
  /** Unset offline. */
  project?: Project;
  records: readonly LedgerRecord[];
}

/** The ledger does not record that a merge request was closed, so this asks the best source at hand. */
export async function findOpenRequests(sources: Sources, warn: (message: string) => void): Promise<OpenRequests> {
  const { repo, policy, project, records } = sources;
  if (project) {
    // Imported here so that reading offline does not load the GitLab client.
    const { listMergeRequests } = await import('../../io/gitlab/merge-requests.ts');
    try {
      const listed = await listMergeRequests(project, { state: 'opened' });
      return { source: 'gitlab', heads: new Map(listed.map(({ iid, sha }) => [iid, sha])) };
    } catch (error) {
      if (!hasCode(error, 'FORBIDDEN', 'NOT_FOUND', 'NETWORK', 'GITLAB_FAILED')) throw error;
      warn(`GitLab did not list the open merge requests. ${error.message}`);
    }
  }
  const bookmarks = project
    ? (await fetchBookmarks(project, policy)).bookmarks
    : await readBookmarks(repo, await findLocalBookmarks(repo), policy, records[0]?.project ?? 0);
  if (!bookmarks) return { source: 'ledger' };
  return { source: 'sweep', numbers: new Set(Object.keys(bookmarks.requests).map(Number)), seq: bookmarks.ledger.seq };
}

async function findLocalBookmarks(repo: Repository): Promise<string | undefined> {
  const fetched = await findCommit(repo, `refs/remotes/origin/${BOOKMARKS_BRANCH}`);
  return fetched ?? findCommit(repo, `refs/heads/${BOOKMARKS_BRANCH}`);
}
