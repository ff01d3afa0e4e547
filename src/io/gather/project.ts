import type { MemberPolicy } from '../../core/group/member-policy.ts';
import { hasCode, PermitError } from '../../core/model/errors.ts';
import { defaultPolicy } from '../../core/policy/default.ts';
import { CONTROL_NAME, hasOwnExecutor, memberAt } from '../../core/policy/group.ts';
import type { Policy, WrittenPolicy } from '../../core/policy/schema.ts';
import type { SigningKey } from '../../core/policy/trust.ts';
import { branchSpec, fetchedTip, fetchRefs, initMirror } from '../git/remote.ts';
import type { Repository } from '../git/repository.ts';
import { connect, type GitLab, ifAllowed } from '../gitlab/client.ts';
import { resolveAddress } from '../gitlab/connection.ts';
import { type ProjectInfo, type ProjectRef, showProject } from '../gitlab/projects.ts';
import { withTempDir } from '../system/files.ts';
import { readPolicyAt } from './policy.ts';

/** A GitLab project, with a temporary bare repository to fetch from it into. */
export interface Project extends ProjectRef {
  path: string;
  url: string;
  defaultBranch: string;
  /** Set where the settings name another CI file than the usual one. */
  ciPath?: string;
  repo: Repository;
}

/** `address` is the URL of a project or of one of its merge requests, or a project's path or id. */
export async function withProject<T>(
  address: string,
  env: NodeJS.ProcessEnv,
  work: (project: Project, iid?: number) => Promise<T>,
): Promise<T> {
  const { connection, project, iid } = resolveAddress(address, env);
  const gitlab = connect(connection);
  return withMirror(gitlab, await showProject(gitlab, project), (opened) => work(opened, iid));
}

/** For a project that has been looked up already. */
export async function withMirror<T>(
  gitlab: GitLab,
  info: ProjectInfo,
  work: (project: Project) => Promise<T>,
): Promise<T> {
  const { connection } = gitlab;
  const { id, path_with_namespace: path, web_url: url, default_branch: defaultBranch, ci_config_path: ciPath } = info;
  if (!defaultBranch)
    throw new PermitError(
      'FORBIDDEN',
      `The repository of ${path} is empty, or this token may not read it. Push a first commit, or check the token's role.`,
    );
  return withTempDir(async (dir) => {
    const repo = await initMirror(dir, { ...connection, url: `${connection.host}/${path}.git` });
    return work({ gitlab, id, path, url, defaultBranch, ciPath: ciPath?.replace(/^\.?\//, '') || undefined, repo });
  });
}

export interface PolicyInForce extends MemberPolicy {
  /** The default branch's commit. */
  tip: string;
  /** The path of the control project, if the project is in a group. */
  control?: string;
  hasOwnExecutor?: boolean;
}

/** The policy at this moment. `heldKey` is the public half of the caller's signing key. */
export async function fetchPolicy(project: Project, given?: GroupPolicy, heldKey?: string): Promise<PolicyInForce> {
  const { own, tip } = await fetchOwnPolicy(project);
  const group = given ?? (await findGatingGroup(project, own?.policy ?? defaultPolicy(), heldKey));
  if (!group) return { policy: own?.policy ?? defaultPolicy(), overruled: [], tip };
  const member = memberAt(group.policy, project.path);
  if (!member)
    throw new PermitError('USAGE', `${group.control} does not list ${project.path}. Add it under group.projects.`);
  const { memberPolicy } = await import('../../core/group/member-policy.ts');
  return {
    ...memberPolicy(group.policy, member, own),
    tip,
    control: group.control,
    hasOwnExecutor: own && hasOwnExecutor(own.policy, member),
  };
}

/** For a command that takes `--policy`. A group's file stands for the group's policy, not for the project's own. */
export async function choosePolicy(project: Project, given?: Policy, inGroup?: GroupPolicy): Promise<Policy> {
  if (given && !memberAt(given, project.path)) return given;
  return (await fetchPolicy(project, given ? { control: CONTROL_NAME, policy: given } : inGroup)).policy;
}

export interface GroupPolicy {
  /** The path of the control project. */
  control: string;
  policy: Policy;
}

/** A project that lists keys has an executor of its own, unless a group has taken it over since. */
async function findGatingGroup(project: Project, own: Policy, heldKey?: string): Promise<GroupPolicy | undefined> {
  const { keys } = own.trust;
  if (keys.length === 0) return findGroupPolicy(project);
  if (keys.some(({ publicKey }) => publicKey === heldKey)) return undefined;
  const group = await findGroupPolicy(project).catch((error: unknown) => {
    if (!hasCode(error, 'POLICY_INVALID', 'FORBIDDEN')) throw error;
  });
  const line = group && memberAt(group.policy, project.path);
  if (!group || !line || hasOwnExecutor(own, line)) return undefined;

  // Any Developer of a group can make a project of that name, but only a Maintainer can add to this one's ledger.
  const { fetchLedger, readLedgerAt } = await import('../ledger/store.ts');
  const tip = await fetchLedger({ repo: project.repo, remote: ledgerRemote(project, own) });
  const lastSeqWith = async (trusted: readonly SigningKey[]): Promise<number> =>
    (await readLedgerAt(project.repo, tip, { keys: trusted, project: project.id })).records.at(-1)?.seq ?? -1;
  return (await lastSeqWith([...group.policy.trust.keys, ...(line.keys ?? [])])) > (await lastSeqWith(keys))
    ? group
    : undefined;
}

/** The nearest control project that lists this one, among those that the token may read. */
export async function findGroupPolicy({ gitlab, path }: Project): Promise<GroupPolicy | undefined> {
  for (let parts = path.split('/').slice(0, -1); parts.length > 0; parts = parts.slice(0, -1)) {
    const control = [...parts, CONTROL_NAME].join('/');
    const info = await ifAllowed(showProject(gitlab, control));
    if (!info?.default_branch) continue;
    const { own: found } = await withMirror(gitlab, info, (opened) => fetchOwnPolicy(opened, control));
    if (found && memberAt(found.policy, path)) return { control, policy: found.policy };
  }
  return undefined;
}

/** The policy file of the default branch, if it has one. */
export async function fetchOwnPolicy(
  { repo, defaultBranch }: Project,
  holder?: string,
): Promise<{ own?: WrittenPolicy; tip: string }> {
  await fetchRefs(repo, [branchSpec(defaultBranch)]);
  const tip = await fetchedTip(repo, defaultBranch);
  if (!tip) throw new PermitError('NOT_FOUND', `The default branch ${defaultBranch} has no commit yet. Push one.`);
  return { own: await readPolicyAt(repo, tip, holder), tip };
}

/** The git remote that holds the ledger. */
export function ledgerRemote({ gitlab }: Project, { ledger }: Policy): string {
  return ledger.project ? `${gitlab.connection.host}/${ledger.project}.git` : 'origin';
}
