import { expect, it } from 'vitest';
import { contract, json, judge, object, worst } from './kit.ts';

const text = { type: 'string' };
const integer = { type: 'integer' };
const query = (schema: unknown, more = {}) => contract({ parameters: [{ name: 'q', in: 'query', schema, ...more }] });
const responses = (map: object) => contract({ responses: map });
const body = (...types: string[]) =>
  contract({ requestBody: { content: Object.fromEntries(types.map((type) => [type, {}])) } });
const secured = (security: object[], securitySchemes: object) =>
  contract({ security }, { components: { securitySchemes } });
const key = (name: string) => ({ type: 'apiKey', in: 'header', name });
const served = (url: string, path = '/orders') => contract({}, { servers: [{ url }], paths: { [path]: { get: {} } } });
const hook = (schema: unknown) => contract({}, { webhooks: { paid: { post: { requestBody: json(schema) } } } });
const callbacks = (...schemas: unknown[]) =>
  contract({
    callbacks: Object.fromEntries(
      schemas.map((schema, n) => [`on${n}`, { '{$url}': { post: { requestBody: json(schema) } } }]),
    ),
  });
const tags = { type: 'array', items: text };

it.each<[string, unknown, unknown, string]>([
  ['a query number becomes a string', query(integer), query(text), 'additive'],
  ['a query string becomes a number', query(text), query(integer), 'breaking'],
  ['a query value becomes a list', query(text), query(tags), 'additive'],
  ['a list is no longer exploded', query(tags), query(tags, { explode: false }), 'breaking'],
  ['a scalar is no longer exploded', query(text), query(text, { explode: false }), 'cosmetic'],
  ['a default changes', query({ ...integer, default: 1 }), query({ ...integer, default: 2 }), 'breaking'],
  ['parameters become an exploded object', query(text), query(object({ q: text }), { name: 'filter' }), 'cosmetic'],
  [
    'a parameter moves behind a remote reference',
    query(text),
    contract({ parameters: [{ $ref: 'https://example.com/q' }] }),
    'unsure',
  ],
  [
    'a path moves behind a remote reference',
    query(text),
    contract({}, { paths: { '/orders': { $ref: 'https://example.com/p' } } }),
    'unsure',
  ],
  ['a success status is replaced', responses({ 200: {} }), responses({ 201: {} }), 'breaking'],
  ['a status joins its range', responses({ 200: json(text) }), responses({ '2XX': json(text) }), 'additive'],
  ['an error status goes', responses({ 200: {}, 404: {} }), responses({ 200: {} }), 'additive'],
  [
    'a response header goes',
    responses({ 200: { headers: { ETag: { schema: text } } } }),
    responses({ 200: {} }),
    'breaking',
  ],
  ['a media type is spelled otherwise', body('application/json'), body('Application/JSON; charset=UTF-8'), 'cosmetic'],
  ['a media type widens', body('image/png'), body('image/*'), 'additive'],
  ['a media type narrows', body('image/*'), body('image/png'), 'breaking'],
  [
    'a scheme is renamed',
    secured([{ a: [] }], { a: key('X-Key') }),
    secured([{ b: [] }], { b: key('x-key') }),
    'cosmetic',
  ],
  [
    'a key moves to another header',
    secured([{ a: [] }], { a: key('X-Key') }),
    secured([{ a: [] }], { a: key('X-Id') }),
    'breaking',
  ],
  [
    'credentials become optional',
    secured([{ a: [] }], { a: key('K') }),
    secured([{ a: [] }, {}], { a: key('K') }),
    'additive',
  ],
  ['a scope is added', secured([{ a: ['read'] }], {}), secured([{ a: ['read', 'write'] }], {}), 'breaking'],
  ['the base path changes', served('https://example.com/v1'), served('https://example.com/v2'), 'breaking'],
  [
    'the prefix moves into the path',
    served('https://example.com/v1'),
    served('https://example.com', '/v1/orders'),
    'cosmetic',
  ],
  ['the host changes', served('https://example.com'), served('https://example.org'), 'unsure'],
  ['a webhook promises less', hook(object({ a: text }, ['a'])), hook(object({ a: text })), 'breaking'],
  ['a webhook promises more', hook(object({ a: text })), hook(object({ a: text }, ['a'])), 'additive'],
  ['a callback may send null', callbacks(text), callbacks({ type: ['string', 'null'] }), 'breaking'],
  ['two callbacks share a URL', callbacks(text, integer), callbacks(text, integer), 'cosmetic'],
])('%s', (_, base, head, expected) => {
  expect(worst(base, head)).toBe(expected);
});

it('reads a Swagger form as the same body in OpenAPI 3', () => {
  const parameters = [
    { name: 'photo', in: 'formData', type: 'file', required: true },
    { name: 'tags', in: 'query', ...tags, collectionFormat: 'multi' },
  ];
  const form = { 'multipart/form-data': { schema: object({ photo: { ...text, format: 'binary' } }, ['photo']) } };
  const head = contract({
    parameters: [{ name: 'tags', in: 'query', schema: tags }],
    requestBody: { required: true, content: form },
  });
  expect(worst({ swagger: '2.0', paths: { '/orders': { post: { parameters } } } }, head)).toBe('cosmetic');
});

it('lists every change worst first, with its operation and line', () => {
  const base = `openapi: 3.0.3
paths:
  /a:
    get: {summary: Old}
    delete: {}
`;
  const head = `openapi: 3.0.3
paths:
  /a:
    put: {}
    get:
      summary: New
`;
  expect(judge(base, head).evidence).toEqual([
    { class: 'breaking', where: 'DELETE /a', reason: 'operation removed', file: 'base.yaml', line: 5, side: 'base' },
    { class: 'additive', where: 'PUT /a', reason: 'operation added', file: 'head.yaml', line: 4, side: 'head' },
    { class: 'cosmetic', where: 'GET /a', reason: 'summary changed', file: 'head.yaml', line: 6, side: 'head' },
  ]);
});

it('finds the line in JSON, past strings that hold quotes and brackets', () => {
  const document = (maxLength: number) =>
    contract({
      description: 'a "}, [\\',
      parameters: [
        { name: 'x', in: 'query' },
        { name: 'q', in: 'query', schema: { ...text, maxLength } },
      ],
    });
  const lines = JSON.stringify(document(3), null, 2).split('\n');
  expect(lines[Number(judge(document(5), document(3)).evidence[0]!.line) - 1]).toContain('"maxLength": 3');
});
