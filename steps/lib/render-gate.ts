import type { ClaimResult, Verification } from '../../src/core/model/verification.ts';
import { link } from '../../src/core/render/markdown.ts';
import { renderNote } from '../../src/core/render/note.ts';
import type { Advice, Shown } from './model.ts';
import { UNIDENTIFIED } from './render-notes.ts';
import { sealed } from './shown-line.ts';
import { survivable } from './survivable.ts';

/** The platform has been seen to cut a step's output, so the whole stays under 16 KB. */
const MAX_BYTES = 12_000;
const MAX_CLAIMS = 8;
const SHORTENED = "This is shortened. The flow's note in the merge request has the rest.";
const BINDING =
  'Your answer is refused if the commit, the target or the claims change before you give it, or if something new is found. The next line is for that check.';

/** The lines that a person approves at the gate. */
export function renderGate({ verification, identified }: Advice, shown: Shown): string {
  const { mergeRequest, claims } = verification;
  const render = (part: Verification): string =>
    survivable(renderNote(part, { who: identified ? undefined : UNIDENTIFIED, html: false }));
  const whole = render(verification);
  const body = fits(whole)
    ? whole
    : `${leadingLines(render({ ...verification, claims: gist(claims) }))}\n\n${SHORTENED}`;
  const changes = link('read the changes', mergeRequest && `${mergeRequest.url}/diffs`);
  const title = `Merge request ${shown.mr}: ${link(mergeRequest?.title ?? '', mergeRequest?.url)} (${changes})`;
  return sealed(`\n${[survivable(title), body, BINDING].join('\n\n')}`, shown);
}

function fits(lines: string): boolean {
  return Buffer.byteLength(lines) <= MAX_BYTES;
}

function gist(claims: readonly ClaimResult[]): ClaimResult[] {
  return claims
    .toSorted((a, b) => Number(a.verdict === 'verified') - Number(b.verdict === 'verified'))
    .slice(0, MAX_CLAIMS)
    .map((claim) => ({ ...claim, evidence: [] }));
}

function leadingLines(body: string): string {
  const lines = body.split('\n');
  while (!fits(lines.join('\n'))) lines.pop();
  return lines.join('\n');
}
