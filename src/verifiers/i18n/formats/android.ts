import type { XmlElement } from '@rgrove/parse-xml';
import { type Entries, type Message, PLAIN } from './catalog.ts';
import { unescapeText } from './escapes.ts';
import { childrenOf, mixedText, readXml } from './xml.ts';

const REFERENCE = /^\s*[@?][\w:.*]+\/[\w.]+\s*$/;

export function readAndroid(text: string): Entries {
  const { root, lineOf } = readXml(text, 'resources');
  const messages = childrenOf(root, 'string', 'plurals', 'string-array').flatMap((element) => {
    const { name = '', product, translatable, formatted, 'tools:ignore': ignored = '' } = element.attributes;
    const key = product && product !== 'default' ? `${name}[${product}]` : name;
    const toMessage = (key: string, parts: [string, XmlElement][]): Message => {
      const raw = parts.map(([form, part]) => [form, mixedText(part, markup)] as const);
      return {
        key,
        id: `${element.name}\u0004${key}`,
        forms: Object.fromEntries(raw.map(([form, value]) => [form, compile(value)])),
        line: lineOf(element),
        fixed:
          [translatable, root.attributes.translatable].includes('false') ||
          ignored.includes('MissingTranslation') ||
          (raw.length > 0 && raw.every(([, value]) => REFERENCE.test(value))),
        literal: formatted === 'false',
        printf: formatted === 'false' ? undefined : 'java',
        fault: raw.some(([, value]) => hasBareApostrophe(value))
          ? "has an apostrophe that must be written as \\'"
          : undefined,
      };
    };
    if (element.name === 'string') return toMessage(key, [[PLAIN, element]]);
    const items = childrenOf(element, 'item');
    if (element.name === 'string-array') return items.map((item, at) => toMessage(`${key}.${at}`, [[PLAIN, item]]));
    const quantities = items.map((item): [string, XmlElement] => [item.attributes.quantity ?? 'other', item]);
    return toMessage(key, quantities);
  });
  return { messages };
}

function markup({ name }: XmlElement, inner: string): string {
  if (name.endsWith(':g')) return inner;
  return inner === '' ? `<${name}/>` : `<${name}>${inner}</${name}>`;
}

/** As the resource compiler does: white space collapses outside double quotes, and the quotes go. */
function compile(raw: string): string {
  const collapsed = raw.trim().replace(/\\.|"((?:\\.|[^"\\])*)"?|[ \t\n]+/gs, (match, quoted?: string) => {
    return quoted ?? (match.startsWith('\\') ? match : ' ');
  });
  return unescapeText(collapsed);
}

function hasBareApostrophe(raw: string): boolean {
  return raw.replace(/\\.|"(?:\\.|[^"\\])*"?/gs, '').includes("'");
}
