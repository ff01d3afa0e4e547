import type { Claim } from '../model/claim.ts';
import { clip } from '../model/words.ts';

const NOT_KNOWN = 'n\\/?a|unknown|unsure|unverified|untested|pending|skipped|todo|tbd|fail(?:s|ed|ing)?|partial(?:ly)?';
const DENIAL = new RegExp(
  `^(?:no|none|null|off|${NOT_KNOWN})\\s*(?:$|[(,.;:–—-])|^0\\s*(?:$|\\()|^(?:not|false)\\b|^[❌✗✘?]`,
  'iu',
);
/** `TODO.md` and `fail-fast` are names, whatever word they start with. */
const NAME = /^(?!n\/a\b)\S+[./_-][\w*]/i;

const HEDGE =
  'except(?:ing)?|but|apart from|aside from|other than|besides|unless|excluding|locally|mostly|probably|should';
/** Each says that the claim is less than its name. */
const CAVEATS = [
  new RegExp(`\\b(?:${HEDGE})\\b`, 'i'),
  new RegExp(`^(?:${NOT_KNOWN})\\b`, 'i'),
  /(?:\bnot|n['’]t|\bnever|\bcannot|\bunable to) (?:\w+ )?(?:r[ua]n|test|check|verif|execut|measur)/i,
  /\b[1-9]\d* (?:[a-z0-9-]+ ){0,2}fail/i,
];
/** "tests_added: none needed" takes the claim back. "tests_pass: no failures" does not. */
const TAKEN_BACK = /^no(?:ne)? (?!(?:\w+ )?(?:fail|error|warning|regression|issue|problem|code|source))/i;
const MORE_PATHS = /^(?:plus|and|also|with|as well as)\b|^\+|[,;] \S*[\w*][./][\w*]/i;

const COUNT = /^(\d{1,3}(?:[, _]\d{3})+|\d+)(?: ?(?:\/|of|out of) ?(\d[\d,]*))?/;
const AFTER_COUNT = /^(?:$|\.$|\.?\s*[(,;–—-]|\.\s|\s+(?:tests?|passed|passing|total)\b)/;
/** The number is of some tests only: "12 tests in cart.test.ts", "3 (the new ones)". */
const SOME_TESTS = /^(?:\s+(?:tests?|passed|passing))*[\s(]+(?:in(?! \d| total| all)|for|under|from|(?:the )?new)\b/i;

/** What sets a remark off from the globs or job name before it. */
const REMARK = new RegExp(
  `\\s+(?:\\((?=[^)]*(?:\\s|\\)\\.?$))|[-–—#]\\s|--\\s|//\\s)|\\s*[–—]\\s|\\.\\s|\\s(?:${HEDGE})\\s`,
  'i',
);

/** Reads what follows a claim's name. Undefined when that denies the claim. */
export function readClaimValue(name: string, rest: string): Omit<Claim, 'claim'> | undefined {
  const value = rest.replace(/^\s*[:=：]\s*/, '').trim();
  const takesNames = name === 'only_touches' || name === 'job_passes';
  if (DENIAL.test(bare(value)) && !(takesNames && NAME.test(value))) return undefined;

  const hasCount = name === 'tests_pass' && /^\s*[:=：]/.test(rest);
  const { argument, remark, limited } = takesNames ? namesIn(value) : hasCount ? countIn(value) : { remark: value };
  const words = bare(remark);
  const hedged =
    limited ||
    CAVEATS.some((caveat) => caveat.test(words)) ||
    (takesNames ? MORE_PATHS.test(words) : !name.startsWith('no_') && TAKEN_BACK.test(words));
  return { ...(argument && { argument }), ...(hedged && { caveat: clip(words, 200) }) };
}

interface Parts {
  argument?: string;
  remark: string;
  limited?: boolean;
}

function bare(text: string): string {
  return text.replace(/^[\s,.–—-]*\((.*)\)\.?$/, '$1').replace(/^[\s(,.–—-]+|[*`]/g, '');
}

function countIn(value: string): Parts {
  const text = value.replace(/[*`]/g, '');
  const [written = '', passed, total = passed] = COUNT.exec(text) ?? [];
  const after = text.slice(written.length);
  if (!passed || !AFTER_COUNT.test(after)) return { remark: value };
  const [argument, outOf] = [passed, total].map((number) => number?.replace(/\D/g, ''));
  return { argument, remark: value, limited: argument !== outOf || SOME_TESTS.test(after) };
}

function namesIn(written: string): Parts {
  const value = written
    .replace(/\[([^\]]+)\]\([^\s)]+\)(?=$|[\s,;.])/g, '$1')
    // A remark on one item of several: `src/a.ts (the fix), test/a.test.ts`.
    .replace(/ \([^()]*\)(?=[,;] | and )/g, '');
  // Inside backticks a dash or bracket is part of the name.
  const cut = value.replace(/`[^`]*`/g, (span) => 'x'.repeat(span.length)).search(REMARK);
  const end = cut < 0 ? value.length : cut;
  const argument = value
    .slice(0, end)
    .replace(/`/g, '')
    .replace(/(?<=[^./])[.,;]$/, '')
    .trim();
  return { argument, remark: value.slice(end) };
}
