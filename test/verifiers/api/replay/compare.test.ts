import { expect, it } from 'vitest';
import { type Answer, compareAnswers } from '../../../../src/verifiers/api/replay/compare.ts';
import { replayResult } from '../../../../src/verifiers/api/replay/result.ts';
import { readScript } from '../../../../src/verifiers/api/replay/script.ts';

const ok = (json: unknown): Answer => ({ status: 200, mediaType: 'application/json', json });
const listed = (base: (Answer | undefined)[], head: (Answer | undefined)[]) =>
  compareAnswers(base, head).map((each) => `${each.class} ${each.path.replace('response 200 ', '')}: ${each.reason}`);

it.each<[unknown, unknown, string[]]>([
  [{ id: 1, at: 'x', tags: ['a'] }, { tags: ['b', 'c'], at: 'y', id: 2.5 }, []],
  [{ a: { b: 1, c: { d: 1 } } }, { a: { b: 1 } }, ['breaking a.c: property removed']],
  [{ a: 1 }, { a: 1, b: { c: 1 } }, ['additive b: property added']],
  [{}, { constructor: 1 }, ['additive constructor: property added']],
  [[{ a: 1 }], [{ a: '1' }], ['breaking [].a: type changed from number to string']],
  [{ a: 1 }, { a: null }, ['breaking a: type changed from number to null']],
  [{ a: null }, { a: 1 }, ['unsure a: type changed from null to number']],
  [{ a: [1] }, { a: { b: 1 } }, ['breaking a: type changed from array to object']],
  [[{ a: 1 }, { a: null }], [{ a: 1 }], []],
  [[{ a: 1 }, { a: 1, b: 1 }], [{ a: 1 }], ['breaking [].b: property removed']],
  [[{ a: 1, b: 1 }], [{ a: 1, b: 1 }, { a: 1 }], ['breaking [].b: property became optional']],
  [{ a: [1] }, { a: [] }, ['unsure a: the list is now empty, so its items cannot be compared']],
  [{ a: [] }, { a: [1] }, []],
  [{ a: { 17: 1 } }, { a: {} }, ['unsure a: the map is now empty, so its entries cannot be compared']],
  [{ 17: { a: 1 }, '2026-01-01': { a: 1 } }, { 18: { a: 1 } }, []],
  [{ 17: { a: 1, b: 1 } }, { 18: { a: 1 } }, ['breaking *.b: property removed']],
  [{ a: 1 }, undefined, ['breaking response 200: type changed from object to no JSON']],
])('%j to %j', (base, head, expected) => {
  expect(listed([ok(base), ok(base)], [ok(head), ok(head)])).toEqual(expected);
});

it.each<[string, unknown[], unknown[], string[]]>([
  ['a field that comes and goes', [{ a: 1, b: 1 }, { a: 1 }], [{ a: 1 }, { a: 1 }], []],
  ['a type that varies', [{ a: 1 }, { a: null }], [{ a: null }, { a: null }], []],
  ['random keys', [{ kx: { a: 1 } }, { qz: { a: 1 } }], [{ wv: { a: 1 } }, { pl: { a: 1 } }], []],
  [
    'what lies under random keys',
    [{ kx: 1 }, { qz: 1 }],
    [{ wv: '' }, { pl: '' }],
    ['breaking *: type changed from number to string'],
  ],
  [
    'a field that the head lacks once',
    [{ a: 1 }, { a: 1 }],
    [{ a: 1 }, {}],
    ['unsure a: property became optional, in some rounds only'],
  ],
  ['a field that the head has once', [{}, {}], [{ a: 1 }, {}], ['unsure a: property added, in some rounds only']],
  ['an item seen once', [[{ a: 1 }], []], [[{}], [{}]], ['unsure [].a: property removed, seen in one round only']],
])('learns from the rounds: %s', (_, base, head, expected) => {
  expect(listed(base.map(ok), head.map(ok))).toEqual(expected);
});

it.each([
  [[200], [201], 'breaking'],
  [[200], [404], 'breaking'],
  [[302], [200], 'breaking'],
  [[404], [500], 'breaking'],
  [[404], [200], 'additive'],
  [[500], [400], 'additive'],
  [[400], [422], 'unsure'],
  [[401], [200], 'unsure'],
  [[204, 404], [404], 'unsure'],
  [[200], [200, 500], 'unsure'],
  [[201, 409], [201, 409], undefined],
])('status %j to %j is %s', (base, head, expected) => {
  const answers = (statuses: number[]) => statuses.map((status) => ({ status, mediaType: 'none' }));
  expect(compareAnswers(answers(base), answers(head)).map((each) => each.class)).toEqual(expected ? [expected] : []);
});

it('gives a changed content type alone, and is unsure of a request that could not be sent', () => {
  const [json, html] = [ok({ a: 1 }), { status: 200, mediaType: 'text/html' }];
  expect(listed([json, json], [html, html])).toEqual([
    'breaking response 200: content type changed from application/json to text/html',
  ]);
  expect(listed([json, json], [undefined, undefined])).toEqual([expect.stringMatching(/^unsure : not sent/)]);
});

it('refuses a response that nests without end', () => {
  const deep = ok(JSON.parse(`${'['.repeat(5000)}${']'.repeat(5000)}`));
  expect(() => compareAnswers([deep], [deep])).toThrow('deeper than 200 levels');
});

it.each([
  ['/health /orders', [200, 401], 'UNSURE'],
  ['/health /orders', [200, 500], 'UNSURE'],
  ['/health /orders', [200, 404], 'PASS'],
  ['/orders /orders', [200, 401], 'PASS'],
])('%s, answered with %j on both sides, is %s', async (paths, statuses, outcome) => {
  const script = await readScript('api.http', Buffer.from(paths.replace(' ', '\n###\n')), () => Promise.reject());
  const round = statuses.map((status) => ({ status, mediaType: 'none' }));
  const { verdict } = replayResult(script, { base: [round, round], head: [round, round] }, { base: 'a', head: 'b' });
  expect([verdict.outcome, verdict.detail.includes('GET /orders')]).toEqual([outcome, outcome === 'UNSURE']);
});
