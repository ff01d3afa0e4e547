import { isDeepStrictEqual } from 'node:util';
import { PermitError } from '../model/errors.ts';
import { listOf } from '../model/words.ts';
import { ceilingOf, requiredClaims } from '../policy/categories.ts';
import { defaultPolicy } from '../policy/default.ts';
import { GROUP_ONLY, type GroupMember } from '../policy/group.ts';
import { ruleProblems } from '../policy/rules.ts';
import { Policy, type WrittenPolicy } from '../policy/schema.ts';
import { STRICTER } from './stricter.ts';

export interface MemberPolicy {
  policy: Policy;
  /** The keys of the project's own policy that would loosen the group's, and so give way to it. */
  overruled: string[];
}

type Tree = Record<string, unknown>;

/** What holds in one project of a group. `own` is its policy file, if it has one. */
export function memberPolicy(
  { group: settings, ...group }: Policy,
  member: GroupMember,
  own?: WrittenPolicy,
): MemberPolicy {
  const merged: Tree = structuredClone({ ...group, production: undefined });
  const overruled: string[] = [];
  const added: [name: string, globs: string[]][] = [];
  for (const path of own ? keysOf(own.written) : []) {
    const [section = '', name = '', field] = path;
    const key = path.join('.');
    const [mine, theirs] = [valueAt(own?.policy, path), inForceAt(group, path)];
    if (GROUP_ONLY.includes(section) || mine === undefined) continue;
    if (field === 'paths' && isDeepStrictEqual(mine, theirs)) continue;
    if (settings?.mayLoosen.some((free) => `${key}.`.startsWith(`${free}.`))) setAt(merged, path, mine);
    else if (section === 'categories' && field === 'paths') added.push([name, mine as string[]]);
    else if (section === 'agents' && !Object.hasOwn(group.agents, name)) overruled.push(`agents.${name}`);
    else {
      const rule = STRICTER[key] ?? STRICTER[`${section}.*.${field}`];
      const value = rule ? rule(mine as never, theirs as never) : theirs;
      if (rule) setAt(merged, path, value);
      if (!isDeepStrictEqual(value, mine) && !isAmong(mine, theirs, section)) overruled.push(key);
    }
  }

  const parsed = Policy.safeParse(merged);
  const isOfAddedPaths = ({ path }: { path: readonly PropertyKey[] }): boolean =>
    path.length === 2 && path[0] === 'categories' && added.some(([name]) => name === path[1]);
  const [problem] = parsed.error?.issues ?? ruleProblems(parsed.data as Policy).filter((each) => !isOfAddedPaths(each));
  if (problem || !parsed.success) {
    const cause = `${problem?.path.join('.')}: ${problem?.message}`;
    throw new PermitError(
      'POLICY_INVALID',
      `The policy of ${member.path} clashes with its group's, at ${cause}. Correct it.`,
    );
  }
  const policy: Policy = {
    ...parsed.data,
    trust: { ...group.trust, keys: [...group.trust.keys, ...(member.keys ?? [])] },
    ledger: { project: member.ledger },
  };
  for (const [name, globs] of added) {
    // Work on other files would earn in such a category, and then merge its real files alone.
    if (ceilingOf(policy, name) === 'hands_off') overruled.push(`categories.${name}.paths`);
    else {
      policy.categories[name] ??= { paths: [], exclude: [] };
      policy.addedPaths = { ...policy.addedPaths, [name]: globs };
    }
  }
  policy.unheededSettings = differences((own?.policy ?? defaultPolicy()).verifiers, policy.verifiers);
  return { policy, overruled: [...new Set(overruled)] };
}

/** By verifier, for those that have any. */
function differences(own: Policy['verifiers'], inForce: Policy['verifiers']): Record<string, string[]> {
  const found: Record<string, string[]> = {};
  for (const name of Object.keys(inForce)) {
    const [mine, theirs] = [valueAt(own, [name]) as Tree, valueAt(inForce, [name]) as Tree];
    const keys = Object.keys({ ...mine, ...theirs }).filter((key) => !isDeepStrictEqual(mine[key], theirs[key]));
    if (keys.length > 0) found[name] = keys.map((key) => `verifiers.${name}.${key}`);
  }
  return found;
}

export function overruledNotice(keys: readonly string[]): string {
  return `The group's policy overrules the project's own in ${listOf(keys, 8)}.`;
}

function isTree(value: unknown): value is Tree {
  return value instanceof Object && !Array.isArray(value);
}

/** A list is one value. */
function keysOf(value: unknown, above: readonly string[] = []): (readonly string[])[] {
  return isTree(value) ? Object.entries(value).flatMap(([key, inner]) => keysOf(inner, [...above, key])) : [above];
}

function valueAt(root: unknown, path: readonly string[]): unknown {
  return path.reduce((value, key) => (isTree(value) && Object.hasOwn(value, key) ? value[key] : undefined), root);
}

/** A category that a policy leaves out still has a ceiling and required claims. */
function inForceAt(policy: Policy, path: readonly string[]): unknown {
  const [section, name = '', field] = path;
  if (section === 'categories' && field === 'ceiling') return ceilingOf(policy, name);
  return section === 'categories' && field === 'requires' ? requiredClaims(policy, [name]) : valueAt(policy, path);
}

function setAt(root: Tree, [key = '', ...rest]: readonly string[], value: unknown): void {
  if (rest.length === 0) root[key] = value;
  else {
    if (!Object.hasOwn(root, key) || !isTree(root[key])) root[key] = {};
    setAt(root[key] as Tree, rest, value);
  }
}

/** A project lists the accounts that an agent has there, and the group those that it has anywhere. */
function isAmong(mine: unknown, theirs: unknown, section: string): boolean {
  return (
    section === 'agents' && Array.isArray(mine) && Array.isArray(theirs) && mine.every((item) => theirs.includes(item))
  );
}
