import { type Evidence, isPresent } from '../../src/core/model/evidence.ts';
import type { Verdict } from '../../src/core/model/verdict.ts';
import { clip, shortSha } from '../../src/core/model/words.ts';
import { code, link, text } from '../../src/core/render/markdown.ts';
import { renderNote } from '../../src/core/render/note.ts';
import { oneLineJson } from '../../src/core/render/verdict.ts';
import type { Advice, GateOffer, Trigger } from './model.ts';

/** The ways to approve that the policy accepts. */
type Via = readonly ('gate' | 'gitlab')[];

/** How a note names the flow and its session. */
type Author = Pick<Trigger, 'account' | 'sessionUrl'>;

export const SUPERSEDED = '<sub>Permit Gate: a later note replaces this one.</sub>';

/** In a code span, so that it can be copied and starts no session. */
function handle({ account }: Author): string {
  return account ? code(`@${account}`) : 'this flow';
}

export const UNIDENTIFIED = 'agent and level left to the executor';

export function renderAdviceNote(
  { verification, identified }: Advice,
  via: Via,
  flow: Author,
  offer?: GateOffer,
): string {
  const standing = "This is the flow's advice. The executor, Permit Gate's CI job, verifies again and alone can merge.";
  const again =
    verification.decision === 'wait'
      ? `An agent's push or pipeline starts no flow, so mention ${handle(flow)} when the wait is over.`
      : '';
  return renderNote(verification, {
    who: identified ? undefined : UNIDENTIFIED,
    footer: [offer ? aboutGate(offer, via, flow) : again, standing].filter(Boolean).join('\n\n'),
  });
}

function aboutGate(offer: GateOffer, via: Via, flow: Author): string {
  if (offer.state === 'pending') return `An approval by ${code(offer.approver)} is waiting for the executor.`;
  if (offer.state === 'closed') return `This session opens no gate: ${text(offer.why)}. ${howToApprove(via, flow)}`;
  return `${TO_APPROVE} ${code(offer.owner)} answers at ${gateOf(flow)} ${howToApprove(via, flow)}`;
}

const TO_APPROVE = '**To approve:**';

/** After Reject, or an error of the model, no step runs that could take this back. */
function gateOf({ sessionUrl }: Author): string {
  return `${link('the gate of this session', sessionUrl)}, which is closed to others and ends with the session.`;
}

/** The advice note once this session takes no more answers. A later session's gate stays. */
export function withGateClosed(note: string, flow: Author): string {
  const close = (line: string): string => {
    const [, otherWays] = line.startsWith(TO_APPROVE) ? line.split(gateOf(flow)) : [];
    return otherWays === undefined ? line : `The gate of this session is closed.${otherWays}`;
  };
  return note.split('\n').map(close).join('\n');
}

function howToApprove(via: Via, flow: Author): string {
  const ways = { gate: `mention ${handle(flow)} for a gate of their own`, gitlab: "press GitLab's Approve button" };
  return `Anyone who may approve can ${via.map((way) => ways[way]).join(', or ')}.`;
}

export function renderApproved(approver: string, head: string, observing: boolean): string {
  const then = observing
    ? 'The policy is in observe mode, so the executor records this and a person merges.'
    : "The executor checks the approver's role, verifies again, and merges once nothing else is needed.";
  return `### Permit Gate: approved at the gate\n\nThe approval by ${code(approver)} covers commit ${code(shortSha(head))}.\n\n**Next:** ${then}`;
}

export function renderNotApproved(why: string, flow: Author): string {
  return `### Permit Gate: not approved\n\nNothing was recorded: ${text(why)}.\n\n**Next:** Mention ${handle(flow)} to have it verified and be asked again.`;
}

export function renderNoGate(why: string, flow: Author): string {
  const next = `Mend that and mention ${handle(flow)} again, or press GitLab's Approve button if the policy accepts it.`;
  return `### Permit Gate: no gate\n\nNobody was asked to approve: ${text(why)}.\n\n**Next:** ${next}`;
}

export function renderFailure(what: string, cause: string | undefined, flow: Author): string {
  const next = `Look at ${link('the session', flow.sessionUrl)}, and mention ${handle(flow)} to try again. The executor works without the flow.`;
  const because = cause ? `Cause: ${text(clip(cause, 600))}` : 'The step crashed, was refused or ran out of time.';
  return `### Permit Gate: the flow failed\n\n${what} ${because}\n\n**Next:** ${next}`;
}

export function renderVerdictsNote(head: string, verdicts: Record<string, Evidence<Verdict>>, whyNone: string): string {
  const blocks = Object.entries(verdicts).map(([name, found]) => {
    const source = found.source ? ` (${link(found.source.name, found.source.url)})` : '';
    if (!isPresent(found)) return `**No outcome** from ${code(name)}${source}: ${text(found.detail)}.`;
    const { outcome, detail, needs_human, guards } = found.value;
    const person = needs_human || guards.length > 0 ? '\n\nA person has to look at this.' : '';
    // The JSON stays on its one line, so nothing in it can close the fence.
    const line = `\`\`\`text\nVERDICT ${oneLineJson(found.value)}\n\`\`\``;
    return `**${outcome}** from ${code(name)}${source}: ${text(clip(detail, 600))}\n\n${line}${person}`;
  });
  return [
    `### Verdict Gate: commit ${code(shortSha(head))}`,
    ...(blocks.length > 0 ? blocks : [`There is no verdict: ${text(whyNone)}.`]),
    '<sub>Copied from the job logs. No model took part.</sub>',
  ].join('\n\n');
}
