import { malformed } from '../reports/malformed.ts';

/** A build script's words, strings and marks, with what stands between two brackets folded into one token. */
export interface Token {
  kind: 'word' | 'string' | 'mark' | 'group';
  /** A string's content, or a group's opening bracket. */
  text: string;
  inner: Token[];
}

/** A word takes in its dots, so `libs.json.core` is one. */
const REST = /(?<word>[\p{L}_$\d][\p{L}\d_$]*(?:\.[\p{L}\d_$]+)*)|(?<mark>[=!<>+]=|\*\*|\S|\n)/u;
const language = (...parts: RegExp[]): RegExp =>
  new RegExp([...parts, REST].map(({ source }) => source).join('|'), 'guy');

const LANGUAGES = {
  python: language(
    /(?<skip>[^\S\n]+|#.*|\\\n)/,
    /[rRbBuUfF]{0,2}(?<string>"""(?:[^\\]|\\[\s\S])*?"""|'''(?:[^\\]|\\[\s\S])*?'''|"(?:[^"\\\n]|\\[\s\S])*"|'(?:[^'\\\n]|\\[\s\S])*')/,
  ),
  // Groovy and Kotlin. Skipped too are a regular expression between slashes and a comment that is cut off.
  gradle: language(
    /(?<skip>[^\S\n]+|\/\/.*|^#!.*|\/\*[\s\S]*?(?:\*\/|$)|\\\n|(?=\/)(?<=[~(,=:] {0,3})\/(?:[^/\\\n]|\\.)+\/)/,
    /(?<string>"""[\s\S]*?"{3,}|'''[\s\S]*?'''|"(?:\$\{(?:[^{}\n]|\{[^{}\n]*\})*\}|\$(?!\{[^\n}]{0,200}\})|[^"\\\n$]|\\[\s\S])*"|'(?:[^'\\\n]|\\[\s\S])*'|`[^`\n]*`)/,
  ),
};
const CLOSING: Record<string, string> = { '(': ')', '[': ']', '{': '}' };
const MAX_NESTING = 100;
const MAX_SCRIPT_CHARACTERS = 1_000_000;

export function scriptTokens(text: string, name: keyof typeof LANGUAGES): Token[] {
  if (text.length > MAX_SCRIPT_CHARACTERS) throw malformed('The script is larger than 1 MB');
  if (/^(<{7}|>{7}) /m.test(text)) throw malformed('The script has a merge conflict');
  const top: Token[] = [];
  const open: Token[] = [];
  for (const { groups: { string, word, mark } = {}, index } of text.matchAll(LANGUAGES[name])) {
    const around = open.at(-1);
    const into = around?.inner ?? top;
    if (word) into.push({ kind: 'word', text: word, inner: [] });
    else if (string) {
      const quote = /^("""|''')/.test(string) ? 3 : 1;
      into.push({ kind: 'string', text: string.slice(quote, -quote), inner: [] });
    } else if (!mark) continue;
    else if (around && mark === CLOSING[around.text]) open.pop();
    else if (`)]}"'`.includes(mark))
      throw malformed(`The script has a stray ${mark} at line ${text.slice(0, index).split('\n').length}`);
    else if (CLOSING[mark]) {
      const group: Token = { kind: 'group', text: mark, inner: [] };
      into.push(group);
      if (open.push(group) > MAX_NESTING) throw malformed('The script nests too deeply');
    } else if (mark !== '\n' || !around || (name === 'gradle' && around.text === '{'))
      into.push({ kind: 'mark', text: mark, inner: [] });
  }
  if (open.length > 0) throw malformed('The script is cut off');
  return top;
}

/** Whether a token is one of these words, marks or brackets. A string never is. */
export function isToken(token: Token | undefined, ...texts: string[]): boolean {
  return token !== undefined && token.kind !== 'string' && texts.includes(token.text);
}

/** The parts between marks, less empty ones. */
export function splitTokens(tokens: Token[], ...marks: string[]): Token[][] {
  const parts: Token[][] = [[]];
  for (const token of tokens) {
    if (isToken(token, ...marks)) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts.filter((part) => part.length > 0);
}

/** A line that ends in a comma or an operator goes on. */
export function statementsOf(tokens: Token[]): Token[][] {
  const goesOn = (token: Token, at: number): boolean =>
    isToken(token, '\n') && (isToken(tokens[at - 1], ',', '+', '=') || isToken(tokens[at + 1], '{', '.'));
  const joined = tokens.filter((token, at) => !goesOn(token, at));
  return splitTokens(joined, '\n', ';');
}

export function allTokens(tokens: Token[]): Token[] {
  return tokens.flatMap((token) => [token, ...allTokens(token.inner)]);
}
