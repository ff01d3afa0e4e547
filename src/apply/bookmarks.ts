import type { Project } from '../gather/project.ts';
import { commitFiles, pushRef } from '../git/commit-files.ts';
import { signBookmarks } from '../ledger/bookmarks.ts';
import type { Signer } from '../ledger/keys.ts';
import { BOOKMARKS_BRANCH, BOOKMARKS_FILE, type Bookmarks } from '../model/bookmarks.ts';

/** Replaces the commit that was read. Losing that race to another sweep costs only requests. */
export async function saveBookmarks({ repo }: Project, bookmarks: Bookmarks, signer: Signer, read = ''): Promise<void> {
  const files = { [BOOKMARKS_FILE]: signBookmarks(bookmarks, signer) };
  const commit = await commitFiles(repo, { files, message: "Permit Gate's cache, safe to delete [skip ci]" });
  await pushRef(repo, { remote: 'origin', commit, ref: `refs/heads/${BOOKMARKS_BRANCH}`, lease: read });
}
