import { existsSync } from 'node:fs';
import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { git, type Repository } from '../../io/git/repository.ts';

export interface Revision {
  commit: string;
  /** The files to check out, when uncommitted work makes them differ from the commit's. */
  tree?: string;
  /** Paths to take from another commit instead. Those that it lacks are left out. */
  except?: { commit: string; paths: readonly string[] };
}

const WHOLE_TREE = ['sparseCheckout', 'splitIndex', 'fsmonitor'].flatMap((name) => ['-c', `core.${name}=false`]);

/**
 * Makes `dir` a working tree at a revision, with a git directory of its own that borrows the repository's objects.
 * `git worktree add` would run the repository's hooks, leave an entry there if we were killed, and let a test move its refs.
 */
export async function checkOut(
  repo: Repository,
  { commit, tree = commit, except }: Revision,
  dir: string,
): Promise<void> {
  const gitDir = join(dir, '.git');
  const locate = ['--path-format=absolute', '--git-path', 'objects', '--git-common-dir'];
  const [facts, tags] = await Promise.all([
    git(repo, ['rev-parse', '--show-object-format', ...locate]),
    git(repo, ['for-each-ref', '--format=%(objectname) %(refname)', 'refs/tags']),
    mkdir(dir),
  ]);
  const [format = '', objects = '', common = ''] = facts.split('\n');
  await git({ gitDir, workTree: dir }, ['init', '--quiet', '--template=', `--object-format=${format}`]);
  await Promise.all([
    writeFile(join(gitDir, 'objects/info/alternates'), `${objects}\n${join(common, 'objects')}\n`),
    writeFile(join(gitDir, 'HEAD'), `${commit}\n`),
    // Builds often take their version from `git describe`.
    tags && writeFile(join(gitDir, 'packed-refs'), `${tags}\n`),
    existsSync(join(common, 'shallow')) && copyFile(join(common, 'shallow'), join(gitDir, 'shallow')),
  ]);
  // The repository itself writes the files, since only it knows its LFS filter and where a partial clone gets blobs.
  const hooksOff = ['-c', `core.hooksPath=${join(gitDir, 'hooks')}`];
  const readTree = [...WHOLE_TREE, ...hooksOff, 'read-tree', '--reset', '-u', '--no-recurse-submodules', tree];
  const env = { GIT_INDEX_FILE: join(gitDir, 'index') };
  await git({ ...repo, workTree: dir }, readTree, { env });
  if (!except) return;
  const restore = ['restore', `--source=${except.commit}`, '--staged', '--worktree', '--no-recurse-submodules'];
  const fromInput = ['--pathspec-from-file=-', '--pathspec-file-nul'];
  const args = [...WHOLE_TREE, ...hooksOff, '--literal-pathspecs', ...restore, ...fromInput];
  await git({ ...repo, workTree: dir }, args, { env, cwd: dir, input: except.paths.join('\0') });
}
