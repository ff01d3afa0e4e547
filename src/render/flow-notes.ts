import { type Evidence, isPresent } from '../model/evidence.ts';
import type { Advice, GateOffer } from '../model/flow.ts';
import type { Verdict } from '../model/verdict.ts';
import { clip, shortSha } from '../model/words.ts';
import { code, link, text } from './markdown.ts';
import { renderNote } from './note.ts';
import { oneLineJson } from './verdict.ts';

/** The ways to approve that the policy accepts. */
type Via = readonly ('gate' | 'gitlab')[];

export const UNIDENTIFIED = 'agent and level left to the executor';

export function renderAdviceNote({ verification, identified }: Advice, via: Via, offer?: GateOffer): string {
  const standing = "This is the flow's advice. The executor verifies again, and only it merges.";
  const again =
    verification.decision === 'wait'
      ? "An agent's push or pipeline starts no flow, so mention this one when the wait is over."
      : '';
  return renderNote(verification, {
    who: identified ? undefined : UNIDENTIFIED,
    footer: [offer ? aboutGate(offer, via) : again, standing].filter(Boolean).join('\n\n'),
  });
}

function aboutGate(offer: GateOffer, via: Via): string {
  if (offer.state === 'pending') return `An approval by ${code(offer.approver)} is waiting for the executor.`;
  if (offer.state === 'closed') return `This session opens no gate: ${text(offer.why)}. ${howToApprove(via)}`;
  const session = link('this session', offer.sessionUrl);
  return `The gate of ${session} asks ${code(offer.owner)}, who alone can answer it. ${howToApprove(via)}`;
}

function howToApprove(via: Via): string {
  const ways = { gate: 'mention this flow for a gate of their own', gitlab: 'press Approve' };
  return `A person who may approve can ${via.map((way) => ways[way]).join(', or ')}.`;
}

export function renderApproved(approver: string, head: string, observing: boolean): string {
  const then = observing
    ? 'The policy is in observe mode, so the executor records this and a person merges.'
    : "The executor checks the approver's role, verifies again, and merges once nothing else is needed.";
  return `### Permit Gate: approved at the gate\n\nThe approval by ${code(approver)} covers commit ${code(shortSha(head))}.\n\n**Next:** ${then}`;
}

export function renderNotApproved(why: string): string {
  return `### Permit Gate: not approved\n\nNothing was recorded: ${text(why)}.\n\n**Next:** Mention this flow to see the merge request as it is now.`;
}

export function renderFailure(what: string, cause: string | undefined, sessionUrl?: string): string {
  const next = `Look at ${link('the session', sessionUrl)}, and mention this flow to try again. The executor does not depend on it.`;
  const because = cause ? `Cause: ${text(clip(cause, 600))}` : 'It crashed, was refused or ran out of time.';
  return `### Permit Gate: the flow failed\n\n${what} ${because}\n\n**Next:** ${next}`;
}

export function renderVerdictsNote(head: string, verdicts: Record<string, Evidence<Verdict>>, whyNone: string): string {
  const blocks = Object.entries(verdicts).map(([name, found]) => {
    const source = found.source ? ` (${link(found.source.name, found.source.url)})` : '';
    if (!isPresent(found)) return `- ${code(name)} cannot be believed: ${text(found.detail)}${source}`;
    const { outcome, detail, needs_human, guards } = found.value;
    const person = needs_human || guards.length > 0 ? 'A person has to look at this.' : 'It asks for no person.';
    // The JSON stays on its one line, so nothing in it can close the fence.
    const line = `\`\`\`text\nVERDICT ${oneLineJson(found.value)}\n\`\`\``;
    return `**${outcome}** from ${code(name)}${source}: ${text(clip(detail, 600))}\n\n${person}\n\n${line}`;
  });
  return [
    `### Verdict Gate: commit ${code(shortSha(head))}`,
    ...(blocks.length > 0 ? blocks : [`There is no verdict: ${text(whyNone)}.`]),
    '<sub>Copied from the job logs. No model took part.</sub>',
  ].join('\n\n');
}
