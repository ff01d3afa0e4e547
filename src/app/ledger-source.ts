import { findLocalLedger, type ReadOptions } from '../git/ledger-store.ts';
import { readTextAt } from '../git/objects.ts';
import { git, openRepository, type Repository } from '../git/repository.ts';
import { findCommit, findDefaultBranch } from '../git/revisions.ts';
import { PermitError } from '../model/errors.ts';
import { POLICY_PATHS } from '../policy/default.ts';
import { defaultPolicy, parsePolicy } from '../policy/parse.ts';
import type { Policy } from '../policy/schema.ts';
import { readText } from '../system/files.ts';

export interface LedgerOptions {
  /** A GitLab project. Unset: a local repository, read offline. */
  url?: string;
  /** A directory in that repository. Default: the current one. */
  repo?: string;
  /** A policy file. Default: the default branch's. */
  policy?: string;
  /** A commit that the ledger once held. Default: for a project, the newest push by the executor. */
  expect?: string;
  /** Where tokens and the signing key are read from. Default: this process's environment. */
  env?: NodeJS.ProcessEnv;
}

export interface LedgerSource extends ReadOptions {
  policy: Policy;
  repo: Repository;
  findTip(): Promise<string | undefined>;
  /** Where a repair goes. */
  findRemote(): Promise<string>;
}

export async function withLedgerSource<T>(
  options: LedgerOptions,
  work: (source: LedgerSource) => Promise<T>,
): Promise<T> {
  if (options.url !== undefined) throw new PermitError('USAGE', 'Pass --repo DIR.');
  const given = options.policy === undefined ? undefined : parsePolicy(await readText(options.policy), options.policy);
  return work(await localSource(options, given));
}

async function localSource(options: LedgerOptions, given?: Policy): Promise<LedgerSource> {
  const repo = await openRepository(options.repo ?? '.');
  const [policy, tip] = await Promise.all([given ?? defaultBranchPolicy(repo), findLocalLedger(repo)]);
  if (policy.ledger.project !== undefined && !(given && tip)) {
    const next = "Pass this project's URL, or --repo with a clone of that one and --policy with this policy.";
    throw new PermitError('USAGE', `The policy keeps the ledger in ${policy.ledger.project}. ${next}`);
  }
  return {
    ...{ policy, repo, keys: policy.trust.keys },
    newestOwnPush: await expectedCommit(repo, options.expect),
    findTip: async () => tip,
    findRemote: async () => ((await git(repo, ['remote'])).split('\n').includes('origin') ? 'origin' : repo.gitDir),
  };
}

async function defaultBranchPolicy(repo: Repository): Promise<Policy> {
  const branch = await findDefaultBranch(repo);
  if (!branch) throw new PermitError('USAGE', 'Found no default branch to read the policy from. Pass --policy FILE.');
  for (const path of POLICY_PATHS) {
    const text = await readTextAt(repo, branch.commit, path);
    if (text !== undefined) return parsePolicy(text, path);
  }
  return defaultPolicy();
}

/** A commit that was cut off may not be here at all, and is then known by its full id only. */
async function expectedCommit(repo: Repository, revision?: string): Promise<string | undefined> {
  if (revision === undefined) return undefined;
  const commit = /^([\da-f]{40}|[\da-f]{64})$/i.test(revision)
    ? revision.toLowerCase()
    : await findCommit(repo, revision);
  if (!commit) throw new PermitError('USAGE', `--expect ${revision} names no commit here. Pass the commit's full id.`);
  return commit;
}
