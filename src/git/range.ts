import { existsSync } from 'node:fs';
import { cp, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { PermitError } from '../model/errors.ts';
import { withTempDir } from '../system/files.ts';
import { git, openRepository, type Repository } from './repository.ts';
import { findDefaultBranch, mergeBase, resolveCommit } from './revisions.ts';

export interface RangeOptions {
  /** A directory in the repository. Default: the current one. */
  repo?: string;
  /** Default: the default branch. Either way the comparison starts at the merge base, as a merge request's does. */
  base?: string;
  /** Default: the working tree. */
  head?: string;
}

export interface Range {
  repo: Repository;
  base: string;
  /** The head commit; with uncommitted work, the commit under it. */
  head: string;
  /** What to read and diff: `head`, or a tree that also holds the uncommitted work. */
  tree: string;
  dirty: boolean;
}

/** Resolves a change in a local repository. Uncommitted work is stored aside, so the repository is not written to. */
export async function withRange<T>(options: RangeOptions, work: (range: Range) => Promise<T>): Promise<T> {
  const repo = await openRepository(options.repo ?? '.');
  const [head, target, dirty] = await Promise.all([
    resolveCommit(repo, options.head ?? 'HEAD'),
    options.base === undefined ? defaultTip(repo) : resolveCommit(repo, options.base),
    options.head === undefined && hasUncommittedWork(repo),
  ]);
  const base = await mergeBase(repo, target, head);
  if (!dirty) return work({ repo, base, head, tree: head, dirty });
  return withTempDir(async (dir) => work({ ...(await storeWorkingTree(repo, dir)), base, head, dirty }));
}

async function defaultTip(repo: Repository): Promise<string> {
  const branch = await findDefaultBranch(repo);
  if (branch) return branch.commit;
  await resolveCommit(repo, 'HEAD');
  throw new PermitError('USAGE', 'Found no default branch (origin/HEAD, main, master or trunk). Pass --base REV.');
}

async function hasUncommittedWork(repo: Repository): Promise<boolean> {
  if (!repo.workTree) return false;
  return (await git(repo, ['status', '--porcelain', '--untracked-files=normal', '--ignore-submodules=dirty'])) !== '';
}

async function storeWorkingTree(original: Repository, dir: string): Promise<{ repo: Repository; tree: string }> {
  const objects = await git(original, ['rev-parse', '--path-format=absolute', '--git-path', 'objects']);
  const env = { GIT_OBJECT_DIRECTORY: join(dir, 'objects'), GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(objects) };
  const repo = { ...original, env: { ...original.env, ...env } };
  await mkdir(env.GIT_OBJECT_DIRECTORY);

  // The copy spares git from hashing unchanged files; its time stamp tells git which of them to distrust.
  const [index, copy] = [join(repo.gitDir, 'index'), join(dir, 'index')];
  if (existsSync(index)) await cp(index, copy, { preserveTimestamps: true });
  await git(repo, ['-c', 'core.splitIndex=false', 'add', '--all'], { env: { GIT_INDEX_FILE: copy } });
  return { repo, tree: await git(repo, ['write-tree'], { env: { GIT_INDEX_FILE: copy } }) };
}
