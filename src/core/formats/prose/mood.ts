import { anyOf, mentioning, wholly } from './words.ts';

const DOUBT = anyOf(
  'should|would|could|might|may|maybe|perhaps|probably|likely|hope\\w*|presumably|apparently|supposedly|ideally',
  'seems?|appears?|think|believe|assum\\w+|expect(?:s|ed)?|guess|afaik|as far as|in theory|unsure|unclear|doubt',
  'most(?:ly)?|almost|nearly|largely|mainly|essentially|basically|partial(?:ly)?|sometimes|usually|n/a',
);
const PLAN = anyOf(
  "will|\\w+'ll|going to|shall|must|needs?|ha(?:ve|s) to|wants?|to-?dos?|tbd|wip|pending|later|follow-?[ -]?ups?",
  'please|ensure|make sure|(?:verify|check|confirm) (?:that|whether)|to (?:verify|check|confirm)|goal|aim|(?<!test |testing )plan(?=:)',
);
const CONDITION = 'if|unless|once|until|when|whenever|whether|provided|as long as|otherwise';
const EARLIER = anyOf(
  'before|previous(?:ly)?|earlier|originally|initially|formerly|used to|yesterday|prior|as of|last (?:week|time|run)',
  'on (?:main|master|the base)|upstream|reverted',
);
const HEARSAY = 'says?|said|claim(?:s|ed)?|states?d?|according to|told|wrote that|e\\.g|for example|such as';
const EXCEPTION = anyOf(
  'except\\w*|but|however|(?:al)?though|apart from|aside from|other than|besides|excluding|ignoring|save for|modulo',
  'locally|on my \\w+|yet|so far|for now',
);
const UNTRUE = "not|never|cannot|\\w+n't|false|untrue|wrong|no longer|unverified|untested|unconfirmed";

const QUALIFIED = mentioning(DOUBT, PLAN, CONDITION, EARLIER, HEARSAY, EXCEPTION, UNTRUE);
const CROSSED = /\?|[❌✗✘☐⬜🚫⏳⚠]|:x:/u;

/** The words ask, deny, doubt, plan, limit or repeat something, and do not plainly state it. */
export function isQualified(words: string): boolean {
  return QUALIFIED.test(words) || CROSSED.test(words);
}

const TAKES_BACK = new RegExp(
  `^\\W*${anyOf('except\\w*|but|however|(?:al)?though|apart from|other than', 'locally(?=\\W*$)|only (?:locally|the|in|on|for)|well|actually|not (?:really|quite|true)|no[.!,]|no$|n/a|that (?:is|was) (?:not|no longer|false|wrong)|at least|or so|i (?:think|hope|believe)')}(?![\\w-])`,
  'i',
);

/** A sentence that limits the one before it. */
export function takesBack(sentence: string): boolean {
  return TAKES_BACK.test(sentence);
}

const OTHER_MATTER = mentioning(
  'to[ -]?dos?|next|future|follow-?[ -]?ups?|remaining|later|planned|roadmap|out of scope|non-goals?|deferred|pending',
  'suggest\\w+|recommend\\w+|alternatives?|options?(?=:?$)|ideas?|proposals?|propos(?:ed|es)|limitations?|known issues',
  'examples?|samples?|quot\\w+|original \\w+|prompt(?=:?$)|instructions?|how to|steps|usage(?=:?$)|reviewers?|feedback(?=:?$)',
  '^(?:background|context|problem|motivation|history|issue|root cause)|^(?:old|current) behaviou?r|before|baseline',
  'previous(?:ly)?|earlier|upstream|reverts?|reverted|wrote|asked|summary by',
  HEARSAY,
  UNTRUE,
);

/** A title or lead-in for work to come, an earlier state, or someone else's words. */
export function introducesOtherMatter(title: string): boolean {
  return OTHER_MATTER.test(title.replace(/^\W+/, ''));
}

const WISH = mentioning(
  DOUBT,
  PLAN,
  CONDITION,
  'criteria|requirements?|required|definition of done|goals|objectives?|tasks?(?=:?$)|checklist|(?<!test |testing )plan',
  '^(?:verify|check|confirm)',
);

/** A title or lead-in for what ought to hold. */
export function isWishTitle(title: string): boolean {
  return WISH.test(title) || /^\W*(?:do|does|is|are|can)\b.*\?$/i.test(title);
}

export function isChangelogTitle(title: string): boolean {
  return /change ?log\W*$|^\W*change ?log|release notes|what's (?:changed|new) in|^\W*(?:\S+ )?\[?v?\d+\.\d+|\b(?:in|from|of) v?\d+\.\d+\S*$/i.test(
    title,
  );
}

const REPORT_TITLE = wholly('summary|testing|test (?:plan|results)|verification|validation|checklist');

export function isReportTitle(title: string): boolean {
  return REPORT_TITLE.test(title);
}

const REMOVES_NEW_TESTS = /\b(?:remove|drop|delete|revert)\w* (?:the )?(?:new|added) tests?\b/i;

/** A squashed message tells of every step, also of one that undid another. */
export function removesNewTests(sentence: string): boolean {
  return REMOVES_NEW_TESTS.test(sentence);
}

const ADMITTED_FAILURE = mentioning(
  '[1-9]\\d* (?:(?!for |that )[\\w-]+ ){0,2}fail(?:s|ed|ing|ures?)?(?!-)',
  '(?:still|currently) fail\\w*|(?:pre-?existing|unrelated|known|remaining) (?:test )?failures?',
  "(?:not|n't|unable to|cannot) (?:be |been )?(?:able to )?(?:run|ran|execute|executed)(?= (?:the |any )?(?:tests?|them|here)|\\W*$)",
);

/** Beside such a sentence, "the tests pass" speaks of some of them. */
export function admitsFailure(sentence: string): boolean {
  return ADMITTED_FAILURE.test(sentence);
}
