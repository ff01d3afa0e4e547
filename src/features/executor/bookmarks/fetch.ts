import type { Policy } from '../../../core/policy/schema.ts';
import type { Project } from '../../../io/gather/project.ts';
import { listFiles, readBlobs } from '../../../io/git/objects.ts';
import { branchSpec, fetchedTip, fetchRefs } from '../../../io/git/remote.ts';
import type { Repository } from '../../../io/git/repository.ts';
import { BOOKMARKS_BRANCH, BOOKMARKS_FILE, type Bookmarks } from './model.ts';
import { openBookmarks } from './signed.ts';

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
