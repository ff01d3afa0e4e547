import { join } from 'node:path';
import { expect, it } from 'vitest';
import { judgeApiRange } from '../../../src/verifiers/api/index.ts';
import { verdictApi } from '../../../src/verifiers/api/run.ts';
import { ApiSettings } from '../../../src/verifiers/api/settings.ts';
import { type Files, makeRepo, tempDir } from '../../kit/repo.ts';
import { answering } from './kit.ts';

const api = (...paths: string[]) => `openapi: 3.0.3\npaths:\n${paths.map((path) => `  ${path}: {get: {}}\n`).join('')}`;
const root = JSON.stringify(answering({ $ref: 'models/order.yaml' }));
const split = { 'shop.json': root, 'models/order.yaml': '$ref: id.yaml', 'models/id.yaml': '# id\ntype: string' };

/** As the executor does it: from a bare clone that has no file contents yet. */
async function judgeBare(before: Files, after: Files, settings = {}) {
  const origin = makeRepo(before);
  const head = origin.commit(after);
  origin.git('config', 'uploadpack.allowFilter', 'true');
  const gitDir = join(tempDir(), 'bare');
  origin.git('clone', '--bare', '--filter=blob:none', `file://${origin.dir}`, gitDir);
  const range = { repo: { gitDir, blobless: true }, base: origin.base, head, tree: head, dirty: false };
  return (await judgeApiRange(range, ApiSettings.parse(settings)))?.verdict;
}

it.each<[string, Files, Files, string | undefined, string[]]>([
  ['no contract', { 'api/config.yaml': 'port: 1' }, { 'api/config.yaml': 'port: 2' }, undefined, []],
  ['a fixture', { 'test/openapi.yaml': api('/a') }, { 'test/openapi.yaml': null }, undefined, []],
  ['an untouched contract', { 'openapi.yaml': api('/a') }, { 'app.js': '1' }, 'PASS', []],
  ['a new contract', { 'app.js': '1' }, { 'shop.yaml': api('/a') }, 'PASS', ['additive']],
  ['a deleted contract', { 'openapi.yaml': api('/a') }, { 'openapi.yaml': null }, 'FAIL', ['breaking']],
  ['a renamed contract', { 'a.yaml': api('/a', '/b') }, { 'a.yaml': null, 'b.yaml': api('/a') }, 'FAIL', ['breaking']],
  [
    'a split contract',
    { 'a.yaml': api('/a', '/b') },
    { 'a.yaml': api('/a'), 'b.yaml': api('/b') },
    'PASS',
    ['cosmetic', 'cosmetic'],
  ],
  ['one of two copies deleted', { 'api.yaml': api('/a'), 'api.yml': api('/a') }, { 'api.yml': null }, 'PASS', []],
  [
    'a path that another service has too',
    { 'a/api.yaml': api('/a', '/up'), 'b/api.yaml': api('/up') },
    { 'a/api.yaml': api('/a'), 'b/api.yaml': api('/up', '/b') },
    'FAIL',
    ['breaking', 'additive'],
  ],
  ['a contract made unreadable', { 'openapi.yaml': api('/a') }, { 'openapi.yaml': '{[' }, 'BROKEN', []],
  ['a repaired contract', { 'openapi.yaml': `${api('/a')}[` }, { 'openapi.yaml': api('/a') }, 'UNSURE', ['unsure']],
  ['a deleted part', split, { 'models/id.yaml': null }, 'BROKEN', []],
])('%s', async (_, before, after, outcome, classes) => {
  const verdict = await judgeBare(before, after);
  expect([verdict?.outcome, verdict?.evidence.map((entry) => entry.class) ?? []]).toEqual([outcome, classes]);
});

it('follows references to a changed part, whatever the root is called', async () => {
  expect((await judgeBare(split, { 'models/id.yaml': '# id\ntype: integer' }))?.evidence).toMatchObject([
    { class: 'breaking', where: 'POST /orders response 200', file: 'models/id.yaml', line: 2 },
  ]);
});

it('keeps to the contracts that the settings name', async () => {
  const [before, after] = [
    { 'test/a.yaml': api('/a'), 'b.yaml': api('/b') },
    { 'test/a.yaml': null, 'b.yaml': null },
  ];
  expect((await judgeBare(before, after, { contracts: ['test/*'] }))?.evidence).toMatchObject([{ where: 'GET /a' }]);
  expect(await judgeBare(before, after, { ignore: ['b.yaml'] })).toBeUndefined();
});

it('judges uncommitted work by the policy of the base', async () => {
  const repo = makeRepo({ 'shop.yaml': api('/a', '/b') });
  expect((await verdictApi({ repo: repo.dir, base: 'main' })).verdict.outcome).toBe('PASS');
  repo.write({ 'shop.yaml': api('/a'), '.permit/policy.yml': 'version: 1\nverifiers: {api: {ignore: [shop.yaml]}}' });
  expect((await verdictApi({ repo: repo.dir, base: 'main' })).verdict).toMatchObject({
    outcome: 'FAIL',
    base: repo.base,
  });
});

it('is unsure in a repository with no contract', async () => {
  expect((await verdictApi({ repo: makeRepo().dir, base: 'main' })).verdict.outcome).toBe('UNSURE');
});
