import { existsSync } from 'node:fs';
import { cp, mkdir, realpath } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { git, type Repository } from './repository.ts';

export interface Uncommitted {
  /** From the root. A folder that holds only untracked files is one entry. */
  path: string;
  untracked: boolean;
}

const STATUS = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=normal', '--ignore-submodules=dirty'];

export async function listUncommitted(repo: Repository): Promise<Uncommitted[]> {
  if (!repo.workTree) return [];
  return (await git(repo, STATUS))
    .split('\0')
    .filter(Boolean)
    .map((entry) => ({ path: entry.slice(3).replace(/\/$/, ''), untracked: entry.startsWith('??') }));
}

/** Those of these files and folders that lie in the repository and hold nothing that it tracks, from its root. */
export async function untrackedAmong(
  { workTree = '' }: Repository,
  paths: readonly string[],
  uncommitted: readonly Uncommitted[],
): Promise<string[]> {
  const real = await Promise.all(paths.filter((path) => existsSync(path)).map((path) => realpath(path)));
  return [...new Set(real)]
    .map((path) => relative(workTree, path).replaceAll(sep, '/'))
    .filter((path) => uncommitted.some((entry) => entry.untracked && `${path}/`.startsWith(`${entry.path}/`)));
}

/** Writes the working tree as a git tree whose new objects lie in `dir`. */
export async function storeWorkingTree(
  original: Repository,
  dir: string,
  leftOut: readonly string[],
): Promise<{ repo: Repository; tree: string }> {
  const objects = await git(original, ['rev-parse', '--path-format=absolute', '--git-path', 'objects']);
  const env = { GIT_OBJECT_DIRECTORY: join(dir, 'objects'), GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(objects) };
  const repo = { ...original, env: { ...original.env, ...env } };
  await mkdir(env.GIT_OBJECT_DIRECTORY);

  // The copy spares git from hashing unchanged files; its time stamp tells git which of them to distrust.
  const [index, copy] = [join(repo.gitDir, 'index'), join(dir, 'index')];
  if (existsSync(index)) await cp(index, copy, { preserveTimestamps: true });
  const onCopy = (...args: string[]): Promise<string> =>
    git(repo, ['-c', 'core.splitIndex=false', '--literal-pathspecs', ...args], { env: { GIT_INDEX_FILE: copy } });
  await onCopy('add', '--all');
  if (leftOut.length > 0) await onCopy('rm', '-r', '--cached', '--force', '--ignore-unmatch', '--', ...leftOut);
  return { repo, tree: await onCopy('write-tree') };
}
