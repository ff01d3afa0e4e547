import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { verdictApi } from '../../../src/verifiers/api/run.ts';
import { orBroken } from '../../../src/verifiers/verdict.ts';
import { lastVerdict, permit } from '../../kit/cli.ts';
import { type Files, tempDir } from '../../kit/repo.ts';
import { answering, contract } from './kit.ts';

const GOOD = 'openapi: 3.0.3\npaths:\n  /a:\n    get: {}\n';

async function compare(dir: string, base: string, head: string) {
  return (await orBroken('api', () => verdictApi({ baseFile: join(dir, base), headFile: join(dir, head) }))).verdict;
}

const aliases = Array.from({ length: 30 }, (_, n) => `x-${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join('\n');

it.each<[string, string, string]>([
  ['head.json', '{\n  "openapi": "3.0.3",\n  "paths": {},\n}', 'head.json:4: not valid JSON'],
  [
    'head.json',
    '{\n  "openapi": "3.0.3",\n  "paths": oops,\n  "info": {"title": "Shop"}\n}',
    'head.json:3: not valid JSON',
  ],
  ['head.json', '{\n  "openapi": "3.0.3",\n  "paths": ', 'head.json:3: not valid JSON'],
  ['head.yaml', `${GOOD}  /a: {}\n`, 'head.yaml:5: not valid YAML'],
  ['head.yaml', '', 'head.yaml:1: not an OpenAPI or Swagger document'],
  ['head.yaml', '# next\nopenapi: 4.0.0\n', 'head.yaml:2: openapi 4.0.0 is not supported'],
  ['head.yaml', 'openapi: 3.0.3\npaths: none\n', 'head.yaml:2: paths must be a map'],
  ['head.yaml', `${GOOD}  /b:\n    $ref: '#/nowhere'\n`, 'head.yaml:6: $ref #/nowhere leads to nothing'],
  ['head.yaml', `${GOOD}  /b:\n    $ref: gone.yaml\n`, 'head.yaml:6: $ref gone.yaml leads to nothing'],
  ['head.yaml', `${GOOD}  /b:\n    $ref: '#/paths/~1b'\n`, 'head.yaml:5: $ref #/paths/~1b leads back to itself'],
  ['head.yaml', `${GOOD}x-a: &a [*a]\n`, 'head.yaml:5: alias *a contains itself'],
  ['head.yaml', `${GOOD}x-0: &a0 [1]\n${aliases}\n`, 'aliases expand past the limit'],
  [
    'head.json',
    `{"openapi": "3.0.3", "x-a": ${'['.repeat(9000)}${']'.repeat(9000)}}`,
    'nesting is over the limit of 200',
  ],
])('bad input %#: %s is BROKEN', async (name, text, message) => {
  const verdict = await compare(tempDir({ 'base.yaml': GOOD, [name]: text }), 'base.yaml', name);
  expect(verdict).toMatchObject({ outcome: 'BROKEN', detail: expect.stringContaining(message) });
});

it.each<[string, Files[string]]>([
  ['a BOM and CRLF', `\uFEFF${GOOD.replaceAll('\n', '\r\n')}`],
  ['carriage returns', GOOD.replaceAll('\n', '\r')],
  ['UTF-16', Buffer.from(`\uFEFF${GOOD}`, 'utf16le')],
  ['merge keys', 'openapi: 3.0.3\ncomponents: {x-item: &item {get: {}}}\npaths:\n  /a:\n    <<: *item\n'],
  ['JSON', JSON.stringify({ openapi: '3.0.3', paths: { '/a': { get: {} } } })],
])('reads %s', async (_, head) => {
  const verdict = await compare(tempDir({ 'base.yaml': GOOD, 'head.yaml': head }), 'base.yaml', 'head.yaml');
  expect([verdict.outcome, verdict.evidence.filter((entry) => entry.class !== 'cosmetic')]).toEqual(['PASS', []]);
});

it.each(['../private.yaml', 'link.yaml'])('does not read outside the folder through %s', async ($ref) => {
  const text = JSON.stringify(answering({ $ref }));
  const dir = tempDir({
    'private.yaml': 'enum: [hidden]',
    'api/base.json': JSON.stringify(answering({ enum: ['a'] })),
    'api/head.json': text,
  });
  symlinkSync('../private.yaml', join(dir, 'api/link.yaml'));
  const verdict = await compare(dir, 'api/base.json', 'api/head.json');
  expect(verdict.outcome).toBe('UNSURE');
  expect(JSON.stringify(verdict)).not.toContain('hidden');
});

it('prints a report, ends with the verdict and exits 2', async () => {
  const cwd = tempDir({ 'old.json': JSON.stringify(contract({})), 'new.yaml': GOOD });
  const { code, stdout } = await permit(['verdict', 'api', 'old.json', 'new.yaml'], { cwd });
  expect(stdout).toContain('breaking  POST /orders: operation removed (old.json:1 in the base)');
  expect([code, lastVerdict(stdout).outcome]).toEqual([2, 'FAIL']);
  expect((await permit(['verdict', 'api', 'old.json'], { cwd })).code).toBe(1);
});
