import { changedPaths } from '../../../io/git/changes.ts';
import { branchSpec, fetchedTip, fetchRefs } from '../../../io/git/remote.ts';
import { git, type Repository } from '../../../io/git/repository.ts';
import { findCommit, isAncestor, mergeBase } from '../../../io/git/revisions.ts';
import type { MergeRequest } from '../../../io/gitlab/merge-requests.ts';

export interface LandedCommit {
  commit: string;
  /** The target's commit before it, where the commits that landed are copies. */
  onto?: string;
}

/** What a merge put on its target. Undefined when the target does not hold it. */
export async function findLandedCommit(repo: Repository, request: MergeRequest): Promise<LandedCommit | undefined> {
  const named = request.merge_commit_sha ?? request.squash_commit_sha;
  const headRef = `refs/merge-requests/${request.iid}/head*`;
  await fetchRefs(repo, [branchSpec(request.target_branch), ...(named ? [] : [`+${headRef}:${headRef}`])]);
  const tip = await fetchedTip(repo, request.target_branch);
  if (!tip) return undefined;
  const commit = named ?? request.sha;
  if (await isAncestor(repo, commit, tip)) return { commit };
  return !named && (await findCommit(repo, commit)) ? findCopies(repo, request, tip) : undefined;
}

/**
 * A fast-forward after a rebase, by a train or at the merge, is named in no field. A rebase keeps each commit's author
 * and subject, and drops a commit that has become empty.
 */
async function findCopies(
  repo: Repository,
  { sha: head, merged_at }: MergeRequest,
  tip: string,
): Promise<LandedCommit | undefined> {
  const base = await mergeBase(repo, head, tip);
  const own = (await readMarks(repo, [`${base}..${head}`])).map(({ mark }) => mark);
  const gained = await readMarks(repo, ['--first-parent', `${base}..${tip}`]);
  const mergedAt = Date.parse(merged_at ?? '') || Infinity;

  const runs = gained.flatMap(({ commit, mark, committedAt }, end) => {
    if (!own.includes(mark) || committedAt > mergedAt) return [];
    let start = end;
    for (const each of own) if (gained[start]?.mark === each) start++;
    return [{ commit, onto: gained[start - 1]?.parent }];
  });
  if (runs.length < 2) return runs[0];
  const paths = (await changedPaths(repo, base, head)).join('\0');
  for (const run of runs) if ((await changedPaths(repo, run.onto ?? base, run.commit)).join('\0') === paths) return run;
  return runs[0];
}

/** Newest first. */
async function readMarks(
  repo: Repository,
  range: readonly string[],
): Promise<{ commit: string; parent?: string; committedAt: number; mark: string }[]> {
  const format = '--format=%H %ct %P%n%ae %s';
  const log = await git(repo, ['log', '-z', '--topo-order', '--no-merges', format, ...range, '--']);
  return log
    .split('\0')
    .filter(Boolean)
    .map((entry) => {
      const [ids = '', mark = ''] = entry.split('\n');
      const [commit = '', seconds, parent] = ids.split(' ');
      return { commit, parent, committedAt: Number(seconds) * 1000, mark };
    });
}
