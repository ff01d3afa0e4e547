import { type PoEntry, type PoFile, po } from 'gettext-parser';
import { messageOf } from '../../../core/model/errors.ts';
import { type Entries, MalformedCatalog, type Message, PLAIN, type Printf } from './catalog.ts';

const STATEMENT = /^(msgctxt|msgid|msgid_plural|msgstr(?:\[\d+\])?)?\s*((?:"[^"\\]*(?:\\.[^"\\]*)*"\s*)+)(?:#.*)?$/s;
const PRINTF_FLAGS = new Map<string, Printf>([
  ['python-format', 'python'],
  ['c-format', 'c'],
  ['objc-format', 'c'],
  ['java-printf-format', 'java'],
]);
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r' };

export function readPo(text: string, bytes: Uint8Array): Entries {
  const lines = entryLines(text);
  const declaresLegacyCharset = /; *charset=(?!utf|charset)\w/i.test(text.slice(0, 8192));
  const { headers = {}, translations } = parse(declaresLegacyCharset ? Buffer.from(bytes) : text);
  const messages = Object.values(translations)
    .flatMap((context) => Object.values(context))
    .filter((entry) => entry.msgid !== '')
    .flatMap((entry) => {
      const message = toMessage(entry);
      return (lines.get(idOf(entry)) ?? [undefined]).map((line) => ({ ...message, line }));
    });
  const pluralCount = Number(/nplurals\s*=\s*(\d)\b/.exec(headers['Plural-Forms'] ?? '')?.[1]) || undefined;
  return { messages, locale: headers.Language || undefined, pluralCount };
}

function parse(input: string | Buffer): PoFile {
  try {
    return po.parse(input);
  } catch (error) {
    const reason = messageOf(error);
    throw new MalformedCatalog(`Invalid PO: ${reason}`, Number(/at line (\d+)/.exec(reason)?.[1] ?? 1));
  }
}

function idOf({ msgctxt, msgid }: PoEntry): string {
  return msgctxt ? `${msgctxt}\u0004${msgid}` : msgid;
}

function toMessage(entry: PoEntry): Message {
  const { msgid, msgid_plural: plural, msgstr = [] } = entry;
  const flags = entry.comments?.flag?.split(/[,\s]+/) ?? [];
  const formats = flags.filter((flag) => flag.endsWith('-format'));
  return {
    key: msgid,
    id: idOf(entry),
    forms: plural === undefined ? { [PLAIN]: msgstr[0] ?? '' } : Object.fromEntries(msgstr.entries()),
    original: plural === undefined ? { [PLAIN]: msgid } : { 0: msgid, 1: plural },
    printf: formats.map((flag) => PRINTF_FLAGS.get(flag)).find(Boolean),
    fuzzy: flags.includes('fuzzy'),
    literal: formats.length > 0 && formats.every((flag) => flag.startsWith('no-')),
  };
}

/** Where each entry starts. The library gives no lines, and reads on through a cut file or a stray quote. */
function entryLines(text: string): Map<string, number[]> {
  const lines = new Map<string, number[]>();
  let entry: (PoEntry & { line: number }) | undefined;
  let field = '';
  for (const [index, raw] of text.split('\n').entries()) {
    const line = raw.trim();
    if (line === '' || line.startsWith('#')) continue;
    const [, keyword, quoted] = STATEMENT.exec(line) ?? [];
    field = keyword ?? field;
    if (!quoted || !field) {
      throw new MalformedCatalog('Invalid PO: expected msgid, msgstr or a string with its quotes closed', index + 1);
    }
    if (keyword === 'msgctxt' || keyword === 'msgid') {
      if (entry && (entry.msgid || keyword === 'msgctxt')) break;
      entry ??= { msgid: '', line: index + 1 };
    }
    if (entry && (field === 'msgctxt' || field === 'msgid')) entry[field] = (entry[field] ?? '') + unquote(quoted);
    if (entry && field.startsWith('msgstr')) {
      lines.set(idOf(entry), [...(lines.get(idOf(entry)) ?? []).slice(0, 1), entry.line]);
      entry = undefined;
    }
  }
  if (entry) throw new MalformedCatalog('Invalid PO: this entry has no msgstr', entry.line);
  return lines;
}

function unquote(quoted: string): string {
  return quoted.slice(1, quoted.lastIndexOf('"')).replace(/\\(.)/g, (_, letter: string) => ESCAPES[letter] ?? letter);
}
