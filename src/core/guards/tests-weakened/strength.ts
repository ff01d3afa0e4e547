import type { Assertion } from '../../model/outline.ts';
import { isMoreTolerant } from './tolerance.ts';

/** How much an assertion pins down. */
const Strength = { nothing: 0, presence: 1, part: 2, exact: 3 } as const;

const CANNOT_FAIL =
  /^(?:(?:assert|expect|[\w.]*(?:ok|true|truthy))!?[ (]+(?:t, )?(?:true|1)(?:\)|,|\s*$)|if false\b)|\|\|\s*true\b|\bor\s+True\b|^[\w.]+!?\((?:t, )?([\w.]+)(?:, |\)\.\w+\()\1\)|^assert (\w+) == \2\s*$/i;
const NO_MATCHER = /^(?:expect|assertThat)\((?:[^()]|\([^()]*\))*\)$/;
const PRESENCE =
  /toBeDefined|toBeTruthy|not\.toBe(?:Null|Undefined)|not_?(?:Null|Nil|None|Empty)|is not None|!==? ?(?:null|undefined|None)\b|refute_(?:nil|empty)|wont_be_(?:nil|empty)|(?:not_to|to_not) be_nil|be_truthy|be_present|\.exist\b|\.is_(?:ok|some|err)\(\)|toHaveBeenCalled\(\)|toBeCalled\(\)|assert_called(?:_once)?\(\)|toThrow(?:Error)?\(\)|raise_error\s*$|(?:raises|throws)\((?:Base)?(?:Exception|Throwable)(?:\)|\.class)|(?:assert|require)\.Error\(|expect\.anything\(\)\)$|(?:>=? ?|GreaterThan(?:OrEqual)?\()0\)?\s*$/i;
const PART =
  /contain|include|match(?!(?:Inline|File)?Snapshot|es!|_array)|regex|greater|less|close_?to|almost|approx|be_within|in_?delta|instance_?of|\.any\(|\bANY\b|typeof|be_an?\b|kind_of|(?:start|end)s?_?with|Has(?:Prefix|Suffix)|not_?(?:equal|same)|assert_ne|\.not\.to(?:Be|Equal)\(|assert(?:Not)?In\b|\.like\(| in | [<>]=? /i;
const EXACT =
  /equal|\beql?\b|_eq\b|toBe\(|shouldBe |->toBe\(|\.Be\(|\.is\(|\.same\(|Same\(|CalledWith|called_(?:once_)?with|Snapshot|toHaveLength|[=!]=/i;
const BOOLEAN_EQUALITY = /(?:\(|, |== |is |eq |equal )(?:true|false)\b/i;
const ERROR_DETAIL = /(?:throw|raise|reject)\w*[ (][^"]{0,200}"/i;

/** Undefined when the wording does not say, as for a project's own helper. */
function strengthOf({ code, subject, calls }: Assertion): number | undefined {
  if (calls) return undefined;
  if (CANNOT_FAIL.test(code) || NO_MATCHER.test(code)) return Strength.nothing;
  // The words of the thing under test say nothing about the matcher.
  const matcher = code.replace(/^(expect|assertThat)\((?:[^()]|\([^()]*\))*\)/, '$1');
  if (code.startsWith('if ')) return goConditionStrength(code);
  if (PRESENCE.test(matcher)) return Strength.presence;
  if (/^[\w.]*(?:equals?|_eq!)[ (]/i.test(matcher) && !/not_?equal|almost|approx|\bANY\b/i.test(matcher)) {
    return BOOLEAN_EQUALITY.test(matcher) ? undefined : Strength.exact;
  }
  if (/^assert [^=]*==(?!.*(?:approx|\bANY\b| or ))/s.test(matcher)) return Strength.exact;
  if (PART.test(matcher) || / or |\|\|/.test(matcher)) return Strength.part;
  if (BOOLEAN_EQUALITY.test(matcher)) return undefined;
  if (EXACT.test(matcher)) return /!=/.test(matcher) ? Strength.part : Strength.exact;
  if (/throw|raise/i.test(matcher)) return Strength.part;
  return subject && /^(?:assert(?:\.ok|\.True|True|!)?|t\.(?:ok|truthy))[ (]/.test(code)
    ? Strength.presence
    : undefined;
}

/** The condition says when the test fails, so its sense is the reverse of an assertion's. */
function goConditionStrength(code: string): number | undefined {
  if (/\berr [!=]= nil/.test(code)) return undefined;
  if (/== (?:nil|0|"") \{/.test(code)) return Strength.presence;
  if (/Contains|HasPrefix|HasSuffix| [<>]=? /.test(code)) return Strength.part;
  return /!=|Equal|Diff/.test(code) ? Strength.exact : undefined;
}

export function cannotFail(assertion: Assertion): boolean {
  return strengthOf(assertion) === Strength.nothing;
}

export function isLooser(before: Assertion, after: Assertion): boolean {
  const [was, now] = [strengthOf(before), strengthOf(after)];
  if (now === Strength.nothing) return was !== Strength.nothing;
  if (isMoreTolerant(before, after)) return true;
  const withoutStrict = before.key.replace(/strict/i, '').toLowerCase();
  if (/^expect/.test(before.key) && /Strict/.test(before.key) && withoutStrict === after.key.toLowerCase()) return true;
  if (ERROR_DETAIL.test(before.code) && before.key.startsWith(`${after.key} `)) return true;
  if (was === undefined || now === undefined || now >= was) return false;
  // About something else, a weaker matcher is a different check, unless it checks next to nothing.
  return (
    before.subject === after.subject ||
    PRESENCE.test(after.code) ||
    after.key.includes(before.subject.replaceAll('\0', ' '))
  );
}

const SENSE = /not_?|_(?:ne|eq)\b|true|false|truthy|falsy|greater|less|[-!=<>. ]/gi;

/** The two differ only by a negation, a sign or the direction of a comparison. */
export function isInverted(before: Assertion, after: Assertion): boolean {
  const [was = '', now = ''] = [before, after].map(({ key }) =>
    key.replace(/([=!]) = =/g, '$1 =').replace(/ = = true$/i, ''),
  );
  return was !== now && was.replace(SENSE, '').toLowerCase() === now.replace(SENSE, '').toLowerCase();
}
