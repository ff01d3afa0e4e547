import { isClaimName, nearestClaim } from '../claims/index.ts';
import { parseClaim } from '../formats/claim-item.ts';
import { isBuiltIn, NEVER_HANDS_OFF } from './categories.ts';
import { accountKey } from './fields.ts';
import { CONTROL_NAME, GROUP_ONLY, membersOf } from './group.ts';
import { isRepairAccount } from './repair-account.ts';
import { Policy } from './schema.ts';

export interface PolicyProblem {
  path: readonly PropertyKey[];
  message: string;
}

/** What is wrong with a policy whose every field is well formed. */
export function ruleProblems(policy: Policy): PolicyProblem[] {
  return [...categoryProblems(policy), ...agentProblems(policy), ...groupProblems(policy), ...repairProblems(policy)];
}

function* categoryProblems({ categories }: Policy): Generator<PolicyProblem> {
  for (const [name, { ceiling, exclude, paths, requires = [] }] of Object.entries(categories)) {
    const path = ['categories', name];
    if (NEVER_HANDS_OFF.includes(name) && ceiling === 'hands_off') {
      yield { path: [...path, 'ceiling'], message: `${name} can never be hands_off` };
    }
    if (NEVER_HANDS_OFF.includes(name) && exclude.length > 0) {
      yield { path: [...path, 'exclude'], message: `nothing can be taken out of ${name}` };
    }
    // A stored policy may have a `Payments` of its own, from before that category was built in.
    const isOwnPayments = name.toLowerCase() === 'payments' && paths.length > 0;
    if (!isBuiltIn(name) && isBuiltIn(name.toLowerCase()) && !isOwnPayments) {
      yield { path, message: `the built-in category is spelt ${name.toLowerCase()}` };
    }
    if (!isBuiltIn(name) && paths.length === 0) yield { path, message: 'not a built-in category, so it needs paths' };
    yield* claimProblems(requires, [...path, 'requires']);
  }
}

function* agentProblems({ agents, trust }: Policy): Generator<PolicyProblem> {
  const owners = new Map(trust.flowAccounts.map((account) => [accountKey(account), 'trust.flowAccounts']));
  for (const [name, { accounts, duoFlows, standingClaims, shared }] of Object.entries(agents)) {
    const path = ['agents', name];
    if (accounts.length + duoFlows.length === 0) yield { path, message: 'an agent needs accounts or duoFlows' };
    if (shared && standingClaims.length > 0) {
      yield {
        path: [...path, 'standingClaims'],
        message: "on a shared account these would cover the person's own work",
      };
    }
    for (const key of [...accounts.map(accountKey), ...duoFlows]) {
      if (owners.has(key)) yield { path, message: `${key} is already listed under ${owners.get(key)}` };
      owners.set(key, `agents.${name}`);
    }
    yield* claimProblems(standingClaims, [...path, 'standingClaims']);
  }
}

function* groupProblems(policy: Policy): Generator<PolicyProblem> {
  const seen = new Set<string>();
  for (const [index, member] of membersOf(policy).entries()) {
    const [path, name] = [['group', 'projects', index], member.path.toLowerCase()];
    if (seen.has(name)) yield { path, message: `${member.path} is listed twice` };
    if (name.endsWith(`/${CONTROL_NAME}`)) yield { path, message: 'people merge in a control project: leave it out' };
    seen.add(name);
  }
  const sections = Object.keys(Policy.shape).filter((name) => !GROUP_ONLY.includes(name));
  for (const [index, key] of (policy.group?.mayLoosen ?? []).entries())
    if (!sections.includes(key.split('.')[0] ?? ''))
      yield { path: ['group', 'mayLoosen', index], message: `expected a key under one of ${sections.join(', ')}` };
}

function* repairProblems({ agents, trust }: Policy): Generator<PolicyProblem> {
  const pushes = 'is the repair flow, which pushes what a model wrote';
  for (const [index, account] of trust.flowAccounts.entries())
    if (isRepairAccount(account))
      yield {
        path: ['trust', 'flowAccounts', index],
        message: `${account} ${pushes} and so must not record approvals`,
      };
  for (const [name, { accounts }] of Object.entries(agents))
    for (const account of accounts.filter(isRepairAccount))
      yield { path: ['agents', name, 'accounts'], message: `${account} ${pushes} and always needs a person` };
}

function* claimProblems(claims: readonly string[], path: PropertyKey[]): Generator<PolicyProblem> {
  for (const [index, text] of claims.entries()) {
    const name = parseClaim(text)?.claim ?? text;
    if (
      text
        .split(/[\s,;]+/)
        .slice(1)
        .some(isClaimName)
    ) {
      yield { path: [...path, index], message: 'give each claim its own list item' };
    }
    if (isClaimName(name)) continue;
    yield {
      path: [...path, index],
      message: `unknown claim ${name} (nearest: ${nearestClaim(name)})`,
    };
  }
}
