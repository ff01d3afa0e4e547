import { type ClaimResult, claimLabel, type Pointer, type Verification } from '../model/verification.ts';
import { clip, shortSha } from '../model/words.ts';
import { accountKey } from '../policy/fields.ts';
import type { Policy } from '../policy/schema.ts';
import { code, link, text } from './markdown.ts';
import { placeOf, VERDICT_MARKS } from './terminal.ts';

export interface NoteOptions {
  /** In place of the decision's own heading and next step, when the executor has more to tell. Plain text. */
  outcome?: { title: string; next: string };
  /** Markdown of our own, set last. */
  footer?: string;
  /** In place of the agent and its level, where those are not known. Plain text. */
  who?: string;
}

const TITLES = {
  ready: 'ready to merge',
  needs_approval: 'needs approval',
  wait: 'waiting',
  blocked: 'blocked',
  skip: 'left to people',
};
const MAX_GUARDS = 20;

/** Every line starts with text of ours, so none can be a quick action. It holds no time, so it changes only with the facts. */
export function renderNote(verification: Verification, { outcome, footer, who }: NoteOptions = {}): string {
  const { decision, reasons, next, claims, guards, verdicts, notices } = verification;
  const section = (title: string, items: string[]): string[] =>
    items.length > 0 ? [`**${title}**`, '', ...items] : [];
  const guardItems = guards
    .slice(0, MAX_GUARDS)
    .map((guard) => `- ${code(guard.guard)} ${pointer({ ...guard, message: guard.reason })}`);
  const blocks = [
    [`### Permit Gate: ${text(outcome?.title ?? TITLES[decision])}`],
    reasons.map(({ message }) => `- ${text(message)}`),
    [`**Next:** ${text(outcome?.next ?? next)}`],
    section('Claims', claims.flatMap(claimItem)),
    section(
      'Guards',
      guards.length > MAX_GUARDS ? [...guardItems, `- and ${guards.length - MAX_GUARDS} more`] : guardItems,
    ),
    section(
      'Verifiers',
      verdicts.map(({ verifier, outcome, detail, url }) => `- ${link(verifier, url)} ${code(outcome)} ${text(detail)}`),
    ),
    notices.map((notice) => `Note: ${text(notice)}`),
    [`<sub>${subject(verification, who)}</sub>`],
    footer ? [footer] : [],
  ];
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

/** An agent's push starts no flow, so the executor's note may be all that a reviewer sees. */
export function renderHowToApprove({ approvals, trust, mode }: Policy): string {
  const handles = trust.flowAccounts.filter((ref) => typeof ref === 'string').map((ref) => code(`@${accountKey(ref)}`));
  const ways = {
    gitlab: "press GitLab's Approve button",
    gate: `mention ${handles.join(' or ') || 'the Permit flow'} and answer at its gate`,
  };
  const open = approvals.via.filter((way) => way === 'gitlab' || trust.flowAccounts.length > 0);
  const how =
    open.map((way) => ways[way]).join(', or ') ||
    'a Maintainer first has to run `permit catalog install`, or add `gitlab` to `approvals.via`';
  return `**To approve:** ${how}.${mode === 'observe' ? ' The policy is in observe mode, so a person also merges.' : ''}`;
}

export function renderUnverifiable(why: string): string {
  return `### Permit Gate: ${TITLES.skip}\n\nIt cannot be verified. ${text(why)}`;
}

function claimItem(claim: ClaimResult): string[] {
  const { verdict, reason, evidence, excuse, standing, source, words } = claim;
  const origin = words
    ? ` (read in ${code(words)})`
    : source === 'required'
      ? ' (required)'
      : standing && ' (standing)';
  const head = `- ${VERDICT_MARKS[verdict]} **${verdict}** ${code(clip(claimLabel(claim), 200))}${origin || ''}: ${text(reason)}`;
  return [
    head,
    ...evidence.map((item) => `  - ${pointer(item)}`),
    ...(excuse ? [`  - This does not demote: ${text(excuse)}.`] : []),
  ];
}

function pointer({ message, url, ...place }: Pointer): string {
  return [place.file && code(placeOf(place)), link(message, url)].filter(Boolean).join(' ');
}

function subject({ head, mergeRequest, agent, level, categories }: Verification, unknown?: string): string {
  const into = mergeRequest ? ` into ${code(mergeRequest.target)}` : '';
  const who = agent ? `agent ${code(agent)} at ${code(level)}` : `no listed agent, so ${code(level)}`;
  return [
    `Commit ${code(shortSha(head))}${into}`,
    unknown ? text(unknown) : who,
    categories.map(code).join(', '),
    'no model took part in this decision',
  ]
    .filter(Boolean)
    .join(' · ');
}
