import type { XmlElement } from '@rgrove/parse-xml';
import { type Entries, MalformedCatalog, type Message, PLAIN } from './catalog.ts';
import { childrenOf, mixedText, readXml } from './xml.ts';

/** XLIFF 1.2 and 2.0. An inline code such as `<x id="NAME"/>` reads as `⟦NAME⟧`. */
export function readXliff(text: string): Entries {
  const { root, lineOf } = readXml(text, 'xliff');
  const { version = '1.2', trgLang } = root.attributes;
  if (!/^[12]\./.test(version)) throw new MalformedCatalog(`XLIFF ${version} is not supported`, lineOf(root));
  const files = childrenOf(root, 'file');
  const messages = files.flatMap((file) => {
    const scope = files.length > 1 ? `${file.attributes.original ?? file.attributes.id}\u0004` : '';
    return unitsOf(file, false).map(({ unit, fixed }) => ({
      ...(unit.name === 'unit' ? readUnit(unit) : readTransUnit(unit)),
      id: scope + (unit.attributes.id ?? ''),
      line: lineOf(unit),
      fixed,
    }));
  });
  return { messages, locale: trgLang ?? files[0]?.attributes['target-language'] };
}

function unitsOf(element: XmlElement, inherited: boolean): { unit: XmlElement; fixed: boolean }[] {
  const fixed = element.attributes.translate ? element.attributes.translate === 'no' : inherited;
  if (element.name.endsWith('unit')) return [{ unit: element, fixed }];
  return childrenOf(element, 'body', 'group', 'trans-unit', 'unit').flatMap((child) => unitsOf(child, fixed));
}

function readTransUnit(unit: XmlElement): Message {
  const { id, resname, maxwidth, 'size-unit': sizeUnit } = unit.attributes;
  const original = textOf([unit], 'source');
  return {
    key: id ?? resname ?? original,
    forms: { [PLAIN]: textOf([unit], 'target') },
    original: { [PLAIN]: original },
    fuzzy: /^(needs-|new$)/.test(childrenOf(unit, 'target')[0]?.attributes.state ?? ''),
    maxLength: (sizeUnit === 'char' && Number(maxwidth)) || undefined,
  };
}

function readUnit(unit: XmlElement): Message {
  const segments = childrenOf(unit, 'segment', 'ignorable');
  const original = textOf(segments, 'source');
  return {
    key: original,
    forms: { [PLAIN]: textOf(segments, 'target') },
    original: { [PLAIN]: original },
    fuzzy: segments.some(({ attributes }) => attributes.state === 'initial' || attributes.state?.startsWith('needs-')),
  };
}

function textOf(parents: XmlElement[], name: string): string {
  return parents.flatMap((parent) => childrenOf(parent, name).map((child) => mixedText(child, inlineCode))).join('');
}

function inlineCode({ name, attributes }: XmlElement, inner: string): string {
  if (['mrk', 'sm', 'em', 'cp'].includes(name)) return inner;
  const id = attributes.equiv || attributes.equivStart || attributes.id || attributes.startRef;
  if (name === 'g' || name === 'pc') return `⟦${id}⟧${inner}`;
  return id ? `⟦${id}⟧` : `<${name}>${inner}</${name}>`;
}
