import fc from 'fast-check';
import { expect, it } from 'vitest';
import { matchesAllOf } from '../../../src/verifiers/api/schema/patterns.ts';
import { answering, judge, object, ref, sending, worst } from './kit.ts';

const text = { type: 'string' };
const integer = { type: 'integer' };
const number = { type: 'number' };
const list = (items: unknown) => ({ type: 'array', items });
const kind = (name: string, more = {}) => object({ kind: { const: name }, ...more }, ['kind']);

it.each<[string, unknown, unknown]>([
  ['a type', {}, text],
  ['number to integer', number, integer],
  ['a type list', { type: ['string', 'integer'] }, text],
  ['nullable', { ...text, nullable: true }, text],
  ['a union with null', { anyOf: [text, { type: 'null' }] }, text],
  ['an enum', text, { ...text, enum: ['a'] }],
  ['an enum value', { enum: ['a', 'b'] }, { const: 'a' }],
  ['maxLength', text, { ...text, maxLength: 5 }],
  ['minimum', { ...number, minimum: 0 }, { ...number, exclusiveMinimum: 0 }],
  ['an exclusive flag', { ...number, maximum: 9 }, { ...number, maximum: 9, exclusiveMaximum: true }],
  ['multipleOf', { ...number, multipleOf: 0.1 }, { ...number, multipleOf: 0.3 }],
  ['a format', { ...integer, format: 'int64' }, { ...integer, format: 'int32' }],
  ['a pattern', { ...text, pattern: '^[a-z0-9]+$' }, { ...text, pattern: '^[a-z]{2,8}$' }],
  ['uniqueItems', list(text), { ...list(text), uniqueItems: true }],
  ['items', list(number), list(integer)],
  ['a tuple', { prefixItems: [text, number] }, { prefixItems: [text, integer] }],
  ['required', object({ a: text }), object({ a: text }, ['a'])],
  ['required through allOf', object({ a: text }), { allOf: [object({ a: text }), { required: ['a'] }] }],
  ['map values', { additionalProperties: number }, { additionalProperties: integer }],
  ['a branch', { oneOf: [kind('a'), kind('b'), kind('c')] }, { oneOf: [kind('c'), kind('a')] }],
  [
    'inside a moved branch',
    { oneOf: [kind('a', { n: number }), kind('b')] },
    { oneOf: [kind('b'), kind('a', { n: integer })] },
  ],
  ['dependentRequired', object({}), { ...object({}), dependentRequired: { a: ['b'] } }],
  ['propertyNames', object({}), { ...object({}), propertyNames: { maxLength: 3 } }],
  ['not', text, { ...text, not: { const: 'a' } }],
  ['a property named like a keyword', object({ description: number }), object({ description: integer })],
  ['a property named like a built-in', object({ constructor: number }), object({ constructor: integer })],
])('narrowing %s breaks requests, and widening it breaks responses', (_, wide, narrow) => {
  expect([
    worst(sending(wide), sending(narrow)),
    worst(sending(narrow), sending(wide)),
    worst(answering(wide), answering(narrow)),
    worst(answering(narrow), answering(wide)),
  ]).toEqual(['breaking', 'additive', 'additive', 'breaking']);
});

it.each<[string, unknown, unknown]>([
  ['null', { ...text, nullable: true }, { oneOf: [{ type: 'null' }, text] }],
  ['an enum', { ...text, enum: ['a', 'b'] }, { oneOf: [{ const: 'b' }, { const: 'a' }] }],
  ['an integer bound', { ...integer, minimum: 1 }, { ...integer, exclusiveMinimum: 0 }],
  ['no lower bound', text, { ...text, minLength: 0 }],
  [
    'an object',
    object({ a: text, b: text }, ['a']),
    { allOf: [{ properties: { b: text } }, object({ a: text }, ['a'])] },
  ],
  ['a pattern', { ...text, pattern: '^\\d\\d*$' }, { ...text, pattern: '^[0-9]+$' }],
  ['a union', { oneOf: [kind('a'), kind('b'), text] }, { oneOf: [text, { oneOf: [kind('b'), kind('a')] }] }],
  ['an open object', object({}), { ...object({}), additionalProperties: true }],
])('two ways to write %s are the same', (_, one, other) => {
  for (const wrap of [sending, answering]) {
    expect([worst(wrap(one), wrap(other)), worst(wrap(other), wrap(one))]).toEqual(['cosmetic', 'cosmetic']);
  }
});

