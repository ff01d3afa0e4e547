import { MAX_MATCHED_LENGTH } from './squeezed.ts';

/** What a line of code writes to: a name, or a `part` of it such as `.total`, `[0]` or `.pop`. */
export interface Write {
  name: string;
  part: string;
}

const NAME = String.raw`(?:self\.|this\.|\$this->|[@$])?[A-Za-z_]\w*`;
const PART = String.raw`(?:(?:\.|->)\w+|\[[^\]]*\])*`;
const TARGET = new RegExp(`(${NAME})(${PART})`, 'g');
const TYPE_OR_KEYWORD = String.raw`(?!(?:if|elif|else|for|while|with|switch|return|assert)\b)[\w<>[\]?]+ +`;
const ASSIGNS = new RegExp(
  String.raw`^\s*((?:${TYPE_OR_KEYWORD}){0,4})(?:[{[(] ?)?(${NAME}${PART}(?:, *${NAME}${PART})*)(?: ?[}\])])?\s*(?::[^=]{1,80})?([-+*/|&:]?)=(?![=>~])(.*)`,
);
const REPLACES = new RegExp(
  String.raw`^\s*(?:del |delete[ (]|(?:unset|array_pop|array_shift|Object\.assign)\(|(?:async )?(?:def|function) |let!?\(:)(${NAME}${PART})`,
);
const MUTATES = new RegExp(
  String.raw`^\s*(${NAME}${PART}(?:\.|->)(?:(?:pop|popitem|shift|splice|clear|remove|delete|discard|truncate|retain|drain|update)(?:_?(?:all|at|if))?\b|\w+!))`,
  'i',
);
const KEEPS_WHAT_IT_HAD = /\+=\s*\[|(\b[\w.]+) (?:= append\(\1,|:= \1\s*$)/;
const BINDS_FOR_A_BLOCK = /^\s*(?:\} else )?(?:if|for) \(?(?:const |let |var )?([\w, ]+?)(?: :=| in | of )(.*)/;
/** A string with a brace may interpolate a name. */
const STRING_OR_COMMENT = /"(?:[^"\\{]|\\.)*"|'(?:[^'\\{]|\\.)*'|(?:^|\s)(?:#|\/\/) .*|^\s*(?:\/\*|\* ).*/g;

/** The line less its plain strings and its comment. */
export function codeOn(text: string): string {
  return text.slice(0, MAX_MATCHED_LENGTH).replace(STRING_OR_COMMENT, '');
}

export function writesIn(code: string): Write[] {
  if (KEEPS_WHAT_IT_HAD.test(code)) return [];
  const targets = ASSIGNS.exec(code)?.[2] ?? (REPLACES.exec(code) ?? MUTATES.exec(code))?.[1] ?? '';
  return [...targets.matchAll(TARGET)].flatMap(([, name = '', part = '']) => (name === '_' ? [] : { name, part }));
}

export function declaresLocal(code: string): boolean {
  const [, keywords, , operator] = ASSIGNS.exec(code) ?? [];
  return Boolean(keywords) || operator === ':';
}

/** Finds the name as a value: not as a field of something else, a key, or the name of an argument. */
export function mentionOf(name: string): RegExp {
  const word = name.replace(/[.$]/g, '\\$&').replace(/^this\\\./, '(?:this\\.)?');
  const asLabel = String.raw`(?<=(?:^|[({,])\s*${word})(?:: |(?<=[(,]\s*${word})=(?!=))`;
  return new RegExp(String.raw`(?<![\w$@]|(?<!\.)\.|->)${word}(?!\w|${asLabel})`);
}

/** The statement gives the name a value in which its earlier one plays no part. */
export function rebinds([first = '', ...rest]: readonly string[], name: string): boolean {
  const [, , assigned, operator, value] = ASSIGNS.exec(first) ?? [];
  const [, bound, source = ''] = BINDS_FOR_A_BLOCK.exec(first) ?? [];
  const isAmong = (targets = ''): boolean => targets.split(/, */).includes(name);
  const mention = mentionOf(name);
  if (isAmong(bound)) return !mention.test(source.replace(/;.*/, ''));
  return (
    isAmong(assigned) && ['', ':'].includes(operator ?? '') && ![value ?? '', ...rest].some((one) => mention.test(one))
  );
}
