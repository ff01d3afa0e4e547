import { isHoldLabel, isHoldTitle } from '../formats/hold-marks.ts';
import type { Participant, ThreadComment } from '../model/review.ts';
import { listOf } from '../model/words.ts';
import { isListed } from '../policy/fields.ts';
import type { Policy } from '../policy/schema.ts';
import type { Case, Concern, Obstacle } from './case.ts';
import { agentOfAccount } from './identity.ts';

/** A shared account is a person's own, so its word is a person's. */
export function isPerson(policy: Policy, account: Participant): boolean {
  const agent = agentOfAccount(policy, account);
  const isAgent = agent !== undefined && !policy.agents[agent]?.shared;
  return !account.bot && !isAgent && !isListed(policy.trust.flowAccounts, account);
}

/** What makes a merge request wait at every level. No approval overrides these. */
export function* holdsOf(facts: Case): Generator<Obstacle> {
  const { request, policy } = facts;
  if (!request) return;
  const comments = request.review?.comments?.filter(({ by }) => isPerson(policy, by)) ?? [];
  const open = comments.filter(({ resolved }) => !resolved);
  if (open.length > 0) {
    const message = `a thread with a comment by ${namesOf(open.map(({ by }) => by))} is unresolved`;
    yield { code: 'open_thread', message, next: 'A person has to resolve the thread.' };
  }
  const brushedOff = comments.filter((comment) => isResolvedByAgent(facts, comment));
  if (brushedOff.length > 0) {
    const resolvers = namesOf(brushedOff.flatMap(({ resolvedBy }) => resolvedBy ?? []));
    yield {
      code: 'open_thread',
      message: `a thread with a comment by ${namesOf(brushedOff.map(({ by }) => by))} was resolved by ${resolvers}, and an agent or a bot cannot settle it`,
      next: 'If it is settled, a person has to reopen the thread and resolve it again.',
    };
  }
  const labels = request.review?.labels.filter(isHoldLabel) ?? [];
  if (labels.length > 0)
    yield {
      code: 'hold_label',
      message: `it is labelled ${listOf(labels)}`,
      next: 'Remove the label when it may merge.',
    };
  if (isHoldTitle(request.title))
    yield {
      code: 'hold_title',
      message: 'its title asks not to merge it',
      next: 'Change the title when it may merge.',
    };
}

function isResolvedByAgent(facts: Case, { by, resolved, resolvedBy }: ThreadComment): boolean {
  return resolved && resolvedBy !== undefined && resolvedBy.id !== by.id && mayBeAgent(facts, resolvedBy);
}

/** On the agent's own merge request, what its shared account does may be the agent's doing. */
export function mayBeAgent({ policy, identity }: Case, account: Participant): boolean {
  const isOwn = identity.agent !== undefined && agentOfAccount(policy, account) === identity.agent;
  return isOwn || !isPerson(policy, account);
}

export function* reviewConcerns(facts: Case): Generator<Concern> {
  const { request, policy, level } = facts;
  if (!request?.review) return;
  const { comments, changeRequests, pending, lifted } = request.review;
  if (!comments) {
    const message = 'this token may not read its threads, so an objection would go unseen';
    yield { code: 'threads_unread', message, next: 'Use a token that may read its comments.' };
  }
  // On the Free tier GitLab shows a request for changes and merges all the same.
  for (const { by, at } of changeRequests) {
    const next = `Make the changes, and have ${isPerson(policy, by) ? `${by.username} or a Maintainer` : 'a person'} approve them.`;
    yield { code: 'changes_requested', message: `${by.username} requested changes`, next, since: Date.parse(at) };
  }
  // An agent that rewrites the title, the labels or the reviewers can drop a person's mark without meaning to.
  for (const { mark, setBy, by, at } of lifted) {
    if (!isPerson(policy, setBy) || !mayBeAgent(facts, by)) continue;
    const message = `${by.username} removed ${mark}, which ${setBy.username} had set`;
    yield { code: 'mark_lifted', message, next: 'A person has to restore it, or approve.', since: Date.parse(at) };
  }
  const asked = pending.filter((reviewer) => isPerson(policy, reviewer));
  if (level === 'hands_off' && asked.length > 0) {
    const next = 'Wait for the review, or have a person approve.';
    yield { code: 'review_pending', message: `the review asked of ${namesOf(asked)} is not yet given`, next };
  }
}

function namesOf(accounts: readonly Participant[]): string {
  return listOf([...new Set(accounts.map(({ username }) => username))]);
}
