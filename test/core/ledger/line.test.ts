import canonicalize from 'canonicalize';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { canonicalLine, lineOf } from '../../../src/core/ledger/line.ts';

it('writes RFC 8785 whether or not the keys are in order already', () => {
  const holds = fc.property(fc.jsonValue(), (value) => {
    const line = canonicalize({ value });
    expect(lineOf({ value })).toBe(line);
    expect(lineOf(JSON.parse(line!))).toBe(line);
  });
  fc.assert(holds, { seed: 1 });
  expect(lineOf(JSON.parse('{"10":1,"9":2}'))).toBe('{"10":1,"9":2}');
});

it.each(['{"a":"\\ud800"}', '{"a":1e999}'])('gives no line for %s', (text) => {
  expect(canonicalLine(JSON.parse(text))).toBeUndefined();
  expect(canonicalLine(JSON.parse('{"a":"\\\\ud800"}'))).toBe('{"a":"\\\\ud800"}');
});
