import * as z from 'zod';
import { Account } from '../../core/model/record-bodies.ts';
import type { Approver } from '../../core/model/request.ts';
import { connect, type GitLab, ifAllowed, parsed } from './client.ts';

/** A project as the API addresses it. */
export interface ProjectRef {
  gitlab: GitLab;
  id: number;
}

/** The same project, reached with another token. */
export function withToken({ gitlab, id }: ProjectRef, token: string): ProjectRef {
  return { id, gitlab: connect({ ...gitlab.connection, token }) };
}

export const ProjectInfo = z.object({
  id: z.int(),
  path_with_namespace: z.string(),
  web_url: z.string(),
  default_branch: z.string().nullish(),
  ci_config_path: z.string().nullish(),
});
export type ProjectInfo = z.infer<typeof ProjectInfo>;

export function showProject(gitlab: GitLab, pathOrId: string | number): Promise<ProjectInfo> {
  return parsed(ProjectInfo, gitlab.api.Projects.show(pathOrId));
}

/** A flow's token may ask this, though it may not list the rules. */
export async function isProtectedBranch({ gitlab, id }: ProjectRef, name: string): Promise<boolean> {
  const branch = await ifAllowed(parsed(z.object({ protected: z.boolean() }), gitlab.api.Branches.show(id, name)));
  return branch?.protected === true;
}

export function currentUser({ api }: GitLab): Promise<Account> {
  return parsed(Account, api.Users.showCurrentUser());
}

export async function findUser({ api }: GitLab, username: string): Promise<Account | undefined> {
  return (await parsed(z.array(Account), api.Users.all({ username })))[0];
}

export function showUser({ api }: GitLab, id: number): Promise<Account> {
  return parsed(Account, api.Users.show(id));
}

/** GitLab's names for the users behind project and group tokens, and for service accounts. */
const BOT_NAME = /^(project|group)_\d+_bot|^service_account_/;

const Profile = z.object({ bot: z.boolean().optional() });

/** The answer never changes, GitLab rations it, and a group's projects share their people. */
const lookedUp = new WeakMap<GitLab, Map<number, z.infer<typeof Profile>>>();

/** `ifUnseen` is the answer for an account that we may not look up, unless its name tells. */
export async function isBot(gitlab: GitLab, { id, username }: Account, ifUnseen = true): Promise<boolean> {
  const known = lookedUp.get(gitlab) ?? new Map<number, z.infer<typeof Profile>>();
  const user = known.get(id) ?? (await ifAllowed(parsed(Profile, gitlab.api.Users.show(id))));
  if (user) lookedUp.set(gitlab, known.set(id, user));
  return user?.bot ?? ((user === undefined && ifUnseen) || BOT_NAME.test(username));
}

const Member = Account.extend({ access_level: z.int(), state: z.string().default('active') });

/** With today's role, inherited or direct. */
export async function lookUpMember({ gitlab, id }: ProjectRef, account: Account): Promise<Approver> {
  const member = await ifAllowed(
    parsed(Member, gitlab.api.ProjectMembers.show(id, account.id, { includeInherited: true })),
  );
  const known = { id: account.id, username: member?.username ?? account.username };
  return {
    ...known,
    bot: await isBot(gitlab, known),
    accessLevel: member?.state === 'active' ? member.access_level : 0,
  };
}
