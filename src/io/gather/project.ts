import { PermitError } from '../../core/model/errors.ts';
import type { Policy } from '../../core/policy/schema.ts';
import { branchSpec, fetchedTip, fetchRefs, initMirror } from '../git/remote.ts';
import type { Repository } from '../git/repository.ts';
import { connect } from '../gitlab/client.ts';
import { resolveAddress } from '../gitlab/connection.ts';
import { type ProjectRef, showProject } from '../gitlab/projects.ts';
import { withTempDir } from '../system/files.ts';
import { loadPolicyAt } from './policy.ts';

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
  const {
    id,
    path_with_namespace: path,
    web_url: url,
    default_branch: defaultBranch,
    ci_config_path: ciPath,
  } = await showProject(gitlab, project);
  if (!defaultBranch)
    throw new PermitError(
      'FORBIDDEN',
      `The repository of ${path} is empty, or this token may not read it. Push a first commit, or check the token's role.`,
    );
  return withTempDir(async (dir) => {
    const repo = await initMirror(dir, { ...connection, url: `${connection.host}/${path}.git` });
    return work(
      { gitlab, id, path, url, defaultBranch, ciPath: ciPath?.replace(/^\.?\//, '') || undefined, repo },
      iid,
    );
  });
}

/** The policy as the default branch has it at this moment. */
export async function fetchPolicy({ repo, defaultBranch }: Project): Promise<{ policy: Policy; tip: string }> {
  await fetchRefs(repo, [branchSpec(defaultBranch)]);
  const tip = await fetchedTip(repo, defaultBranch);
  if (!tip) throw new PermitError('NOT_FOUND', `The default branch ${defaultBranch} has no commit yet. Push one.`);
  return { policy: await loadPolicyAt(repo, tip), tip };
}

/** The git remote that holds the ledger. */
export function ledgerRemote({ gitlab }: Project, { ledger }: Policy): string {
  return ledger.project ? `${gitlab.connection.host}/${ledger.project}.git` : 'origin';
}
