import { isCheckCommand } from './phrases.ts';

/** Stands for code and quoted words, which are mentioned and not said. */
export const MENTION = '…';
/** Stands for the name of a test, or of a file of tests. */
export const TEST_MENTION = '⋯';

const ENDS_OPEN =
  /(?:,|\b(?:that|whether|if|and|or|the|an?|of|in|on|to|for|with|by|from|is|are|not|says?|said|sure))$/i;
/** Long enough not to be a setting such as test_timeout. */
const TEST_NAME = /^(?:test(?:_[a-z\d]+){3,}|[Tt]est(?:_?[A-Z][a-z\d]+){3,})$/;
const TEST_FILE = /^(?:[\w./-]*\/)?(?:test_\w+\.py|[\w.-]+[._](?:test|spec)\.\w+)$/;
/** A line that ends short of this was not broken by an editor. */
const WRAPPED_FROM = 55;

/** One paragraph less its inline markup. Line breaks stay. */
export function plainText(markdown: string): string {
  return markdown
    .replaceAll('\\`', '`')
    .replace(/`{1,3}([^`]+)`{1,3}/g, (_, code: string) => wordsForCode(code))
    .replace(/<!--[\s\S]*?(?:-->|$)/g, '')
    .replace(/~~[^~]*~~|<(del|s|strike|q|code)>[\s\S]*?(?:<\/\1>|$)/gi, MENTION)
    .replace(/"[^"]*"|“[^“”]*”|‘[^‘’]*’|«[^«»]*»|(?<!\w)'[^']*'(?!\w)/g, MENTION)
    .replace(/!?\[([^\][]*)\]\([^()\s]*\)/g, '$1')
    .replace(/\*+|(?<![\p{L}\p{N}_])_+|(?<!_)_+(?![\p{L}\p{N}_])|\p{Cf}|\uFE0F/gu, '')
    .replaceAll('’', "'")
    .replace(/[^\S\n]+/g, ' ')
    .trim();
}

function wordsForCode(code: string): string {
  if (isCheckCommand(code)) return code;
  return TEST_NAME.test(code) || TEST_FILE.test(code) ? TEST_MENTION : MENTION;
}

/** A line break ends a sentence too, where the writer put one statement on each line. */
export function sentencesOf(text: string): string[] {
  const lines = text.split('\n').map((line) => line.trim());
  const joined = lines.map((line, at) => {
    const before = lines[at - 1] ?? '';
    const isOwnLine = /^\p{Lu}/u.test(line) && before.length < WRAPPED_FROM && !ENDS_OPEN.test(before);
    return isOwnLine || /^[•\p{Extended_Pictographic}✓✗|]/u.test(line) ? `\n${line}` : ` ${line}`;
  });
  return joined
    .join('')
    .split(/\n|(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs|etc|incl|approx)\.|\.\.) /u)
    .map((sentence) => sentence.replace(/^ ?(?:[•✅✔✓☑] ?|:white_check_mark: ?)*/u, '').trim())
    .filter(Boolean);
}
