import { createHash } from 'node:crypto';
import { makeVerdict, type Outcome, type VerifierResult } from '../../core/model/verdict.ts';
import { clip, count, listOf } from '../../core/model/words.ts';
import type { Side } from '../running/side.ts';
import type { Pictures } from './audit.ts';
import { byImpact, isDiverted, type PageAudit, type PageJudgement, type Violation } from './judge.ts';

export interface JudgedPage extends PageJudgement {
  path: string;
  head: PageAudit;
}

type A11yEvidence = Pick<Violation, 'rule' | 'impact' | 'selector' | 'help'> & {
  page: string;
  element: string;
  url: string;
  doubt?: string;
  picture?: string;
};

const MAX_LISTED = 30;

export function a11yResult(
  pages: readonly JudgedPage[],
  pictures: Pictures,
  { base, head }: Record<Side, string>,
): VerifierResult {
  const attachments: Record<string, Buffer> = {};
  const attach = (picture: Buffer): string => {
    // By content, so that two verdicts in one folder do not overwrite each other's pictures.
    const name = `a11y-${createHash('sha256').update(picture).digest('hex').slice(0, 10)}.png`;
    attachments[name] = picture;
    return name;
  };
  const evidence = pages
    .flatMap(({ path, added }) =>
      added.map(({ violation, doubt }): A11yEvidence => {
        const { rule, impact, html, selector, help, helpUrl } = violation;
        const picture = pictures.get(violation);
        const element = clip(html.replace(/\s+/g, ' '), 200);
        return {
          page: path,
          rule,
          impact,
          element,
          selector: clip(selector, 200),
          help,
          url: helpUrl.replace(/\?.*/, ''),
          doubt,
          picture: picture && attach(picture),
        };
      }),
    )
    .sort((a, b) => Number(isFailure(b)) - Number(isFailure(a)) || byImpact(a, b));
  const unchecked = pages.flatMap(({ path, unchecked }) => (unchecked ? `${path} (${unchecked})` : []));
  const diverted = pages.flatMap(({ path, head, unchecked }) =>
    !unchecked && isDiverted(path, head) ? `${path} (it leads to ${clip(head.landedOn, 100)})` : [],
  );
  const missed = [...unchecked, ...diverted];
  const outcome = unchecked.length === pages.length ? 'BROKEN' : outcomeOf(evidence, missed.length);
  const detail = [
    outcome !== 'BROKEN' &&
      tallyOf(
        evidence,
        pages.filter((page) => !page.unchecked),
      ),
    missed.length > 0 && `Could not check ${listOf(missed)} on the head.`,
  ]
    .filter(Boolean)
    .join(' ');
  const listing = evidence.slice(0, MAX_LISTED).flatMap(entryLines);
  const more =
    evidence.length > MAX_LISTED ? [`And ${evidence.length - MAX_LISTED} more; --out FILE keeps them all.`] : [];
  return {
    verdict: makeVerdict('a11y', { outcome, detail, evidence, base, head }),
    report: [...listing, ...more, ...pages.flatMap(notesOn), `${outcome}: ${detail}`],
    attachments,
  };
}

function isFailure({ impact, doubt }: A11yEvidence): boolean {
  return !doubt && (impact === 'critical' || impact === 'serious');
}

function outcomeOf(evidence: readonly A11yEvidence[], missed: number): Outcome {
  if (evidence.some(isFailure)) return 'FAIL';
  return evidence.length + missed > 0 ? 'UNSURE' : 'PASS';
}

function tallyOf(evidence: readonly A11yEvidence[], checked: readonly JudgedPage[]): string {
  const [first] = evidence;
  const old = checked.reduce((sum, page) => sum + page.old, 0);
  const tally = `${first ? count(evidence.length, 'new violation') : 'No new violation'} on ${count(checked.length, 'page')}`;
  const beside = old > 0 ? `, beside ${old} that the base has too` : '';
  return `${tally}${beside}.${first ? ` First: ${first.page}: ${first.help} (${first.rule}, ${first.impact}).` : ''}`;
}

function entryLines({ impact, page, rule, help, element, selector, doubt }: A11yEvidence): string[] {
  const below = [`${selector}  ${element}`, ...(doubt ? [`Unsure: ${doubt}.`] : [])];
  return [`${impact.padEnd(8)}  ${page}: ${help} (${rule})`, ...below.map((line) => `${' '.repeat(10)}${line}`)];
}

function notesOn({ path, head: { landedOn, withheld }, unchecked }: JudgedPage): string[] {
  if (unchecked) return [];
  const isElsewhere = landedOn !== new URL(`http://localhost${path}`).pathname;
  return [
    ...(isElsewhere ? [`${path} leads to ${landedOn}, which was checked in its place.`] : []),
    ...(withheld.length > 0 ? [`${path} was checked without what it loads from ${listOf(withheld)}.`] : []),
  ];
}
