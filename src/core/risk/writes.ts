import { MAX_MATCHED_LENGTH } from './squeezed.ts';

/** What a line of code writes to: a name, or a `part` of it such as `.total`, `[0]` or `.pop`. */
export interface Write {
  name: string;
  part: string;
  /** The name's earlier value is gone, and plays no part in the new one. */
  isFresh: boolean;
}

const NAME = String.raw`(?:self\.|this\.|\$this->|[@$])?[A-Za-z_]\w*`;
const PART = String.raw`(?:(?:\.|->)\w+|\[[^\]]*\])*`;
const TARGET = new RegExp(`(${NAME})(${PART})`, 'g');
const TYPE_OR_KEYWORD = String.raw`(?!(?:if|elif|else|for|while|with|switch|return|assert)\b)[\w<>[\]?]+ +`;
const ASSIGNS = new RegExp(
  String.raw`^\s*(?:${TYPE_OR_KEYWORD}){0,4}(${NAME}${PART}(?:, *${NAME}${PART})*)\s*(?::[^=]{1,80})?([-+*/|&:]?)=(?![=>~])(.*)`,
);
const DELETES = new RegExp(String.raw`^\s*(?:del |delete[ (]|unset\()(${NAME}${PART})`);
const SHRINKS = new RegExp(
  String.raw`^\s*(${NAME}${PART}(?:\.|->)(?:pop|popitem|shift|splice|clear|remove|delete|discard|truncate|retain)(?:_?(?:all|at|if))?\b)`,
  'i',
);
const ADDS_ROWS = /\+=\s*\[|(\b[\w.]+) = append\(\1,/;
/** A string with a brace may interpolate a name. */
const STRING_OR_COMMENT = /"(?:[^"\\{]|\\.)*"|'(?:[^'\\{]|\\.)*'|(?:^|\s)(?:#|\/\/) .*/g;

/** The line less its plain strings and its comment. */
export function codeOn(text: string): string {
  return text.slice(0, MAX_MATCHED_LENGTH).replace(STRING_OR_COMMENT, '');
}

export function writesOn(text: string): Write[] {
  const code = codeOn(text);
  if (ADDS_ROWS.test(code)) return [];
  const [, targets = '', operator, value] = ASSIGNS.exec(code) ?? DELETES.exec(code) ?? SHRINKS.exec(code) ?? [];
  return [...targets.matchAll(TARGET)].flatMap(([, name = '', part = '']) => {
    const isFresh = value !== undefined && part === '' && ['', ':'].includes(operator ?? '') && !mentions(value, name);
    return name === '_' ? [] : { name, part, isFresh };
  });
}

/** As a value: not as a field of something else, nor as the name of an argument. */
export function mentions(code: string, name: string): boolean {
  for (let at = code.indexOf(name); at !== -1; at = code.indexOf(name, at + 1)) {
    const [before, after] = [code.slice(0, at), code.slice(at + name.length)];
    const isArgumentName = /[(,]\s*$/.test(before) && /^=(?!=)/.test(after);
    if (!/(?:[\w$@]|(?<!\.)\.|->)$/.test(before) && !/^\w/.test(after) && !isArgumentName) return true;
  }
  return false;
}
