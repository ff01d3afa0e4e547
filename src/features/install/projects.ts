import { PermitError } from '../../core/model/errors.ts';
import { MAINTAINER, type SetupFinding } from '../../core/model/setup.ts';
import { hasOwnExecutor, memberAt } from '../../core/policy/group.ts';
import type { Policy } from '../../core/policy/schema.ts';
import { findGroupPolicy, type Project, withProject } from '../../io/gather/project.ts';
import type { Repository } from '../../io/git/repository.ts';
import { ifAllowed } from '../../io/gitlab/client.ts';
import { resolveAddress } from '../../io/gitlab/connection.ts';
import { currentUser, lookUpMember, showProject } from '../../io/gitlab/projects.ts';
import { defaultBranchFiles } from './gather/file-source.ts';
import type { Projects } from './gather/installation.ts';
import { originAddress } from './origin.ts';

export interface SetupOptions {
  /** The project's URL or path. Default: the checkout's origin. */
  project?: string;
  repo?: string;
  env?: NodeJS.ProcessEnv;
}

const SET_TOKEN =
  "Set GITLAB_TOKEN to a Maintainer's token with the api scope (off gitlab.com, set GITLAB_HOST too), and run this again.";

function outOfReach(why: string, fix: string): SetupFinding {
  return { check: 'gitlab', status: 'unknown', message: `GitLab's settings were left out: ${why}`, fix };
}

/** The project's address, or why GitLab is left out. With a token, a project that cannot be told is an error. */
export async function findAddress(
  { project, env = process.env }: SetupOptions,
  checkout: () => Promise<Repository>,
): Promise<string | SetupFinding> {
  if (!env.GITLAB_TOKEN?.trim()) {
    if (project === undefined) return outOfReach('there is no token', SET_TOKEN);
    throw new PermitError('UNAUTHORIZED', `There is no token for ${project}. ${SET_TOKEN}`);
  }
  const address = project ?? (await originAddress(await checkout(), env));
  const { withheld } = resolveAddress(address, env).connection;
  if (withheld) throw new PermitError('USAGE', `${withheld}.`);
  return address;
}

/** A second executor would sign the same ledger with a key that the group's does not know. */
export async function refuseGroupMember(project: Project, own: Policy, command: 'init' | 'doctor'): Promise<void> {
  if (own.group)
    throw new PermitError(
      'USAGE',
      `${project.path} is a group's control project. Run \`permit ${command} --group ${project.path.replace(/\/[^/]+$/, '')}\`.`,
    );
  const group = await findGroupPolicy(project);
  if (!group || hasOwnExecutor(own, memberAt(group.policy, project.path))) return;
  const next = `permit ${command} --group ${group.control.replace(/\/[^/]+$/, '')}`;
  throw new PermitError('USAGE', `${project.path} is gated by ${group.control}. Run \`${next}\`.`);
}

/** Opens the projects that the policy names beside the gated one, or gives the reason why they cannot be set up. */
export function withProjects<T>(
  project: Project,
  policy: Policy,
  env: NodeJS.ProcessEnv,
  work: (projects: Projects | SetupFinding) => Promise<T>,
): Promise<T> {
  const open = async (
    path: string | undefined,
    known: Project[],
    then: (opened: Project) => Promise<T>,
  ): Promise<T> => {
    if (path === undefined) return then(project);
    const same = known.find((each) => each.path.toLowerCase() === path.toLowerCase());
    if (same) return then(same);
    if (await ifAllowed(showProject(project.gitlab, path))) return withProject(path, env, then);
    return work(
      outOfReach(
        `the policy names ${path}, which this token cannot see`,
        'Create that project with a first commit, or ask one of its Maintainers to run this.',
      ),
    );
  };
  return open(policy.executor.project, [project], (home) =>
    open(policy.ledger.project, [project, home], async (ledger) => {
      const projects = { project, home, ledger };
      return work((await findObstacle(projects)) ?? projects);
    }),
  );
}

async function findObstacle({ project, home, ledger }: Projects): Promise<SetupFinding | undefined> {
  const user = await currentUser(project.gitlab);
  for (const each of new Set([project, home, ledger]))
    if ((await lookUpMember(each, user)).accessLevel < MAINTAINER)
      return outOfReach(`@${user.username} is no Maintainer of ${each.path}`, SET_TOKEN);
  // GitLab makes the first branch that is pushed the default one.
  for (const each of new Set([project, home]))
    if (!(await defaultBranchFiles(each)))
      return outOfReach(`${each.path} has no commit yet`, `Push one to ${each.defaultBranch}, and run this again.`);
  return undefined;
}
