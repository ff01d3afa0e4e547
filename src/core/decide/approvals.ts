import type { ApprovalStep } from '../model/record-bodies.ts';
import type { Approver, GivenApproval, RequestFacts } from '../model/request.ts';
import type { ChangeRequest } from '../model/review.ts';
import { isListed } from '../policy/fields.ts';
import type { Case, Concern } from './case.ts';
import { agentOfAccount } from './identity.ts';
import { isPerson } from './objections.ts';
import type { PipelineState } from './pipeline-state.ts';
import { guardKey } from './subject.ts';

export interface ApprovalState {
  counted: { step: ApprovalStep; approval: GivenApproval }[];
  /** The step that a person has yet to approve. */
  awaiting?: ApprovalStep;
  /** Standing approvals that do not count, each with why. */
  refused: { approval: GivenApproval; why: string }[];
  /** Once every step is approved: the concerns that this overcame. */
  covered?: string[];
}

export const ACCESS_LEVELS = { developer: 30, maintainer: 40, owner: 50 };

const INDEPENDENT_BY_DEFAULT = ['auth', 'ci', 'permit', 'migrations'];

export function approvalState(facts: Case, pipeline: PipelineState, concerns: readonly Concern[]): ApprovalState {
  const { request, level, policy } = facts;
  const steps: ApprovalStep[] = level === 'assisted' ? policy.approvals.assistedSteps : ['merge'];
  if (!request) return { counted: [], awaiting: 'merge', refused: [] };

  const state: ApprovalState = { counted: [], refused: [] };
  const unused = request.approvals.toSorted((a, b) => Date.parse(a.at) - Date.parse(b.at));
  const objection = whyObjected(standingObjections(facts, request));
  const fault = (approval: GivenApproval, step: ApprovalStep): string | undefined =>
    whyNotApprover(facts, request, approval.approver) ??
    whyNotBound(facts, request, approval) ??
    (step === 'merge' ? (whyNotInformed(facts, approval, pipeline, concerns) ?? objection) : undefined);

  for (const step of steps) {
    // One person has one button: to approve the second step they release it and press again.
    const approval = unused.find((given) => !fault(given, step) && (step === 'ready' || !given.withdrawn));
    if (!approval) {
      const standing = unused.filter((given) => !given.withdrawn);
      return {
        ...state,
        awaiting: step,
        refused: standing.map((given) => ({ approval: given, why: fault(given, step) ?? '' })),
      };
    }
    state.counted.push({ step, approval });
    unused.splice(0, unused.indexOf(approval) + 1);
  }
  return { ...state, covered: concerns.map(({ message }) => message) };
}

export function whyNotApprover(
  { policy, categories }: Case,
  { author, pushers }: RequestFacts,
  approver: Approver,
): string | undefined {
  const { role, accounts } = policy.approvals;
  const listedAs = agentOfAccount(policy, approver);
  const ownsShared = listedAs !== undefined && policy.agents[listedAs]?.shared === true;
  const pushed = pushers.accounts.some(({ id }) => id === approver.id);
  const asked = approver.id === author.id;

  if (!isPerson(policy, approver)) return 'an agent or a bot cannot approve';
  if (approver.accessLevel < ACCESS_LEVELS[role]) return `it takes the role ${role} or higher`;
  if (accounts && !isListed(accounts, approver)) return 'the policy does not list them as an approver';
  if (pushed && !ownsShared) return 'they pushed to this merge request';
  if (asked && pushers.unknown && !ownsShared) return 'they are its author, and it is not known who pushed';
  const independent = categories.find(
    (name) => policy.categories[name]?.independent ?? INDEPENDENT_BY_DEFAULT.includes(name),
  );
  if (independent && (asked || pushed)) return `${independent} needs someone other than the person behind the agent`;
  return undefined;
}

/** People's requests for changes that no approval has answered. */
export function standingObjections(facts: Case, request: RequestFacts): ChangeRequest[] {
  const approvals = request.approvals.filter(({ withdrawn, hasty }) => !withdrawn && !hasty);
  const isAnswered = (asked: ChangeRequest): boolean =>
    approvals.some((given) => Date.parse(given.at) > Date.parse(asked.at) && mayAnswer(facts, request, asked, given));
  return (request.review?.changeRequests ?? []).filter(
    (asked) => isPerson(facts.policy, asked.by) && !asked.withdrawn && !isAnswered(asked),
  );
}

export function mayAnswer(
  facts: Case,
  request: RequestFacts,
  asked: ChangeRequest,
  { approver, head }: Pick<GivenApproval, 'approver' | 'head'>,
): boolean {
  if (approver.id === asked.by.id) return true;
  const isMaintainer = approver.accessLevel >= ACCESS_LEVELS.maintainer && !whyNotApprover(facts, request, approver);
  return isMaintainer && head !== asked.head;
}

export function whyObjected([first]: readonly ChangeRequest[]): string | undefined {
  return (
    first &&
    `${first.by.username} requested changes, which only they can clear, or a Maintainer who approves a later push`
  );
}

function whyNotBound(
  facts: Case,
  request: RequestFacts,
  { via, at, head, patchId, shown, hasty, carried }: GivenApproval,
): string | undefined {
  if (!facts.policy.approvals.via.includes(via))
    return `the policy does not accept approvals by ${via === 'gate' ? 'the gate' : "GitLab's button"}`;
  const isAfter = (time?: string): boolean => time === undefined || Date.parse(at) > Date.parse(time);

  const exact = head === facts.head && (shown !== undefined || isAfter(request.pushedAt));
  const rebased =
    (facts.level !== 'assisted' || carried !== undefined) && patchId !== undefined && patchId === request.patchId;
  if (!exact && !rebased) return 'it was given before the last push';
  if (hasty) return 'it came within two minutes of a push that changed the code, so it may be for the code before';
  if (shown ? shown.target !== request.target : !isAfter(request.retargetedAt))
    return 'the target branch has changed since';
  if (shown ? shown.claimsHash !== facts.claimsHash : !isAfter(request.editedAt))
    return 'the description has changed since';
  return undefined;
}

function whyNotInformed(
  facts: Case,
  { at, shown, carried }: GivenApproval,
  pipeline: PipelineState,
  concerns: readonly Concern[],
): string | undefined {
  const given = Date.parse(at);
  if (facts.level === 'assisted' && !carried && (pipeline.awaited || given <= pipeline.settledAt))
    return 'at assisted it has to follow the pipeline';
  const unseen = shown && facts.guards.find((guard) => !shown.guards.includes(guardKey(guard)));
  if (unseen) return `the gate did not show the guard ${unseen.guard}`;
  const fresh = carried && facts.guards.find((guard) => !carried.includes(guardKey(guard)));
  if (fresh) return `the guard ${fresh.guard} has found more since the rebase`;
  const later = concerns.find(
    ({ since, message }) => since !== undefined && given <= since && !carried?.includes(message),
  );
  return later && `it was given before this was known: ${later.message}`;
}
