import { printParseErrorCode, visit } from 'jsonc-parser';
import { MalformedCatalog } from './catalog.ts';

export interface JsonLeaf {
  path: string[];
  value: string | null;
  line: number;
}

const MAX_DEPTH = 100;
const FAULTS: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  PropertyNameExpected: 'expected a key in double quotes',
  ValueExpected: 'expected a value',
  ColonExpected: 'expected a colon',
  CommaExpected: 'expected a comma',
  CloseBraceExpected: 'expected a comma or }',
  CloseBracketExpected: 'expected a comma or ]',
  EndOfFileExpected: 'expected the end of the file',
  InvalidCommentToken: 'comments are not allowed',
  UnexpectedEndOfString: 'a string is not closed',
  InvalidUnicode: 'a string has a bad escape',
  InvalidEscapeCharacter: 'a string has a bad escape',
  InvalidCharacter: 'a string has a raw tab or control character',
};

/** The strings and nulls of a JSON object. `JSON.parse` alone gives no lines and hides repeated keys. */
export function jsonLeaves(text: string): JsonLeaf[] {
  const leaves: JsonLeaf[] = [];
  let depth = 0;
  const enter = (_offset: number, _length: number, line: number): void => {
    if (++depth > MAX_DEPTH) throw new MalformedCatalog(`Nested more than ${MAX_DEPTH} deep`, line + 1);
  };
  const leave = (): void => {
    depth--;
  };
  visit(
    text,
    {
      onObjectBegin: enter,
      onArrayBegin: enter,
      onObjectEnd: leave,
      onArrayEnd: leave,
      onLiteralValue(value: unknown, _offset, _length, line, _column, pathOf) {
        if (depth === 0) throw new MalformedCatalog('Invalid JSON: expected an object of messages', line + 1);
        if (typeof value === 'string' || value === null)
          leaves.push({ path: pathOf().map(String), value, line: line + 1 });
      },
      onError(code, offset, length, line) {
        const found = text.slice(offset, offset + Math.min(length, 30));
        const fault = FAULTS[printParseErrorCode(code)] ?? 'unexpected text';
        throw new MalformedCatalog(`Invalid JSON: ${fault}, at ${found || 'the end of the file'}`, line + 1);
      },
    },
    { disallowComments: true },
  );
  return leaves;
}
