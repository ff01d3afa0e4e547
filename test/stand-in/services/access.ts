import { type Caller, type Project, ROLES, type User } from '../state.ts';

/** Direct and inherited, each with their highest role. */
export function allMembers({ members, groups }: Pick<Project, 'members' | 'groups'>) {
  const all = new Map(members);
  for (const [user, level] of groups.flatMap((group) => [...group.members]))
    all.set(user, Math.max(level, all.get(user) ?? 0));
  return all;
}

export const roleOf = (project: Project, user: User) =>
  project.awaitingAccess.has(user) ? 0 : (allMembers(project).get(user) ?? 0);

export function callerRole(project: Project, caller: Caller | undefined) {
  if (!caller) return 0;
  const role = roleOf(project, caller.user);
  if (caller.kind === 'flow') return Math.min(role, roleOf(project, caller.human ?? caller.user), ROLES.developer);
  if (caller.kind === 'job' && caller.project !== project) return 0;
  return role;
}

export function canSee(project: Project, caller: Caller | undefined) {
  const { visibility } = project.settings;
  const isInsider = !!caller && caller.user.provisionedBy === undefined;
  return visibility === 'public' || (visibility === 'internal' && isInsider) || callerRole(project, caller) > 0;
}

/** The rules that cover a branch. `*` crosses `/`, and the most permissive rule wins. */
export function protectionsOf(project: Project, branch: string) {
  return project.protectedBranches.filter(({ name }) => {
    const parts = name.split('*').map((part) => part.replace(/[^\w/-]/g, '\\$&'));
    return new RegExp(`^${parts.join('.*')}$`).test(branch);
  });
}

const reaches = (role: number, level: number) => level > 0 && role >= level;

export function canPush(project: Project, user: User, branch: string, role = roleOf(project, user)) {
  const rules = protectionsOf(project, branch);
  if (role < ROLES.developer) return false;
  return rules.length === 0 || rules.some((rule) => reaches(role, rule.push) || rule.pushUserIds.includes(user.id));
}

export function canMerge(project: Project, user: User, branch: string, role = roleOf(project, user)) {
  return (
    canPush(project, user, branch, role) || protectionsOf(project, branch).some((rule) => reaches(role, rule.merge))
  );
}

export function canForcePush(project: Project, branch: string) {
  const rules = protectionsOf(project, branch);
  return rules.length === 0 || rules.some((rule) => rule.allowForcePush);
}
