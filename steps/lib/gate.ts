import { mayAnswer, standingObjections, whyNotApprover, whyObjected } from '../../src/core/decide/approvals.ts';
import { concernsOf } from '../../src/core/decide/concerns.ts';
import { subjectOf } from '../../src/core/decide/entries.ts';
import { pipelineState } from '../../src/core/decide/pipeline-state.ts';
import { sameSubject } from '../../src/core/decide/subject.ts';
import type { InboxEntry } from '../../src/core/model/inbox.ts';
import type { Account } from '../../src/core/model/record-bodies.ts';
import type { Approver } from '../../src/core/model/request.ts';
import { shortSha } from '../../src/core/model/words.ts';
import { isListed } from '../../src/core/policy/fields.ts';
import type { Advised } from './advice.ts';
import type { GateOffer, Shown } from './model.ts';
import { shortDigest } from './short-digest.ts';

/** Who takes part in a session. Either is unset when GitLab does not name them. */
export interface Parties {
  owner?: Approver;
  account?: Account;
}

/** A gate is not offered to someone whose answer could not count. */
export function gateOffer(advised: Advised, parties: Parties, inbox: readonly InboxEntry[]): GateOffer {
  const subject = subjectOf(advised);
  for (const entry of inbox) {
    if (entry.type === 'approval' && sameSubject(entry, subject))
      return { state: 'pending', approver: entry.approver.username };
  }
  const why = whyNoGate(advised, parties);
  return why ? { state: 'closed', why } : { state: 'open', owner: parties.owner?.username ?? '' };
}

export function whyNoGate({ facts }: Advised, { owner, account }: Parties): string | undefined {
  const { approvals, trust } = facts.policy;
  if (!approvals.via.includes('gate')) return 'the policy does not accept approvals at the gate';
  if (account && !isListed(trust.flowAccounts, account))
    return `the policy does not list ${account.username} under trust.flowAccounts; permit catalog install adds it`;
  if (!owner || !facts.request) return 'no person started this session';
  const { request, head } = facts;
  const objections = standingObjections(facts, request);
  const answersOne = objections.some((asked) => mayAnswer(facts, request, asked, { approver: owner, head }));
  const why = whyNotApprover(facts, request, owner) ?? (answersOne ? undefined : whyObjected(objections));
  return why && `only ${owner.username} can answer in this session, and ${why}`;
}

export function shownOf(advised: Advised): Shown {
  const { facts, guardKeys } = advised;
  const { mr, head, target, claimsHash } = subjectOf(advised);
  // The executor takes an approval to have seen all that was known by the time it was recorded.
  const late = concernsOf(facts, pipelineState(facts)).filter(({ since }) => since !== undefined);
  const guards = guardKeys.length > 0 ? [guardKeys.toSorted()] : [];
  const findings = [...guards, ...late.map(({ message }) => message)].map(shortDigest);
  return { mr, head, target: shortDigest(target), claims: shortDigest(claimsHash), findings };
}

/** Why a yes to what was shown is no yes to the merge request as it is now. */
export function whyMoved(shown: Shown, advised: Advised): string | undefined {
  const now = shownOf(advised);
  const { decision, reasons } = advised.verification;
  if (now.mr !== shown.mr) return 'the gate showed another merge request';
  if (now.head !== shown.head)
    return `the gate showed commit ${shortSha(shown.head)}, and the head has since moved to ${shortSha(now.head)}`;
  if (now.target !== shown.target) return 'the target branch changed while the gate waited';
  if (now.claims !== shown.claims) return 'the claims changed while the gate waited';
  if (decision === 'skip' || decision === 'blocked' || decision === 'wait')
    return `while the gate waited, this came up: ${reasons[0]?.message}`;
  const isInformed = now.findings.every((finding) => shown.findings.includes(finding));
  return isInformed ? undefined : 'there are findings now that the gate did not show';
}

/** The same for two sessions that one pipeline started, and different after a retry, a push or an edit. */
export function occasionOf(advised: Advised): string {
  const { facts } = advised;
  const { settledAt, awaited } = pipelineState(facts);
  return shortDigest([subjectOf(advised), facts.request?.draft, settledAt, awaited?.code]);
}
