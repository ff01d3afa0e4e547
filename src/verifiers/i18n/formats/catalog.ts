/** A message's texts by plural form: a CLDR category or a gettext index. A plain message has only `PLAIN`. */
export type Forms = Record<string, string>;
export const PLAIN = '';

export type Printf = 'java' | 'python' | 'c';

export interface Message {
  /** What a person calls it. */
  key: string;
  /** What tells it apart in its file, where the key alone does not: a gettext context, an XLIFF unit id. */
  id?: string;
  forms: Forms;
  line?: number;
  /** The text it was translated from, in formats that carry both languages. */
  original?: Forms;
  /** Marked as needing work. */
  fuzzy?: boolean;
  /** Needs no translation: marked so, or a reference to another message. */
  fixed?: boolean;
  /** Marked as no format string, so a percent sign is only text. */
  literal?: boolean;
  /** Whose printf reads it, if it takes arguments. */
  printf?: Printf;
  maxLength?: number;
  /** Why the format's own compiler would refuse this message. */
  fault?: string;
}

export interface Entries {
  /** In the order of the file, repeated keys included. */
  messages: Message[];
  /** The locale that the file declares. */
  locale?: string;
  /** gettext's `nplurals`. */
  pluralCount?: number;
}

export type CatalogFormat = 'json' | 'arb' | 'yaml' | 'po' | 'xliff' | 'properties' | 'android' | 'strings';

export interface Catalog extends Entries {
  file: string;
  format: CatalogFormat;
  /** Its package depends on a vue-i18n that compiles messages. */
  besideVue?: boolean;
}

export type CatalogReader = (text: string, bytes: Uint8Array) => Entries;

/** Thrown by a reader, which does not know the file's name. */
export class MalformedCatalog extends Error {
  readonly line: number;

  constructor(reason: string, line: number) {
    super(reason);
    this.line = line;
  }
}

export function plainMessage(key: string, text: string, line?: number): Message {
  return { key, forms: { [PLAIN]: text }, line };
}

/** Gives the line of each offset. Cheapest when the offsets come in order. */
export function lineFinder(text: string): (offset: number) => number {
  let [line, start, end] = [1, 0, text.indexOf('\n')];
  return (offset) => {
    if (offset < start) [line, start, end] = [1, 0, text.indexOf('\n')];
    while (end !== -1 && end < offset) {
      line++;
      start = end + 1;
      end = text.indexOf('\n', start);
    }
    return line;
  };
}
