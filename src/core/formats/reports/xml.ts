import { SaxesParser } from 'saxes';
import type { Report } from '../../model/reports.ts';
import type { XmlFormat, XmlReader } from './format.ts';
import { checkDepth } from './limits.ts';
import { lineAt, malformed } from './malformed.ts';

const ROOT_CLOSED = Symbol('root closed');
/** Test runners copy colour codes and the like into reports. They break XML's rules but cannot hide an element. */
const HARMLESS = /^(disallowed character\.|malformed character entity|the string "\]\]>" is disallowed)/;

/** Streams one or more XML documents in a row. No DTD is loaded and no declared entity is expanded. */
export function readXmlDocuments(text: string, formats: XmlFormat[]): (Report | undefined)[] {
  const reports: (Report | undefined)[] = [];
  let start = 0;
  do {
    const { report, end } = readDocument(text, start, formats);
    reports.push(report);
    start = skipEpilogue(text, end);
  } while (start < text.length);
  return reports;
}

function readDocument(text: string, from: number, formats: XmlFormat[]): { report?: Report; end: number } {
  const document = text.slice(from).trimStart();
  const start = text.length - document.length;
  const parser = new SaxesParser();
  const open: string[] = [];
  let reader: XmlReader | undefined;
  let listening = false;

  parser.fail = (problem) => {
    if (HARMLESS.test(problem)) return parser;
    const why = problem.includes('entity') ? ': it has a bare & or an entity of its own' : '';
    throw malformed(`The XML is not well formed at line ${lineAt(text, start + parser.position)}${why}`);
  };
  parser.on('opentag', ({ name, attributes }) => {
    if (open.length === 0) reader = formats.find(({ roots }) => roots.includes(name))?.start();
    reader?.open(name, attributes, open.at(-1));
    if (!listening && reader?.text && (reader.wantsText?.() ?? true)) {
      listening = true;
      for (const event of ['text', 'cdata'] as const)
        parser.on(event, (text: string) => reader?.text?.(text, open.at(-1)));
    }
    checkDepth(open.push(name));
  });
  parser.on('closetag', ({ name, isSelfClosing }) => {
    open.pop();
    reader?.close?.(name);
    if (open.length > 0) return;
    // The parser closes the root before it compares the two names.
    const endTag = document.slice(document.lastIndexOf('</', parser.position - 1) + 2, parser.position - 1);
    if (isSelfClosing || endTag.trimEnd() === name) throw ROOT_CLOSED;
  });

  try {
    parser.write(document);
  } catch (signal) {
    if (signal !== ROOT_CLOSED) throw signal;
    return { report: reader?.finish(), end: start + parser.position };
  }
  throw malformed('The XML is cut off');
}

/** Skips the white space, comments and instructions that may follow a root element. */
function skipEpilogue(text: string, from: number): number {
  const filler = /\s+|<!--.*?-->|<\?(?!xml\s).*?\?>/sy;
  let end = from;
  for (filler.lastIndex = from; filler.test(text); ) end = filler.lastIndex;
  return end;
}
