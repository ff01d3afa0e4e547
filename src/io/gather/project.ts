import type { MemberPolicy } from '../../core/group/member-policy.ts';
import { PermitError } from '../../core/model/errors.ts';
import { defaultPolicy } from '../../core/policy/default.ts';
import { CONTROL_NAME, memberAt } from '../../core/policy/group.ts';
import type { Policy } from '../../core/policy/schema.ts';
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
  /** Its own policy lists a current key that the group's does not know: it has an executor of its own. */
  runsAlone?: boolean;
}

/** The policy at this moment. A project that lists no key has no executor of its own, so its group is looked for. */
export async function fetchPolicy(project: Project, given?: GroupPolicy): Promise<PolicyInForce> {
  const tip = await fetchDefaultTip(project);
  const own = await readPolicyAt(project.repo, tip);
  const group = given ?? (own?.policy.trust.keys.length ? undefined : await findGroupPolicy(project));
  if (!group) return { policy: own?.policy ?? defaultPolicy(), overruled: [], tip };
  const member = memberAt(group.policy, project.path);
  if (!member)
    throw new PermitError('USAGE', `${group.control} does not list ${project.path}. Add it under group.projects.`);
  const { memberPolicy } = await import('../../core/group/member-policy.ts');
  const merged = memberPolicy(group.policy, member, own);
  const known = new Set(merged.policy.trust.keys.map(({ publicKey }) => publicKey));
  const runsAlone = own?.policy.trust.keys.some(
    ({ publicKey, lastSeq }) => lastSeq === undefined && !known.has(publicKey),
  );
  return { ...merged, tip, control: group.control, runsAlone };
}

export interface GroupPolicy {
  /** The path of the control project. */
  control: string;
  policy: Policy;
}

/** The nearest control project that lists this one, among those that the token may read. */
async function findGroupPolicy({ gitlab, path }: Project): Promise<GroupPolicy | undefined> {
  for (let parts = path.split('/').slice(0, -1); parts.length > 0; parts = parts.slice(0, -1)) {
    const control = [...parts, CONTROL_NAME].join('/');
    const info = await ifAllowed(showProject(gitlab, control));
    if (!info?.default_branch) continue;
    const found = await withMirror(gitlab, info, async (opened) =>
      readPolicyAt(opened.repo, await fetchDefaultTip(opened), control),
    );
    if (found && memberAt(found.policy, path)) return { control, policy: found.policy };
  }
  return undefined;
}

async function fetchDefaultTip({ repo, defaultBranch }: Project): Promise<string> {
  await fetchRefs(repo, [branchSpec(defaultBranch)]);
  const tip = await fetchedTip(repo, defaultBranch);
  if (!tip) throw new PermitError('NOT_FOUND', `The default branch ${defaultBranch} has no commit yet. Push one.`);
  return tip;
}

/** The git remote that holds the ledger. */
export function ledgerRemote({ gitlab }: Project, { ledger }: Policy): string {
  return ledger.project ? `${gitlab.connection.host}/${ledger.project}.git` : 'origin';
}
