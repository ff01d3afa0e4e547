import { stripVTControlCharacters } from 'node:util';
import { PermitError } from '../../core/model/errors.ts';
import { clip } from '../../core/model/words.ts';

export interface Printed {
  value: number;
  /** The line around the number, such as "took # ms". Unset with a pattern, which fixes the unit itself. */
  label?: string;
}

const NUMBER = String.raw`[-+]?(?:\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?`;
/** Not the digits of a name such as p95. */
const IN_TEXT = new RegExp(String.raw`(?<![\w.])${NUMBER}`, 'g');
const WHOLE = new RegExp(`^${NUMBER}$`);

/** The group of the pattern's last match or, with no pattern, the only number on the last line. It never guesses. */
export function printedNumber(stdout: string, where: string, pattern?: string): Printed {
  const text = stripVTControlCharacters(stdout).replace(/\r\n?/g, '\n');
  const refuse = (cause: string, next: string): never => {
    throw new PermitError('UNREADABLE', `On ${where}, ${cause}. ${next}`);
  };
  const positive = (digits: string): number => {
    const value = WHOLE.test(digits) ? Number(digits.replaceAll(',', '')) : Number.NaN;
    if (value > 0 && value < Infinity) return value;
    return refuse(`"${clip(digits, 40)}" is no positive number`, 'A ratio needs one, written as 12.5 or 1,250.');
  };
  if (pattern !== undefined) {
    const digits = [...text.matchAll(new RegExp(pattern, 'gm'))].at(-1)?.[1];
    return { value: positive(digits?.trim() ?? refuse('standard output has no match', 'Check --pattern.')) };
  }
  const line = text.trim().split('\n').at(-1)?.trim() ?? '';
  const [digits, ...others] = line.match(IN_TEXT) ?? [];
  if (digits === undefined || others.length > 0) {
    const cause = `the last line of standard output, "${clip(line, 80)}", does not hold exactly one number`;
    return refuse(cause, 'Say where the number is with --pattern.');
  }
  return { value: positive(digits), label: line.replace(IN_TEXT, '#').replace(/\s+/g, ' ') };
}
