import { count } from '../../../core/model/words.ts';
import type { Fault } from '../finding.ts';
import type { MessagePair } from './comparison.ts';

/** A short label may grow far more than a sentence does. */
const SHORT_WIDTH = 16;
const WIDE = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]/gu;

export function checkIdentical({ source, target, sameLanguage }: MessagePair): Fault | undefined {
  if (sameLanguage || !target.texts.every((text) => source.texts.includes(text))) return undefined;
  // "4K" and "{a}, {b}" have no word to translate.
  if (!target.texts.some((text) => /\p{L}{2}/u.test(text))) return undefined;
  return { kind: 'identical', severity: 'warning', reason: 'is the same as the source' };
}

export function checkNormalisation({ target }: MessagePair): Fault | undefined {
  if (target.texts.every((text) => !/[\u0300-\uffff]/.test(text) || text === text.normalize('NFC'))) return undefined;
  return { kind: 'notNfc', severity: 'warning', reason: 'is not in Unicode NFC, so search and comparison can miss it' };
}

export function checkLineBreaks({ source, target, dialect }: MessagePair): Fault | undefined {
  const [wanted = '', given = ''] = [source.texts.at(-1), target.texts.at(-1)];
  const edges = (text: string): string => `${text.startsWith('\n')} ${text.endsWith('\n')}`;
  if (dialect.format === 'po' && target.texts.some((text) => edges(text) !== edges(wanted))) {
    const reason = 'must begin and end with a line break just as the source does, or msgfmt refuses the file';
    const isOriginal = Object.values(target.unit.original ?? {}).includes(wanted);
    if (isOriginal) return { kind: 'lineBreaks', severity: 'error', reason };
  }
  if (source.args.plurals.length + target.args.plurals.length > 0) return undefined;
  const breaks = (text: string): number => (text.includes('\n') ? text.trim().split('\n').length - 1 : 0);
  if (breaks(wanted) === breaks(given)) return undefined;
  const reason = `has ${count(breaks(given), 'line break')} where the source has ${breaks(wanted)}`;
  return { kind: 'lineBreaks', severity: 'warning', reason };
}

export function checkLength({ source, target, maxLengthRatio }: MessagePair): Fault | undefined {
  const limit = source.unit.maxLength ?? target.unit.maxLength;
  const length =
    limit && Math.max(...target.texts.map((text) => [...text.normalize('NFC').replace(/⟦[^⟦⟧]*⟧/g, '')].length));
  if (limit && length && length > limit) {
    return { kind: 'length', severity: 'error', reason: `has ${length} characters, and the catalog allows ${limit}` };
  }
  // The branches of an ICU plural are never shown together.
  if (target.args.plurals.length > 0 || target.texts.every((text) => text.length * 2 <= SHORT_WIDTH * maxLengthRatio)) {
    return undefined;
  }
  const [wanted, given] = [widest(source.texts), widest(target.texts)];
  if (given <= Math.max(wanted, SHORT_WIDTH) * maxLengthRatio) return undefined;
  return { kind: 'length', severity: 'warning', reason: `is ${given} columns wide where the source is ${wanted}` };
}

function widest(texts: readonly string[]): number {
  const width = (text: string): number =>
    /^[ -;=-˿]*$/.test(text) ? text.length : text.replace(/<[^<>]*>|[\p{M}\p{Cf}]/gu, '').replace(WIDE, '..').length;
  return Math.max(...texts.map(width));
}
