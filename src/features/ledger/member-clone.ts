import { memberPolicy } from '../../core/group/member-policy.ts';
import { PermitError } from '../../core/model/errors.ts';
import { type GroupMember, membersOf } from '../../core/policy/group.ts';
import type { Policy } from '../../core/policy/schema.ts';
import { readPolicyAt } from '../../io/gather/policy.ts';
import { type Repository, tryGit } from '../../io/git/repository.ts';
import { findDefaultBranch } from '../../io/git/revisions.ts';

/** What holds in a clone of one of a group's projects, as the group's executor would work it out. */
export async function policyOfClone(repo: Repository, group: Policy): Promise<Policy> {
  const [member, branch] = await Promise.all([findMember(repo, membersOf(group)), findDefaultBranch(repo)]);
  const own = branch && (await readPolicyAt(repo, branch.commit));
  return memberPolicy(group, member, own).policy;
}

async function findMember(repo: Repository, members: readonly GroupMember[]): Promise<GroupMember> {
  const { stdout } = await tryGit(repo, ['remote', 'get-url', 'origin']);
  const origin = `/${stdout
    .toString()
    .trim()
    .toLowerCase()
    .replace(/(\.git)?\/?$/, '')
    .replaceAll(':', '/')}`;
  const [member] = members
    .filter(({ path, ledger = path }) => [path, ledger].some((name) => origin.endsWith(`/${name.toLowerCase()}`)))
    .sort((one, other) => other.path.length - one.path.length);
  if (member) return member;
  // Only its retired keys set one project's ledger apart from another's.
  if (!members.some(({ keys }) => keys)) return { path: 'this project' };
  throw new PermitError(
    'USAGE',
    "This clone's origin is none of the group's projects, so its retired keys are not known. Set origin to the project's URL.",
  );
}
