import { PermitError } from '../../core/model/errors.ts';
import { withTempDir } from '../system/files.ts';
import { git, openRepository, type Repository } from './repository.ts';
import { findDefaultBranch, isShallow, mergeBase, resolveCommit } from './revisions.ts';
import { listUncommitted, storeWorkingTree, untrackedAmong } from './working-tree.ts';

export interface RangeOptions {
  /** A directory in the repository. Default: the current one. */
  repo?: string;
  /** Default: the default branch. Either way the comparison starts at the merge base, as a merge request's does. */
  base?: string;
  /** Default: the working tree. */
  head?: string;
  /** Files and folders that the caller reads, such as reports. Those that git does not track are no part of the change. */
  inputs?: readonly string[];
}

export interface Range {
  repo: Repository;
  base: string;
  /** The tip of the branch that the change will join. */
  target?: string;
  /** The project's CI file, where GitLab's settings name one. */
  ciPath?: string;
  /** The head commit; with uncommitted work, the commit under it. */
  head: string;
  /** What to read and diff: `head`, or a tree that also holds the uncommitted work. */
  tree: string;
  dirty: boolean;
  /** The untracked inputs, as paths from the root. */
  leftOut?: string[];
}

/** Resolves a change in a local repository. Uncommitted work is stored aside, so the repository is not written to. */
export async function withRange<T>(options: RangeOptions, work: (range: Range) => Promise<T>): Promise<T> {
  const repo = await openRepository(options.repo ?? '.');
  const [head, target, uncommitted] = await Promise.all([
    resolveCommit(repo, options.head ?? 'HEAD'),
    options.base === undefined ? defaultTip(repo) : resolveCommit(repo, options.base),
    options.head === undefined ? listUncommitted(repo) : [],
  ]);
  const [base, leftOut] = await Promise.all([
    mergeBase(repo, target, head),
    untrackedAmong(repo, options.inputs ?? [], uncommitted),
  ]);
  const committed = { repo, base, target, head, tree: head, dirty: false, leftOut };
  if (uncommitted.every(({ path }) => leftOut.includes(path))) return work(committed);
  return withTempDir(async (dir) => {
    const [stored, headTree] = await Promise.all([
      storeWorkingTree(repo, dir, leftOut),
      git(repo, ['rev-parse', `${head}^{tree}`]),
    ]);
    return work(stored.tree === headTree ? committed : { ...committed, ...stored, dirty: true });
  });
}

async function defaultTip(repo: Repository): Promise<string> {
  const branch = await findDefaultBranch(repo);
  if (branch) return branch.commit;
  await resolveCommit(repo, 'HEAD');
  if (await isShallow(repo)) {
    const next = 'Run `git fetch --unshallow origin main:main`, with the name of your default branch.';
    throw new PermitError('SHALLOW_CLONE', `This shallow clone lacks the default branch. ${next}`);
  }
  throw new PermitError('USAGE', 'Found no default branch (origin/HEAD, main, master or trunk). Pass --base REV.');
}
