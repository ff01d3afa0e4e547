import { styleText } from 'node:util';
import type { GuardFinding } from '../model/guard.ts';
import { type AtFault, type ClaimResult, claimLabel, type Pointer, type Verification } from '../model/verification.ts';
import { clip, shortSha } from '../model/words.ts';
import { briefReasons, type Focus, focusOf, placeLabel } from './focus.ts';
import { plain } from './plain.ts';
import { updateItems } from './updates.ts';

type Style = Parameters<typeof styleText>[0];
export type Paint = (style: Style, text: string) => string;

export function painter(colour: boolean): Paint {
  return (style, text) => (colour ? styleText(style, text, { validateStream: false }) : text);
}

export const VERDICT_MARKS = { verified: '✓', contradicted: '✗', stale: '~', unverifiable: '?' } as const;
const VERDICT_COLOURS = { verified: 'green', contradicted: 'red', stale: 'yellow', unverifiable: 'yellow' } as const;
export const DECISION_COLOURS = {
  ready: 'green',
  blocked: 'red',
  needs_approval: 'yellow',
  wait: 'cyan',
  skip: 'gray',
} as const;
const MAX_GUARD_LINES = 20;

export function renderVerification(verification: Verification, colour: boolean): string {
  const paint = painter(colour);
  const { claims, guards, verdicts, notices, decision, next, unblock } = verification;
  const width = Math.min(36, Math.max(0, ...claims.map((claim) => claimLabel(claim).length)));
  const titled = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [paint('bold', title), ...lines.map(plain)] : [];
  const blocks = [
    heading(verification, paint),
    claims.flatMap((claim) => claimLines(claim, width, paint)),
    verdicts
      .filter(({ url }) => url)
      .map(({ verifier, outcome, detail }) => `  ${paint('bold', verifier)} ${outcome}: ${plain(detail)}`),
    titled(
      'Updates:',
      updateItems(verification, String).map((item) => `  ${item}`),
    ),
    guardLines(guards, paint),
    notices.map((notice) => paint('dim', plain(notice))),
    [
      `${paint('bold', 'Decision:')} ${paint(['bold', DECISION_COLOURS[decision]], decision)}`,
      ...briefReasons(verification).map((message) => `  - ${plain(message)}`),
      ...titled('At fault:', (unblock?.faults ?? []).flatMap(faultLines)),
      ...titled('Where to look:', focusOf(verification).flatMap(focusLines)),
      `${paint('bold', 'Next:')} ${plain(next)}`,
    ],
  ];
  return `${blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`;
}

function heading({ mergeRequest, base, head, dirty, categories, agent, level }: Verification, paint: Paint): string[] {
  const facts = [
    `${shortSha(base)}..${shortSha(head)}${dirty ? ' and uncommitted work' : ''}`,
    categories.join(', '),
    agent && `${agent}, ${level}`,
  ];
  const line = paint('dim', facts.filter(Boolean).join(' · '));
  return mergeRequest ? [paint('bold', `!${mergeRequest.iid} ${plain(mergeRequest.title)}`), line] : [line];
}

function claimLines(claim: ClaimResult, width: number, paint: Paint): string[] {
  const { verdict, reason, evidence, excuse, standing, source, words } = claim;
  const label = plain(clip(claimLabel(claim), 100)).padEnd(width);
  const judged = paint(VERDICT_COLOURS[verdict], `${VERDICT_MARKS[verdict]} ${verdict.padEnd(12)}`);
  const under = [
    ...(words ? [`read in: "${words}"`] : []),
    ...evidence.map(pointerLine),
    ...(excuse ? [`does not demote: ${excuse}`] : []),
  ];
  return [
    `${judged} ${paint('bold', label)}  ${plain(reason)}${source === 'required' ? ' (required check)' : standing ? ' (standing claim)' : ''}`,
    ...under.map((line) => paint('dim', `    ${plain(line)}`)),
  ];
}

function guardLines(guards: readonly GuardFinding[], paint: Paint): string[] {
  const lines = guards
    .slice(0, MAX_GUARD_LINES)
    .flatMap((finding) => [
      `${paint('magenta', `! ${'guard'.padEnd(12)}`)} ${paint('bold', finding.guard)}  ${plain(finding.reason)}`,
      ...(finding.file ? [paint('dim', `    ${plain(placeLabel(finding))}`)] : []),
    ]);
  return guards.length > MAX_GUARD_LINES
    ? [...lines, paint('dim', `    and ${guards.length - MAX_GUARD_LINES} more; see --json`)]
    : lines;
}

function faultLines({ message, places, output, url }: AtFault): string[] {
  const head = [places.map(placeLabel).join(', '), message, url].filter(Boolean).join('  ');
  return [`  - ${head}`, ...(output?.split('\n') ?? []).map((line) => `      ${line}`)];
}

function focusLines({ title, spots, more }: Focus): string[] {
  const rest = more > 0 ? ` and ${more} more` : '';
  if (!spots.some(({ code }) => code))
    return [`  - ${title}${spots.length > 0 ? ': ' : ''}${spots.map(placeLabel).join(', ')}${rest}`];
  return [`  - ${title}`, ...spots.map((spot) => `      ${placeLabel(spot)}  ${spot.code}`)];
}

function pointerLine(pointer: Pointer): string {
  return [placeLabel(pointer), pointer.message, pointer.url].filter(Boolean).join('  ');
}
