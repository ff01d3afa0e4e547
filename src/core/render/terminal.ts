import { styleText } from 'node:util';
import type { GuardFinding } from '../model/guard.ts';
import { type ClaimResult, claimLabel, type Pointer, type Verification } from '../model/verification.ts';
import { clip, shortSha } from '../model/words.ts';
import { plain } from './plain.ts';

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
  const { claims, guards, verdicts, notices, decision, reasons, next } = verification;
  const width = Math.min(36, Math.max(0, ...claims.map((claim) => claimLabel(claim).length)));
  const blocks = [
    heading(verification, paint),
    claims.flatMap((claim) => claimLines(claim, width, paint)),
    verdicts
      .filter(({ url }) => url)
      .map(({ verifier, outcome, detail }) => `  ${paint('bold', verifier)} ${outcome}: ${plain(detail)}`),
    guardLines(guards, paint),
    notices.map((notice) => paint('dim', plain(notice))),
    [
      `${paint('bold', 'Decision:')} ${paint(['bold', DECISION_COLOURS[decision]], decision)}`,
      ...reasons.map(({ message }) => `  - ${plain(message)}`),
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
      ...(finding.file ? [paint('dim', `    ${plain(placeOf(finding))}`)] : []),
    ]);
  return guards.length > MAX_GUARD_LINES
    ? [...lines, paint('dim', `    and ${guards.length - MAX_GUARD_LINES} more; see --json`)]
    : lines;
}

export function placeOf({ file = '', line }: Pick<Pointer, 'file' | 'line'>): string {
  return file && line ? `${file}:${line}` : file;
}

function pointerLine(pointer: Pointer): string {
  return [placeOf(pointer), pointer.message, pointer.url].filter(Boolean).join('  ');
}
