import { SaxesParser } from 'saxes';
import type { Report } from '../../model/reports.ts';
import type { XmlFormat, XmlReader } from './format.ts';
import { checkDepth } from './limits.ts';
import { lineAt, malformed } from './malformed.ts';

const ROOT_CLOSED = Symbol('root closed');
/** Test runners copy colour codes and the like into reports. They break XML's rules but cannot hide an element. */
const HARMLESS = /^(disallowed character\.|malformed character entity|the string "\]\]>" is disallowed)/;

/**
 * Streams one or more XML documents in a row. No DTD is loaded and no declared entity is expanded.
 * Of a text that comes in pieces, the first document is never held whole.
 */
export function readXmlDocuments(text: Iterable<string>, formats: XmlFormat[]): (Report | undefined)[] {
  const reports: (Report | undefined)[] = [];
  let [rest, line] = [text, 1];
  for (;;) {
    const { report, after, lastLine } = readDocument(rest, line, formats);
    reports.push(report);
    const start = skipEpilogue(after);
    if (start === after.length) return reports;
    [rest, line] = [[after.slice(start)], lastLine + lineAt(after, start) - 1];
  }
}

function readDocument(
  text: Iterable<string>,
  firstLine: number,
  formats: XmlFormat[],
): { report?: Report; after: string; lastLine: number } {
  let [piece, pieceAt, line] = ['', 0, firstLine];
  const parser = new SaxesParser();
  const open: string[] = [];
  let reader: XmlReader | undefined;
  let listening = false;
  const lineNow = (): number => line + parser.line - 1;

  parser.fail = (problem) => {
    if (HARMLESS.test(problem)) return parser;
    const why = problem.includes('entity') ? ': it has a bare & or an entity of its own' : '';
    throw malformed(`The XML is not well formed at line ${lineNow()}${why}`);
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
    const end = parser.position - pieceAt - 1;
    const endTag = piece.slice(piece.lastIndexOf('</', end) + 2, end);
    if (isSelfClosing || endTag.trimEnd() === name) throw ROOT_CLOSED;
  });

  const pieces = cutBeforeTags(text);
  for (piece of pieces) {
    if (pieceAt === 0) {
      line += lineAt(piece, piece.length - piece.trimStart().length) - 1;
      piece = piece.trimStart();
    }
    try {
      parser.write(piece);
    } catch (signal) {
      if (signal !== ROOT_CLOSED) throw signal;
      const after = piece.slice(parser.position - pieceAt) + [...pieces].join('');
      return { report: reader?.finish(), after, lastLine: lineNow() };
    }
    pieceAt += piece.length;
  }
  throw malformed('The XML is cut off');
}

/** So that an end tag is never split. */
function* cutBeforeTags(text: Iterable<string>): Generator<string> {
  let held = '';
  for (const piece of text) {
    const cut = held === '' ? -1 : piece.indexOf('<');
    if (cut === -1) held += piece;
    else {
      yield held + piece.slice(0, cut);
      held = piece.slice(cut);
    }
  }
  yield held;
}

/** Skips the white space, comments and instructions that may follow a root element. */
function skipEpilogue(text: string): number {
  const filler = /\s+|<!--.*?-->|<\?(?!xml\s).*?\?>/sy;
  let end = 0;
  while (filler.test(text)) end = filler.lastIndex;
  return end;
}
