import { expect, it } from 'vitest';
import * as z from 'zod';
import { parseJsonFileAs } from '../../../src/core/formats/json-file.ts';

const Login = z.object({ users: z.array(z.object({ name: z.string() })) });
const read = (...lines: string[]) => parseJsonFileAs(Login, 'a.json', lines.join('\r\n'), 'Correct it.');

it('reads a sound file', () => {
  expect(read('{"users": [', '{"name": "a"}', ']}')).toEqual({ users: [{ name: 'a' }] });
});

it.each([
  [
    ['{"users": [', '{"name": "a"}', '{"name": "b"}', ']}'],
    "3: not valid JSON (Expected ',' or ']' after array element)",
  ],
  [['{"users": [', '{"name": "secret"},', ',{"name": "secret"}', ']}'], "3: not valid JSON (Unexpected token ',')"],
  [['{"users": [', '{"name": secret}', ']}'], "2: not valid JSON (Unexpected token 's')"],
  [['{"users": [', '{"name": "sec'], '2: not valid JSON (Unterminated string)'],
  [[''], '1: not valid JSON (Unexpected end of JSON input)'],
  [['{"users": [', '{"name": "a"},', '{', '"name": 1}]}'], '4: users.1.name is missing or of the wrong type'],
  [['{"users": [', '{"name": "a"},', '{}]}'], '3: users.1.name is missing or of the wrong type'],
  [['[]'], '1: not a JSON object'],
])('names the line of a fault and quotes no value, %#', (lines, fault) => {
  expect(() => read(...lines)).toThrow(expect.objectContaining({ message: `a.json:${fault}. Correct it.` }));
});
