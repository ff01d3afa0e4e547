import { forbidden, Refusal } from '../errors.ts';
import { type Group, type Instance, inBackground, type Project, type User } from '../state.ts';
import { allMembers, roleOf } from './access.ts';
import { groupsAbove } from './accounts.ts';

export const projectsIn = (gl: Instance, group: Group) => gl.projects.filter(({ groups }) => groups.includes(group));

export const groupMembers = (gl: Instance, { members, path }: Group) =>
  allMembers({ members, groups: groupsAbove(gl, path) });

/** app/models/member.rb: the row is there at once, and a background job grants the access to each project. */
export async function addMember(gl: Instance, to: Project | Group, user: User, level: number, byRole: number) {
  if (to.members.has(user)) throw new Refusal(409, 'Member already exists');
  const within = [to, ...groupsAbove(gl, to.path)].map(({ id }) => id);
  if (level > byRole || !within.includes(user.provisionedBy ?? to.id)) throw forbidden();
  const newTo = ('dir' in to ? [to] : projectsIn(gl, to)).filter((project) => roleOf(project, user) === 0);
  to.members.set(user, level);
  for (const { awaitingAccess } of newTo) awaitingAccess.add(user);
  await inBackground(gl, 'access', () => newTo.map(({ awaitingAccess }) => awaitingAccess.delete(user)));
}
