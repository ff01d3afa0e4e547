const DO_NOT = "(?:please |pls )?(?:do ?not|don'?t|never|no) ?(?:merge|land|submit|ship)";
const NOT_READY = 'not (?:ready(?: yet)?(?: (?:to|for) (?:merge|merging|review))?|(?:for|to be) merg(?:e|ed|ing))';
/** Phrases that mean a hold wherever they stand alone. */
const PLAIN = `${DO_NOT}|${NOT_READY}|dnm|wip|work in progress|on ?hold|hold (?:off|merge)|merge (?:hold|blocked|blocker|freeze)`;
/** Words that also name things in a product, such as an order's status. */
const AMBIGUOUS = 'hold|held|blocked';
const TAIL = '(?: (?:this|it|me|mr|yet|now|please|pls))*(?: (?:until|till|before|pending|without|unless) .*)?';

const PLAIN_MARK = new RegExp(`^(?:${PLAIN})${TAIL}$`);
const ANY_MARK = new RegExp(`^(?:(?:${PLAIN}|${AMBIGUOUS})${TAIL}|(?:blocked|on hold) (?:by|on) .*)$`);
const LABEL_MARK = new RegExp(`^(?:${DO_NOT}|(?:status|state) (?:${PLAIN}|${AMBIGUOUS})$|needs (?:work|changes)$)`);
const OPENS_OR_ENDS = /^(?:wip|dnm) (?!limit)|\b(?:wip|dnm|(?:do not|don'?t) merge(?: this)?(?: yet)?)$/;
const SHOUTED = /\b(?:DO[ _-]?NOT|DON['’]?T)[ _-]?MERGE\b|\bDNM\b/;

function wordsOf(text: string): string {
  return (
    text
      .toLowerCase()
      .replaceAll('’', "'")
      .match(/[\p{L}\p{N}']+/gu)
      ?.join(' ') ?? ''
  );
}

/** A scoped label holds by any of its parts, as in `workflow::blocked` or `do-not-merge/hold`. */
export function isHoldLabel(label: string): boolean {
  return [label, ...label.split(/[:/]/)].map(wordsOf).some((words) => ANY_MARK.test(words) || LABEL_MARK.test(words));
}

/** The mark has to stand apart from the sentence: "Do not merge duplicate carts" describes a change. */
export function isHoldTitle(title: string): boolean {
  // The scope in `fix(hold): ...` names a part of the product.
  const unscoped = title.replace(/^(\w+)\([^)]*\)(?=!?:)/, '$1');
  const bracketed = unscoped.match(/(?<=[[({])[^[\](){}]+(?=[\])}])/g) ?? [];
  const parts = unscoped
    .replace(/^\s*draft:/i, '')
    .split(/[[\](){}:;,|!*–—\p{Extended_Pictographic}]|\s[-/]+\s|\.\s/u)
    .map(wordsOf)
    .filter(Boolean);
  return (
    SHOUTED.test(title) ||
    OPENS_OR_ENDS.test(wordsOf(unscoped)) ||
    parts.some((words) => PLAIN_MARK.test(words)) ||
    [parts[0] ?? '', ...bracketed.map(wordsOf)].some((words) => ANY_MARK.test(words))
  );
}
