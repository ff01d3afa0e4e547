import { hasCode, messageOf, PermitError } from '../../core/model/errors.ts';
import { CONTROL_NAME, memberAt, membersOf } from '../../core/policy/group.ts';
import { loadPolicyFile } from '../gather/policy.ts';
import { type GroupPolicy, type Project, withMirror } from '../gather/project.ts';
import { connect, type GitLab, ifAllowed } from '../gitlab/client.ts';
import { resolveAddress } from '../gitlab/connection.ts';
import { showProject } from '../gitlab/projects.ts';
import { fetchGroup, type GroupNow } from './store.ts';

export interface Group {
  path: string;
  control: Project;
}

/** `address` is a group's path or URL. */
export function reachGroup(address: string, env: NodeJS.ProcessEnv): { gitlab: GitLab; path: string } {
  const { connection, project } = resolveAddress(address.replace(/\/+$/, ''), env);
  return { gitlab: connect(connection), path: project.replace(/^groups\//, '') };
}

export async function withGroup<T>(
  address: string,
  env: NodeJS.ProcessEnv,
  work: (group: Group) => Promise<T>,
): Promise<T> {
  const { gitlab, path } = reachGroup(address, env);
  const info = await ifAllowed(showProject(gitlab, `${path}/${CONTROL_NAME}`));
  if (!info) {
    const next = gitlab.connection.token
      ? `Run \`permit init --group ${path}\`, or ask for access to it`
      : (gitlab.connection.withheld ?? 'Set GITLAB_TOKEN');
    throw new PermitError('NOT_FOUND', `Cannot see the control project ${path}/${CONTROL_NAME}. ${next}.`);
  }
  return withMirror(gitlab, info, (control) => work({ path: control.path.replace(/\/[^/]+$/, ''), control }));
}

/** What a command gave for each project of a group. */
export interface ForEachMember<T> {
  group: string;
  /** Why nothing merges in any of them. */
  frozen?: string;
  projects: (T & { project: string })[];
  /** The projects for which it failed. That stops no other. */
  failures: { project: string; message: string }[];
}

export interface GroupOptions {
  group: string;
  /** Only this project of the group. */
  url?: string;
  repo?: string;
  /** A file to try in place of the group's policy. */
  policy?: string;
  env?: NodeJS.ProcessEnv;
}

/** For the commands that only read. `url` is what a command for one project takes. */
export function forEachMember<T>(
  options: GroupOptions,
  work: (member: { url: string; path: string; inGroup: GroupPolicy }) => Promise<T>,
): Promise<ForEachMember<T>> {
  const { env = process.env } = options;
  if (options.repo !== undefined)
    throw new PermitError('USAGE', 'Both --group and --repo are given. Pass one of them.');
  return withGroup(options.group, env, async ({ path: group, control }) => {
    const tried = options.policy === undefined ? undefined : await loadPolicyFile(options.policy);
    const now = await fetchGroup(control);
    // A policy that is being tried keeps the group's list of projects, unless it has its own.
    const inGroup = {
      control: control.path,
      policy: tried ? { ...tried, group: tried.group ?? now.policy.group } : now.policy,
    };
    const result: ForEachMember<T> = { group, frozen: frozenBy(now), projects: [], failures: [] };
    for (const path of chosenPaths(inGroup, options.url, env)) {
      try {
        const url = `${control.gitlab.connection.host}/${path}`;
        result.projects.push({ ...(await work({ url, path, inGroup })), project: path });
      } catch (error) {
        if (hasCode(error, 'UNAUTHORIZED', 'CANCELLED')) throw error;
        result.failures.push({ project: path, message: messageOf(error) });
      }
    }
    return result;
  });
}

/** All of a group's projects, or the one that is named. */
export function chosenPaths(
  { control, policy }: GroupPolicy,
  only: string | undefined,
  env: NodeJS.ProcessEnv,
): string[] {
  if (only === undefined) return membersOf(policy).map(({ path }) => path);
  const { project } = resolveAddress(only, env);
  const member = memberAt(policy, project);
  if (!member) throw new PermitError('USAGE', `${control} does not list ${project}. Add it under group.projects.`);
  return [member.path];
}

function frozenBy({ freeze }: GroupNow): string | undefined {
  return freeze && `${freeze.reason}${freeze.by ? ` (by ${freeze.by.username})` : ''}`;
}
