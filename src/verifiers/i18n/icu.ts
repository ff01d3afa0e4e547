import { type MessageFormatElement, parse, TYPE } from '@formatjs/icu-messageformat-parser';
import { messageOf } from '../../core/model/errors.ts';

export interface IcuPlural {
  ordinal: boolean;
  /** Categories and exact values such as `=1`. */
  selectors: string[];
  printsNumber: boolean;
}

export interface IcuMessage {
  /** Arguments whose value the reader sees. */
  printed: Set<string>;
  /** Those, and arguments that only choose a branch. */
  needed: Set<string>;
  plurals: IcuPlural[];
}

/** Most messages are text and `{name}`s, which need no parser. */
const ONLY_NAMES = /^[^{}']*(?:\{\w+\}[^{}']*)*$/;

/** `quoting` is ICU's rule that an apostrophe before a brace starts literal text. Flutter and vue-i18n lack it. */
export function parseIcu(text: string, quoting: boolean): IcuMessage | { error: string } {
  if (ONLY_NAMES.test(text)) {
    const names = new Set(text.match(/\{\w+\}/g));
    return { printed: names, needed: names, plurals: [] };
  }
  const message: IcuMessage = { printed: new Set(), needed: new Set(), plurals: [] };
  try {
    const prepared = quoting ? text : text.replace(/\{\s*'[^']*'\s*\}|'/g, '’');
    collect(parse(prepared, { ignoreTag: true, shouldParseSkeletons: false }), message);
    return message;
  } catch (error) {
    return { error: messageOf(error).toLowerCase().replaceAll('_', ' ') };
  }
}

/** Returns the arguments that these elements print. */
function collect(elements: MessageFormatElement[], message: IcuMessage, counted?: string): string[] {
  const printed = elements.flatMap((element) => {
    if (element.type === TYPE.literal || element.type === TYPE.tag) {
      // Inside a select within a plural, the parser leaves # as text.
      return counted && element.value.includes('#') ? [counted] : [];
    }
    if (element.type === TYPE.pound) return counted ? [counted] : [];
    const name = `{${element.value}}`;
    message.needed.add(name);
    if (element.type !== TYPE.plural && element.type !== TYPE.select) return [name];
    const inner = Object.values(element.options).flatMap(({ value }) =>
      collect(value, message, element.type === TYPE.plural ? name : counted),
    );
    if (element.type === TYPE.plural) {
      const ordinal = element.pluralType === 'ordinal';
      message.plurals.push({ ordinal, selectors: Object.keys(element.options), printsNumber: inner.includes(name) });
    }
    return inner;
  });
  for (const name of printed) message.printed.add(name);
  return printed;
}
