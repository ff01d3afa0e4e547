import type { Account } from '../model/record-bodies.ts';
import type { Pushers } from '../model/request.ts';
import { isListed } from '../policy/fields.ts';
import { isRepairAccount } from '../policy/repair-account.ts';
import type { Policy } from '../policy/schema.ts';

export interface Identity {
  agent?: string;
  /** Every push is known to be that agent's. */
  alone: boolean;
  isAgent(account: Account | undefined): boolean;
}

export function agentOfAccount({ agents }: Policy, account: Account): string | undefined {
  return Object.entries(agents).find(([, { accounts }]) => isListed(accounts, account))?.[0];
}

/** From who pushed, never from the author, an email, a label or a branch name. */
export function identify(pushers: Pushers | undefined, policy: Policy, wroteClaims: boolean): Identity {
  const { accounts = [], ofHead, duoFlow = '', unknown } = pushers ?? {};
  const byFlow = Object.entries(policy.agents).find(([, { duoFlows }]) => duoFlows.includes(duoFlow))?.[0];
  const agentOf = (account: Account | undefined): string | undefined => {
    if (account && isRepairAccount(account.username)) return undefined;
    const name = account && (agentOfAccount(policy, account) ?? (account.id === ofHead?.id ? byFlow : undefined));
    return name && policy.agents[name]?.shared && !wroteClaims ? undefined : name;
  };
  const agent = [ofHead, ...accounts].map(agentOf).find(Boolean);
  const isAgent = (account: Account | undefined): boolean => agent !== undefined && agentOf(account) === agent;
  return { agent, alone: agent !== undefined && !unknown && accounts.every(isAgent), isAgent };
}
