import { type AtFault, type ClaimResult, claimLabel, type Pointer, type Verification } from '../model/verification.ts';
import { clip, count, shortSha } from '../model/words.ts';
import { accountKey } from '../policy/fields.ts';
import type { Policy } from '../policy/schema.ts';
import { briefReasons, type Focus, focusOf } from './focus.ts';
import { code, link, text } from './markdown.ts';
import { spotLink } from './spot-link.ts';
import { VERDICT_MARKS } from './terminal.ts';
import { updateItems } from './updates.ts';

export interface NoteOptions {
  /** In place of the decision's own heading and next step, when the executor has more to tell. Plain text. */
  outcome?: { title: string; next: string };
  /** Markdown of our own, set after the next step. */
  footer?: string;
  /** In place of the agent and its level, where those are not known. Plain text. */
  who?: string;
  /** Calls a blocked agent's account. Only one of the notes on a merge request should. */
  mention?: boolean;
  /** Off where tags would be stripped or shown. Then nothing is folded. */
  html?: boolean;
}

const TITLES = {
  ready: 'ready to merge',
  needs_approval: 'needs approval',
  wait: 'waiting',
  blocked: 'blocked',
  skip: 'left to people',
};
/** How many of each fit on the first screen. */
const FIRST_SCREEN = { reasons: 6, guards: 4, faults: 3, updates: 5 };
const MAX_GUARDS = 20;
/** GitLab's own rule. `@all` would call the whole project. */
const USERNAME = /^(?!all$)\w[\w.-]*$/;

/**
 * Why, where to look and what to do come first, and the evidence after them. Every line starts with text of ours, so none
 * can be a quick action. It holds no time, so it changes only with the facts.
 */
