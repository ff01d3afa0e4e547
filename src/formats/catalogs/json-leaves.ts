import { lineFinder, MalformedCatalog } from './catalog.ts';

export interface JsonLeaf {
  path: string[];
  value: string | null;
  line: number;
}

const MAX_DEPTH = 100;
const PLAIN_STRING = /^"[ !#-[\]-\uffff]*"$/;
const TOKEN = /[ \t\r\n]*("[^"\\\n]*(?:\\.[^"\\\n]*)*"|[\w.+-]+|[^ \t\r\n]|$)/y;

/** The strings and nulls of a JSON object. `JSON.parse` alone gives no lines and hides repeated keys. */
export function jsonLeaves(text: string): JsonLeaf[] {
  const leaves: JsonLeaf[] = [];
  const lineAt = lineFinder(text);
  let [token, end] = ['', 0];

  function advance(): void {
    TOKEN.lastIndex = end;
    token = TOKEN.exec(text)?.[1] ?? '';
    end = TOKEN.lastIndex;
  }

  function refuse(expected: string): never {
    const found = token === '' ? 'the end of the file' : token === '"' ? 'an unclosed string' : token.slice(0, 30);
    throw new MalformedCatalog(`Invalid JSON: expected ${expected}, found ${found}`, lineAt(end));
  }

  function take(mark: string): boolean {
    if (token !== mark) return false;
    advance();
    return true;
  }

  function scalar(): unknown {
    try {
      const value: unknown = PLAIN_STRING.test(token) ? token.slice(1, -1) : JSON.parse(token);
      advance();
      return value;
    } catch {
      return refuse(token.startsWith('"') ? 'a string with valid escapes' : 'a value');
    }
  }

  function name(): string {
    const key = token.startsWith('"') ? String(scalar()) : refuse('a key in double quotes');
    return take(':') ? key : refuse('a colon');
  }

  function walk(path: string[]): void {
    const line = lineAt(end);
    if (path.length > MAX_DEPTH) throw new MalformedCatalog(`Nested more than ${MAX_DEPTH} deep`, line);
    const close = take('{') ? '}' : take('[') ? ']' : undefined;
    if (!close) {
      const value = scalar();
      if (typeof value === 'string' || value === null) leaves.push({ path, value, line });
    } else if (!take(close)) {
      let index = 0;
      do walk([...path, close === '}' ? name() : String(index++)]);
      while (take(','));
      if (!take(close)) refuse(`a comma or ${close}`);
    }
  }

  advance();
  if (!['{', '['].includes(token)) refuse('an object of messages');
  walk([]);
  if (token !== '') refuse('the end of the file');
  return leaves;
}
