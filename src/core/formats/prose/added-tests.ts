import { isQualified } from './mood.ts';
import { MENTION, TEST_MENTION } from './sentences.ts';
import { anyOf, mentioning } from './words.ts';

/** Such a word between the verb and "tests" makes something else the thing added: "add a flag to skip tests". */
const NOT_AN_ADJECTIVE = anyOf(
  'to|for|in|on|of|from|with|without|into|by|as|at|and|or|that|which|so|when|where|around|before|after|across|between',
  'no|zero|0|not|the|existing|old|skip\\w*|run\\w*|disabl\\w+|ignor\\w+|\\w+(?<!miss|fail|pars|rout|tim|match|handl)ing',
);
const MENTIONS = MENTION + TEST_MENTION;
const ADJECTIVES = `(?:the )?(?:(?!${NOT_AN_ADJECTIVE} )[\\w#+/.${MENTIONS}-]+ ){0,6}`;
const TESTS =
  '(?:tests?(?: (?:cases?|suites?(?! with (?:\\w+ ){0,3}(?:setup|fixtures|helpers))|coverage|scenarios?))?|regression (?:coverage|cases?)|regressions(?= for)|coverage(?= for))';
/** "Test" can also describe the next noun: "test helpers", "test configuration". */
const THEN = anyOf(
  `$|[,.:;!]| [(${MENTIONS}–—-]`,
  ' (?:for|in|to(?! (?:the )?(?:ci|pipeline|workflow|matrix|skip|ignore|exclu))|that|which|where|of|on|with|and|so|against|via|using|across|around)\\b',
  ' (?!(?:runn|logg|tool|report|tim|shard|filter)ing)[a-z]+ing\\b',
);
const START = '(?:^|[,;:(] ?| and | [–—-] )(?:(?:also|so|i|we|have|this(?: \\w+)?|it) ){0,3}';

const COUNT = '(?:[1-9]\\d*|one|two|three|four|five|six|seven|eight|nine|ten)';
const NAMED_TEST = anyOf(
  TEST_MENTION,
  'test(?:_[a-z\\d]+){3,}|test\\w{6,}(?=: \\d+ tests)',
  '(?:test )?\\w{12,}(?<=tests|(?:test|_)\\w+)(?= (?:to verify|covering|verifying|asserting)\\b)|\\w{6,}tests(?= for| as)',
  '(?:[\\w./-]*/)?(?:test_\\w+\\.py|[\\w.-]+[._](?:test|spec)\\.[a-z]+)',
);
const OBJECT = `(?:${ADJECTIVES}(?:${TESTS}|specs(?= for))|${NAMED_TEST}(?!, an? |\\.\\w))(?=${THEN})`;
const THOROUGH = `(?:an? )?(?:comprehensive|thorough|extensive) ${ADJECTIVES}${TESTS}(?=${THEN})`;
const HAS_ADDED = "(?:added|adds|wrote|created|introduces|includes|(?:i|we)'ve (?:added|written))";
/** At the end of a list of things added, only such words show that the tests are new. */
const FRESH = `(?:an? )?(?:new|comprehensive|regression|accompanying) (?:unit |integration )?${TESTS}(?=${THEN})`;
const CHECKS = ' (?:cover|verif|assert|pin|prov|exercis|validat)';

const DONE = new RegExp(
  anyOf(
    `${START}${HAS_ADDED} ${OBJECT}`,
    `${START}${HAS_ADDED} [^.;:]{1,80}?,? (?:and|with|plus) ${FRESH}`,
    `${START}${HAS_ADDED} (?:[\\w-]+ ){1,4}and tests(?=$|[.;]| for\\b)`,
    `${START}${ADJECTIVES}${TESTS} (?:(?:was|were|are|ha(?:s|ve) been) )?(?:added|included)(?=$|[,.:;!)]| [(–—-]| (?:for|to|that|covering)\\b)`,
    `${START}${COUNT} (?:new|further|additional) ${ADJECTIVES}(?:${TESTS}|cases)(?=\\)|${THEN})`,
    `^(?:an? )?new ${ADJECTIVES}(?:tests?|cases|${TEST_MENTION})(?=${CHECKS})`,
    `^(?:a )?regression test(?=${CHECKS})`,
  ),
  'i',
);
const LISTED = new RegExp(
  anyOf(
    `${START}(?:add|create|include) ${OBJECT}`,
    `^new ${ADJECTIVES}${TESTS}(?= [${MENTIONS}]|:| for| in )`,
    `${START}add [^.;:]{1,80}?,? (?:and|with|plus) ${FRESH}`,
    `(?:^|\\bwith )${THOROUGH}`,
    `^${COUNT} ${ADJECTIVES}${TESTS}(?= covering)`,
    '^tests?(?:\\([^)]*\\))?: cover\\b',
  ),
  'i',
);
/** Both patterns need one word of each kind, and are slow to compile. */
const CUES = [
  /\b(?:add|wrote|written|creat|introduc|includ|new|further|comprehensive|thorough|extensive|cover|regression)/i,
  new RegExp(`test|spec|regression|coverage|cases|${TEST_MENTION}`, 'i'),
];
/** The rest of the sentence says what the tests check, in any words. These few put the work elsewhere. */
const ELSEWHERE = mentioning(
  'later|follow-?[ -]?up|next|separate(?:ly)?|another (?:mr|pr|branch)|before merg\\w+|todo|n/a|please|none (?:needed|yet)|none$',
  '(?:if|where|when|as) (?:\\w+ )?(?:applicable|needed|necessary|appropriate|relevant|required|possible)',
  'previous(?:ly)? (?:commit|mr|pr)|earlier(?! test)|last (?:week|release)|reverted|(?:removed|dropped|deleted) (?:them|it)',
  'or (?:updated?|explain\\w*)|in (?:[#!]\\d+|v?\\d+\\.\\d+|(?:mr|pr) \\S+)|upstream|i (?:think|hope)',
);

export function saysTestsWereAdded(sentence: string, listsWork: boolean): boolean {
  if (!CUES.every((cue) => cue.test(sentence))) return false;
  const found = DONE.exec(sentence) ?? (listsWork ? LISTED.exec(sentence) : null);
  if (!found) return false;
  const end = found.index + found[0].length;
  const lead = sentence.slice(0, end).replace(/\([^()]*\)/g, '');
  return !isQualified(lead) && !ELSEWHERE.test(sentence.slice(end)) && !/[?❌✗]/u.test(sentence);
}
