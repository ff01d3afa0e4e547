import { parseXml, XmlElement, XmlError, XmlText } from '@rgrove/parse-xml';
import { lineFinder, MalformedCatalog } from './catalog.ts';

export function readXml(text: string, rootName: string): { root: XmlElement; lineOf: (node: XmlElement) => number } {
  const lineAt = lineFinder(text);
  // Entities that the file declares are left as written, never expanded.
  const root = parseRoot(text, text.includes('<!ENTITY'));
  if (root?.name !== rootName) {
    throw new MalformedCatalog(`Expected a <${rootName}> document, found <${root?.name}>`, lineAt(root?.start ?? 0));
  }
  return { root, lineOf: (node) => lineAt(node.start) };
}

function parseRoot(text: string, ignoreUndefinedEntities: boolean): XmlElement | null {
  try {
    return parseXml(text, { includeOffsets: true, ignoreUndefinedEntities }).root;
  } catch (error) {
    if (error instanceof RangeError) throw new MalformedCatalog('The XML is nested too deeply', 1);
    if (!(error instanceof XmlError)) throw error;
    throw new MalformedCatalog(`Invalid XML: ${error.message.replace(/ \(line \d.*/s, '')}`, error.line);
  }
}

export function childrenOf(parent: XmlElement, ...names: string[]): XmlElement[] {
  return parent.children.filter((node): node is XmlElement => node instanceof XmlElement && names.includes(node.name));
}

/** An element's text, with each inline element written as `inline` says. */
export function mixedText(parent: XmlElement, inline: (element: XmlElement, inner: string) => string): string {
  const parts = parent.children.map((node) => {
    if (node instanceof XmlElement) return inline(node, mixedText(node, inline));
    return node instanceof XmlText ? node.text : '';
  });
  return parts.join('');
}
