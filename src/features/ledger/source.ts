import { READ_WITH_GROUP_KEY } from '../../core/ledger/unlisted-key.ts';
import { PermitError } from '../../core/model/errors.ts';
import type { Policy } from '../../core/policy/schema.ts';
import { loadPolicyAt, loadPolicyFile } from '../../io/gather/policy.ts';
import type { GroupPolicy, Project } from '../../io/gather/project.ts';
import { git, openRepository, type Repository } from '../../io/git/repository.ts';
import { findCommit, findDefaultBranch } from '../../io/git/revisions.ts';
import { fetchLedger, findLocalLedger, type ReadOptions } from '../../io/ledger/store.ts';

export interface LedgerSourceOptions {
  /** A GitLab project. Unset: a local repository, read offline. */
  url?: string;
  /** A directory in that repository. Default: the current one. */
  repo?: string;
  /** A policy file. Default: the default branch's. */
  policy?: string;
  /** The group that the project is in, where the caller has read it. */
  inGroup?: GroupPolicy;
  /** A commit that the ledger once held. For a project, its push events name others. */
  expect?: string;
  /** Where tokens and the signing key are read from. Default: this process's environment. */
  env?: NodeJS.ProcessEnv;
}

export interface LedgerSource extends ReadOptions {
  policy: Policy;
  repo: Repository;
  /** Unset offline. */
  gitlabProject?: Project;
  expected: string[];
  findTip(): Promise<string | undefined>;
  /** Where a repair goes. */
  findRemote(): Promise<string>;
}

export async function withLedgerSource<T>(
  options: LedgerSourceOptions,
  work: (source: LedgerSource) => Promise<T>,
): Promise<T> {
  const { url, env = process.env } = options;
  if (url !== undefined && options.repo !== undefined) {
    throw new PermitError('USAGE', 'Both a project and --repo are given. Pass one of them.');
  }
  const given = options.policy === undefined ? undefined : await loadPolicyFile(options.policy);
  if (url === undefined) return work(await localSource(options, given));

  // Imported here so that reading offline does not load the GitLab client.
  const { choosePolicy, ledgerRemote, withProject } = await import('../../io/gather/project.ts');
  const { pushedToLedger } = await import('../../io/ledger/pushes.ts');
  return withProject(url, env, async (project) => {
    const { repo, id } = project;
    const policy = await choosePolicy(project, given, options.inGroup);
    const remote = ledgerRemote(project, policy);
    if (policy.trust.keys.length === 0 && (await fetchLedger({ repo, remote }))) requireKeys(policy);
    return work({
      policy,
      repo,
      keys: policy.trust.keys,
      project: id,
      gitlabProject: project,
      expected: [...(await namedCommit(repo, options.expect)), ...(await pushedToLedger(project, policy))],
      findTip: () => fetchLedger({ repo, remote }),
      findRemote: async () => remote,
    });
  });
}

async function localSource(options: LedgerSourceOptions, given?: Policy): Promise<LedgerSource> {
  const repo = await openRepository(options.repo ?? '.');
  const [policy, tip] = await Promise.all([localPolicy(repo, given), findLocalLedger(repo)]);
  if (policy.ledger.project !== undefined && !(given && tip)) {
    const next = "Pass this project's URL, or --repo with a clone of that one and --policy with this policy.";
    throw new PermitError('USAGE', `The policy keeps the ledger in ${policy.ledger.project}. ${next}`);
  }
  if (tip) requireKeys(policy);
  return {
    policy,
    repo,
    keys: policy.trust.keys,
    expected: await namedCommit(repo, options.expect),
    findTip: async () => tip,
    findRemote: async () => ((await git(repo, ['remote'])).split('\n').includes('origin') ? 'origin' : repo.gitDir),
  };
}

/** With no key at all, a sound ledger would read as forged from its first record on. */
export function requireKeys({ trust }: Policy): void {
  if (trust.keys.length > 0) return;
  const cause = 'There is a ledger, but the policy lists no key to check it with.';
  throw new PermitError('USAGE', `${cause} ${READ_WITH_GROUP_KEY} Otherwise add the executor's key to trust.keys.`);
}

async function localPolicy(repo: Repository, given?: Policy): Promise<Policy> {
  if (given) return given.group ? (await import('./member-clone.ts')).policyOfClone(repo, given) : given;
  const branch = await findDefaultBranch(repo);
  if (!branch) throw new PermitError('USAGE', 'Found no default branch to read the policy from. Pass --policy FILE.');
  return loadPolicyAt(repo, branch.commit);
}

/** A commit that was cut off may not be here at all, and is then known by its full id only. */
async function namedCommit(repo: Repository, revision?: string): Promise<string[]> {
  if (revision === undefined) return [];
  const commit = /^([\da-f]{40}|[\da-f]{64})$/i.test(revision)
    ? revision.toLowerCase()
    : await findCommit(repo, revision);
  if (!commit) throw new PermitError('USAGE', `--expect ${revision} names no commit here. Pass the commit's full id.`);
  return [commit];
}