it.each<[string, unknown, unknown, string, string]>([
  ['a required read-only property', object({}), object({ id: { readOnly: true } }, ['id']), 'cosmetic', 'additive'],
  [
    'a property turned write-only',
    object({ a: text }),
    object({ a: { ...text, writeOnly: true } }),
    'cosmetic',
    'breaking',
  ],
  [
    'a property turned read-only',
    object({ a: text }),
    object({ a: { ...text, readOnly: true } }),
    'unsure',
    'cosmetic',
  ],
  ['a closed object', object({}), { ...object({}), additionalProperties: false }, 'breaking', 'additive'],
  ['a limit that the enum meets', { enum: ['a'] }, { enum: ['a'], maxLength: 3 }, 'additive', 'additive'],
  ['a changed not', { not: { const: 1 } }, { not: { const: 2 } }, 'unsure', 'unsure'],
  ['a pattern with lookahead', { ...text, pattern: '^a' }, { ...text, pattern: '^(?!b)' }, 'unsure', 'unsure'],
  [
    'another remote schema',
    { $ref: 'https://example.com/a.json' },
    { $ref: 'https://example.com/b.json' },
    'unsure',
    'unsure',
  ],
  [
    'an object split by its tag',
    object({ kind: { enum: ['a', 'b'] } }, ['kind']),
    { oneOf: [kind('a'), kind('b')] },
    'unsure',
    'additive',
  ],
  [
    'overlapping cases',
    object({ a: text, b: text }, ['a', 'b']),
    { oneOf: ['a', 'b'].map((name) => object({ a: text, b: text }, [name])) },
    'breaking',
    'breaking',
  ],
])('%s', (_, base, head, inRequest, inResponse) => {
  expect([worst(sending(base), sending(head)), worst(answering(base), answering(head))]).toEqual([
    inRequest,
    inResponse,
  ]);
});

it('finds a change in a cycle from every way in', () => {
  const document = (id: unknown) =>
    answering(object({ left: ref('A'), right: ref('B') }), {
      A: object({ b: ref('B'), id }),
      B: object({ a: ref('A') }),
    });
  expect(judge(document(text), document(integer)).evidence).toMatchObject([
    { class: 'breaking', where: 'POST /orders response 200 left.id', reason: 'type changed from string to integer' },
  ]);
});

it('compares the subtypes that only a discriminator leads to', () => {
  const document = (lives: unknown) =>
    answering(ref('Pet'), {
      Pet: { ...object({ kind: text }), discriminator: { propertyName: 'kind' } },
      Cat: { allOf: [ref('Pet'), object({ lives })] },
    });
  expect(judge(document(integer), document(text)).evidence).toMatchObject([
    { class: 'breaking', where: 'POST /orders response 200 (Cat).lives' },
  ]);
});

it('takes a long chain of references, and a lattice with 2^60 paths', () => {
  const document = (last: unknown, length: number) => {
    const links = Array.from({ length }, (_, n) => [`S${n}`, object({ a: ref(`S${n + 1}`), b: ref(`S${n + 1}`) })]);
    return sending(ref('S0'), { ...Object.fromEntries(links), [`S${length}`]: last });
  };
  for (const length of [60, 1500]) expect(worst(document(text, length), document(integer, length))).toBe('breaking');
});

it('is unsure of a schema with too many alternatives', () => {
  const many = (last: unknown) =>
    sending({ allOf: [...Array.from({ length: 20 }, (_, n) => ({ oneOf: [kind(`a${n}`), kind(`b${n}`)] })), last] });
  expect(judge(many({}), many({ required: ['x'] })).outcome).toBe('UNSURE');
});

it('agrees with the regular expression engine on which pattern includes which', () => {
  const piece = fc.tuple(
    fc.constantFrom('a', 'b', '[ab]', '.', '(a|bc)', '[^a]'),
    fc.constantFrom('', '*', '+', '?', '{2}', '{1,2}'),
  );
  const pattern = fc
    .tuple(fc.constantFrom('', '^'), fc.array(piece, { minLength: 1, maxLength: 3 }), fc.constantFrom('', '$'))
    .map((parts) => parts.flat(2).join(''));
  const words = [''];
  for (const word of words) if (word.length < 5) words.push(...[...'abc'].map((letter) => word + letter));
  fc.assert(
    fc.property(pattern, pattern, (sent, read) => {
      const tellsApart = (word: string) => new RegExp(sent).test(word) && !new RegExp(read).test(word);
      const found = matchesAllOf([sent], [read]);
      return found === true ? !words.some(tellsApart) : tellsApart(JSON.parse(found!.example));
    }),
    { numRuns: 300, seed: 1 },
  );
});