export function renderNote(verification: Verification, options: NoteOptions = {}): string {
  const { outcome, footer, who, mention, html = true } = options;
  const { decision, next, unblock, claims, verdicts, notices } = verification;
  const reasons = briefReasons(verification).map((message) => `- ${text(message)}`);
  const guards = guardItems(verification);
  const faults = (unblock?.faults ?? []).map((fault) => faultItem(fault, verification));
  const focus = focusOf(verification).flatMap((one) => focusItem(one, verification));
  const updates = updateItems(verification, code);
  const isSettled = decision === 'ready' || decision === 'skip';
  const unverified = claims.filter(({ verdict }) => verdict !== 'verified');
  // A passing remark that nothing can settle is no reason to look.
  const doubted = unverified.filter(({ source, verdict }) => source !== 'prose' || verdict === 'contradicted');
  const addressee = mention && unblock?.account && USERNAME.test(unblock.account) ? `@${unblock.account} ` : '';

  const opening = [
    [`### Permit Gate: ${text(outcome?.title ?? TITLES[decision])}`],
    section(decision === 'needs_approval' ? 'Why a person is needed' : '', reasons.slice(0, FIRST_SCREEN.reasons)),
    section('At fault', faults.slice(0, FIRST_SCREEN.faults).flat()),
    section('Updates', updates.slice(0, FIRST_SCREEN.updates)),
    section('Where to look', [
      ...(isSettled ? [] : focus),
      ...guards.slice(0, FIRST_SCREEN.guards),
      ...(decision === 'needs_approval' ? doubted.map((claim) => claimLine(claim, verification)) : []),
    ]),
    [`**Next:** ${addressee}${text(outcome?.next ?? next)}`],
    footer ? [footer] : [],
  ];
  const evidence = [
    section('More reasons', reasons.slice(FIRST_SCREEN.reasons)),
    section('More faults', faults.slice(FIRST_SCREEN.faults).flat()),
    section('More updates', updates.slice(FIRST_SCREEN.updates)),
    section('More from guards', guards.slice(FIRST_SCREEN.guards)),
    section('The change', isSettled ? focus : []),
    section(
      'Claims',
      claims.flatMap((claim) => claimItem(claim, verification)),
    ),
    section(
      'Verifiers',
      verdicts.map(({ verifier, outcome, detail, url }) => `- ${link(verifier, url)} ${code(outcome)} ${text(detail)}`),
    ),
    notices.map((notice) => `Note: ${text(notice)}`),
  ];
  const summary = [
    `${claims.length - unverified.length} of ${count(claims.length, 'claim')} verified`,
    ...overflow(reasons.length - FIRST_SCREEN.reasons, 'reason'),
    ...overflow(faults.length - FIRST_SCREEN.faults, 'fault'),
    ...overflow((verification.updates?.packages.length ?? 0) - FIRST_SCREEN.updates, 'update'),
    ...overflow(verification.guards.length - FIRST_SCREEN.guards, 'guard finding'),
    ...(notices.length > 0 ? [count(notices.length, 'note')] : []),
  ].join(', ');
  const closing = html
    ? [
        [`<details><summary>${summary}</summary>`],
        ...evidence,
        ['</details>'],
        [`<sub>${subject(verification, who)}</sub>`],
      ]
    : [...evidence, [subject(verification, who)]];
  return [...opening, ...closing]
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

function section(title: string, items: string[]): string[] {
  return items.length > 0 && title ? [`**${title}**`, '', ...items] : items;
}

function overflow(more: number, what: string): string[] {
  return more > 0 ? [count(more, `more ${what}`)] : [];
}

/** Each guard's first finding leads, so that a flood from one keeps no other off the first screen. */
function guardItems(verification: Verification): string[] {
  const { guards } = verification;
  const firsts = guards.filter((finding) => finding === guards.find(({ guard }) => guard === finding.guard));
  const items = [...new Set([...firsts, ...guards])]
    .slice(0, MAX_GUARDS)
    .map(
      (finding) => `- guard ${code(finding.guard)} ${pointer({ ...finding, message: finding.reason }, verification)}`,
    );
  return guards.length > MAX_GUARDS ? [...items, `- and ${guards.length - MAX_GUARDS} more`] : items;
}

function focusItem({ title, spots, more }: Focus, verification: Verification): string[] {
  const links = spots.map((spot) => spotLink(spot, verification));
  if (spots.some((spot) => spot.code))
    return [`- ${text(title)}`, ...spots.map((spot, at) => `  - ${links[at]} ${code(spot.code ?? '')}`)];
  return [`- ${text(title)}${links.length > 0 ? ': ' : ''}${links.join(', ')}${more > 0 ? ` and ${more} more` : ''}`];
}

function faultItem({ message, url, places, output }: AtFault, verification: Verification): string[] {
  const links = places.map((place) => spotLink(place, verification)).join(', ');
  const said = output?.split('\n').map((line) => `  - ${code(line)}`) ?? [];
  return [`- ${link(message, url)}${links && `: ${links}`}`, ...said];
}

function claimHead({ verdict, reason, standing, source, words, ...claim }: ClaimResult): string {
  const origin = words ? `read in ${code(words)}` : source === 'required' ? 'required' : standing && 'standing';
  return `- ${VERDICT_MARKS[verdict]} **${verdict}** ${code(clip(claimLabel(claim), 200))}${origin ? ` (${origin})` : ''}: ${text(reason)}`;
}

/** With the first place that its evidence names. */
function claimLine(claim: ClaimResult, verification: Verification): string {
  const place = claim.evidence.find(({ file }) => file);
  return `${claimHead(claim)}${place ? `: ${spotLink(place, verification)}` : ''}`;
}

function claimItem(claim: ClaimResult, verification: Verification): string[] {
  return [
    claimHead(claim),
    ...claim.evidence.map((item) => `  - ${pointer(item, verification)}`),
    ...(claim.excuse ? [`  - This does not demote: ${text(claim.excuse)}.`] : []),
  ];
}

function pointer({ message, url, file, line }: Pointer, verification: Verification): string {
  return [file && spotLink({ file, line }, verification), link(message, url)].filter(Boolean).join(' ');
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
