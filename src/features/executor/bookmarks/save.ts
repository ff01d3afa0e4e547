import type { Signer } from '../../../core/ledger/keys.ts';
import type { Project } from '../../../io/gather/project.ts';
import { commitFiles, pushRef } from '../../../io/git/commit-files.ts';
import { BOOKMARKS_BRANCH, BOOKMARKS_FILE, type Bookmarks } from './model.ts';
import { signBookmarks } from './signed.ts';

/** Replaces the commit that was read. Losing that race to another sweep costs only requests. */
export async function saveBookmarks({ repo }: Project, bookmarks: Bookmarks, signer: Signer, read = ''): Promise<void> {
  const files = { [BOOKMARKS_FILE]: signBookmarks(bookmarks, signer) };
  const commit = await commitFiles(repo, { files, message: "Permit Gate's cache, safe to delete [skip ci]" });
  await pushRef(repo, { remote: 'origin', commit, ref: `refs/heads/${BOOKMARKS_BRANCH}`, lease: read });
}
