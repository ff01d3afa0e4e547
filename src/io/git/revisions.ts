import { PermitError } from '../../core/model/errors.ts';
import { shortSha } from '../../core/model/words.ts';
import { git, type Repository, tryGit } from './repository.ts';

const UNSHALLOW = 'Run `git fetch --unshallow`; in CI, set GIT_DEPTH to 0.';

export async function findCommit(repo: Repository, revision: string): Promise<string | undefined> {
  const result = await tryGit(repo, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`]);
  return result.exitCode === 0 ? result.stdout.toString().trim() : undefined;
}

export async function resolveCommit(repo: Repository, revision: string): Promise<string> {
  const commit = await findCommit(repo, revision);
  if (commit) return commit;
  if (await isShallow(repo)) {
    throw new PermitError('SHALLOW_CLONE', `Revision ${revision} is not in this shallow clone. ${UNSHALLOW}`);
  }
  const next = revision === 'HEAD' ? 'Make a first commit.' : 'Check its spelling, or fetch it.';
  throw new PermitError('USAGE', `Revision ${revision} names no commit in this repository. ${next}`);
}

export async function mergeBase(repo: Repository, one: string, other: string): Promise<string> {
  const result = await tryGit(repo, ['merge-base', one, other]);
  if (result.exitCode === 0) return result.stdout.toString().trim();
  const pair = `${shortSha(one)} and ${shortSha(other)}`;
  if (await isShallow(repo)) {
    throw new PermitError('SHALLOW_CLONE', `This shallow clone lacks the merge base of ${pair}. ${UNSHALLOW}`);
  }
  throw new PermitError('USAGE', `Commits ${pair} share no history. Name a base that the change grew from.`);
}

export async function isAncestor(repo: Repository, ancestor: string, descendant: string): Promise<boolean> {
  return (await tryGit(repo, ['merge-base', '--is-ancestor', ancestor, descendant])).exitCode === 0;
}

export async function isShallow(repo: Repository): Promise<boolean> {
  return (await git(repo, ['rev-parse', '--is-shallow-repository'])) === 'true';
}

const DEFAULT_BRANCHES = [
  'refs/remotes/origin/HEAD',
  ...['main', 'master', 'trunk'].flatMap((name) => [`refs/remotes/origin/${name}`, `refs/heads/${name}`]),
];

/** The default branch of a local repository: the one its remote names, else the first usual name that exists. */
export async function findDefaultBranch(repo: Repository): Promise<{ name: string; commit: string } | undefined> {
  const listing = await git(repo, ['for-each-ref', '--format=%(refname) %(objectname) %(symref)', ...DEFAULT_BRANCHES]);
  const refs = listing.split('\n').map((line) => line.split(' '));
  const [ref, commit, target] = DEFAULT_BRANCHES.flatMap((name) => refs.filter(([found]) => found === name))[0] ?? [];
  if (!ref || !commit) return undefined;
  return { name: (target || ref).replace(/^refs\/(remotes\/origin|heads)\//, ''), commit };
}

/** The commits that `git rev-list` finds for these arguments, newest first. */
export async function listCommits(repo: Repository, args: readonly string[]): Promise<string[]> {
  return (await git(repo, ['rev-list', ...args, '--'])).split('\n').filter(Boolean);
}
