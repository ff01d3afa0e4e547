import { listFiles, readBlobs } from '../git/objects.ts';
import { branchSpec, fetchedTip, fetchRefs } from '../git/remote.ts';
import type { Repository } from '../git/repository.ts';
import { openBookmarks } from '../ledger/bookmarks.ts';
import { BOOKMARKS_BRANCH, BOOKMARKS_FILE, type Bookmarks } from '../model/bookmarks.ts';
import type { Policy } from '../policy/schema.ts';
import type { Project } from './project.ts';

export interface StoredBookmarks {
  commit?: string;
  bookmarks?: Bookmarks;
}

const MAX_BYTES = 32 * 1024 * 1024;

export async function fetchBookmarks({ repo, id }: Project, policy: Policy): Promise<StoredBookmarks> {
  await fetchRefs(repo, [branchSpec(BOOKMARKS_BRANCH)]);
  const commit = await fetchedTip(repo, BOOKMARKS_BRANCH);
  return { commit, bookmarks: await readBookmarks(repo, commit, policy, id) };
}

export async function readBookmarks(
  repo: Repository,
  commit: string | undefined,
  { trust }: Policy,
  project: number,
): Promise<Bookmarks | undefined> {
  const files = commit ? await listFiles(repo, commit, [BOOKMARKS_FILE]) : [];
  const [bytes] = (
    await readBlobs(
      repo,
      files.slice(0, 1).map((file) => file.id),
      () => MAX_BYTES,
    )
  ).values();
  return openBookmarks(bytes?.toString(), trust.keys, project);
}
