import { checkDepth } from './limits.ts';
import { lineAt, malformed } from './malformed.ts';

/** Parses one or more JSON objects or arrays in a row. Depth is checked before anything is built. */
export function parseJsonDocuments(text: string): unknown[] {
  const documents: unknown[] = [];
  const structure = /["[\]{}]/g;
  let start = 0;
  let depth = 0;
  while (structure.test(text)) {
    const char = text[structure.lastIndex - 1];
    if (char === '"') structure.lastIndex = endOfString(text, structure.lastIndex);
    else if (char === '{' || char === '[') checkDepth(++depth);
    else if (--depth <= 0) {
      documents.push(parseDocument(text, start, structure.lastIndex));
      start = structure.lastIndex;
    }
  }
  if (depth > 0) throw malformed('The JSON is cut off');
  if (text.slice(start).trim() !== '') throw malformed(`The file is not valid JSON from line ${lineAt(text, start)}`);
  return documents;
}

function endOfString(text: string, from: number): number {
  for (let quote = text.indexOf('"', from); quote !== -1; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return text.length;
}

function parseDocument(text: string, start: number, end: number): unknown {
  const document = text.slice(start, end).trimStart();
  try {
    return JSON.parse(document);
  } catch (error) {
    // The engine's message quotes the text around the fault, so only its position is kept.
    const position = /at position (\d+)/.exec(String(error))?.[1];
    const where = position ? ` at line ${lineAt(text, end - document.length + Number(position))}` : '';
    throw malformed(`The file is not valid JSON${where}`);
  }
}
