import { type Entries, lineFinder, MalformedCatalog, type Message, plainMessage } from './catalog.ts';
import { unescapeText } from './escapes.ts';

const GAP = /\s+|\/\/[^\n]*|\/\*.*?\*\//sy;
const WORD = /"([^"\\]*(?:\\.[^"\\]*)*)"|([\w$.:-][\w$./:-]*)/sy;

/** Apple's `"key" = "text";` files. */
export function readStrings(text: string): Entries {
  const lineAt = lineFinder(text);
  let offset = 0;

  function match(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = offset;
    const found = pattern.exec(text);
    if (found) offset = pattern.lastIndex;
    return found;
  }

  function hasMore(): boolean {
    while (match(GAP));
    return offset < text.length;
  }

  function word(what: string): string {
    const found = hasMore() && match(WORD);
    if (!found) throw new MalformedCatalog(`Invalid .strings: expected ${what} in closed quotes`, lineAt(offset));
    return unescapeText(found[1] ?? found[2] ?? '');
  }

  const messages: Message[] = [];
  while (hasMore()) {
    if (match(/;/y)) continue;
    const line = lineAt(offset);
    const key = word('a key');
    const value = hasMore() && match(/=/y) ? word('a text') : key;
    if (!(hasMore() && match(/;/y))) {
      throw new MalformedCatalog('Invalid .strings: a semicolon is missing, or a quote is not escaped', line);
    }
    messages.push(plainMessage(key, value, line));
  }
  return { messages };
}
