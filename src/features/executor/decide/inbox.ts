import { agentOfAccount } from '../../../core/decide/identity.ts';
import type { InboxEntry, Order } from '../../../core/model/inbox.ts';
import { type Entry, type LedgerRecord, ofType } from '../../../core/model/record.ts';
import type { Account } from '../../../core/model/record-bodies.ts';
import type { Approver } from '../../../core/model/request.ts';
import { isUntrue } from '../../../core/model/verification.ts';
import { isListed } from '../../../core/policy/fields.ts';
import type { Policy } from '../../../core/policy/schema.ts';

const MAINTAINER = 40;

/** Why this account may not give that order. */
export function whyNotOrderedBy(member: Approver, type: Order['type'], policy: Policy): string | undefined {
  if (member.accessLevel < MAINTAINER) return `${member.username} is no Maintainer`;
  const agent = agentOfAccount(policy, member);
  const isAgent = agent !== undefined && (type === 'pardon' || !policy.agents[agent]?.shared);
  return isAgent || isListed(policy.trust.flowAccounts, member)
    ? `${member.username} is an agent's or a flow's account`
    : undefined;
}

/** The records that a pardon can withdraw. */
export function pardonable(records: readonly LedgerRecord[]): LedgerRecord[] {
  const contradicted = ofType(records, 'verification').filter(({ body }) => body.claims.some(isUntrue));
  return [
    ...contradicted,
    ...records.filter(({ type }) => ['revert', 'breakage', 'rejection', 'revoke', 'group_demotion'].includes(type)),
  ];
}

/** The record for an entry that needs no second judgement. */
export function admittedEntry(
  entry: Exclude<InboxEntry, { type: 'verification' }>,
  push: { by: Account; at: number; inbox: string },
  records: readonly LedgerRecord[],
): Entry {
  const { by, at, inbox } = push;
  switch (entry.type) {
    case 'approval': {
      const { mr, head, target, claimsHash, guards, approver } = entry;
      return {
        type: 'approval',
        body: { mr, head, target, claimsHash, guards, approver, via: 'gate', at: new Date(at).toISOString(), inbox },
      };
    }
    case 'revoke':
      return {
        type: 'revoke',
        body: { agent: entry.agent, categories: entry.categories, reason: entry.reason, by, inbox },
      };
    case 'freeze':
      return { type: 'freeze', body: { lifted: entry.lifted, reason: entry.reason, by, inbox } };
    case 'pardon': {
      const known = new Set(pardonable(records).map(({ seq }) => seq));
      return {
        type: 'pardon',
        body: { withdraws: entry.withdraws.filter((seq) => known.has(seq)), reason: entry.reason, by, inbox },
      };
    }
  }
}
