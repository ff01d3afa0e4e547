import type { Claim } from '../../model/claim.ts';
import { isQualified } from './mood.ts';
import { phraseOf } from './phrases.ts';
import { MENTION, TEST_MENTION } from './sentences.ts';

const SEPARATOR = /((?:,(?!\d{3}\b)|;|:(?= |$)| [-–—+/&·]{1,2} |—|[()]| and (?!existing|new tests))(?: ?and )?)/i;
const LEAD =
  /^(?:(?:i |we )?(?:have )?(?:verified|confirmed|checked)(?: that)? (?=all|the|no|lint|build|tests)|also )/i;
/** After a statement, these narrow it or add to it: "(in the parser)", ", only the fast ones", "+ redirects". */
const NARROWS =
  /^(?:in|for|on|at|under|within|from|to|with(?! (?:no|0|zero)\b)|without|after|plus|as well|just|only|unit|e2e|the (?:new|ones)|[\d/]+ (?!new|tests?|total)(?:\S+ ){1,3}(?:tests|specs|\+)|[\d/]+ \w+tests|\d+ \w+ in(?! \d)|\d+ total)(?!\w)|\bonly$|^(?:no|nope|none|unknown|skipped|failed)$/i;
/** What the writer concludes from a result does not limit it. */
const INFERENCE = /, (?:confirming|showing|proving) (?:that )?(?:this|the|no) (?:(?!\b(?:but|except)\b)[^,;?])*$/i;
const SETS_A_PLACE = /^(?:in|for|on|at|under|within|with|without|after|using|run|running|ran)\b/i;
const NAMES_A_PART = new RegExp(`[${MENTION}${TEST_MENTION}]|\\w[./_]\\w|\\b(?:tests?|specs?)\\b`, 'i');
/** "(35 Cart, 9 Checkout)", "(Cart: 35/35)". */
const NAMES_A_SUITE = /^(?:[\d/]+ )?\p{Lu}\w+$/u;
const OTHER_FILES = /\b(?:code|tests?|config\w*|scripts?|fix\w*|bump\w*|refactor\w*)\b/i;

/**
 * The claims of one sentence about what passes and what the change leaves alone. A clause counts only when it is a
 * known phrase from end to end, and neither what leads up to it nor what follows narrows it.
 */
export function claimsInClauses(sentence: string): Claim[] {
  // The rest of a sentence whose start we did not see.
  if (/^(?:and|or) /.test(sentence)) return [];
  const stated = sentence
    .replace(INFERENCE, '')
    .replace(/,? while (?=(?:maintain|preserv)ing (?:full )?backward)/i, '; ');
  if (isQualified(stated)) return [];
  const parts = stated.replace(/[\s.!✅✔✓🎉]+$/u, '').split(SEPARATOR);
  const clauses = parts
    .map((part, at) => ({ text: part.trim().replace(LEAD, ''), joint: parts[at - 1]?.trim() ?? '', at }))
    .filter(({ text, at }) => text && at % 2 === 0)
    .map((clause) => ({ ...clause, phrase: phraseOf(clause.text) }));

  const claims: Claim[] = [];
  /** "Lint" and "build" wait for the verb in "Lint, build and tests pass". */
  let waiting: Claim[] = [];
  let unknown = '';
  /** What joins the clause, or the first of the waiting subjects, to the words before. */
  let lead = '';
  for (const [at, { text, joint, phrase }] of clauses.entries()) {
    const own = 'claim' in phrase && phrase.claim ? [phrase.claim] : [];
    if (clauses[at - 1]?.phrase.kind !== 'subject') lead = joint;
    if (phrase.kind === 'unknown') unknown += `${text} `;
    if (phrase.kind === 'subject') {
      waiting.push(...own);
      continue;
    }
    const made = phrase.kind === 'result' || phrase.kind === 'passes' ? [...waiting, ...own] : own;
    waiting = [];
    if (unknown && !standsAlone(unknown, lead, text)) continue;
    if (at === clauses.length - 1 && sentence.endsWith(':')) continue;
    const after = clauses.slice(at + 1).filter((clause) => clause.phrase.kind === 'unknown');
    if (after.some((clause) => NARROWS.test(clause.text) || clause.joint === '+')) continue;
    if (after.some((clause) => clause.joint === '(' && NAMES_A_SUITE.test(clause.text))) continue;
    // "Docs-only, CI and tooling changes" lists kinds of change.
    const addsFiles = after.some(
      (clause) =>
        ((clause.joint.startsWith(',') && clause.text !== MENTION) ||
          (clause.joint !== ':' && OTHER_FILES.test(clause.text))) &&
        !/^no\b/i.test(clause.text),
    );
    claims.push(...made.filter(({ claim }) => claim !== 'docs_only' || !addsFiles));
  }
  return claims;
}

/** After words that we do not know. "Split the parser; all tests pass" is about the whole, "parser: tests pass" is not. */
function standsAlone(before: string, joint: string, clause: string): boolean {
  if (SETS_A_PLACE.test(before)) return false;
  // "Deprecate the field (backward compatible)" speaks of the field.
  if (/compatib/i.test(clause)) return joint === ';' && !NAMES_A_PART.test(before);
  if (/breaking|dependenc|deps|no (?:public )?api/i.test(clause))
    return /^[,;(—–-]|and/.test(joint) && !NAMES_A_PART.test(before);
  if (/^this /i.test(clause)) return /^[,;]|and/.test(joint);
  if (/\b(?:tests?|specs|suite)\b/i.test(clause)) {
    return (joint === ';' || (/^,|and/.test(joint) && /^all /i.test(clause))) && !NAMES_A_PART.test(before);
  }
  return /^[,;]/.test(joint) && !/^(?:no|only|docs?|documentation)\b/i.test(clause);
}
