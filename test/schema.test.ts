import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { schemaFiles } from '../scripts/schema.ts';
import { defaultPolicy } from '../src/core/policy/default.ts';
import { Policy } from '../src/core/policy/schema.ts';
import { verifyLocal } from '../src/features/verify/local.ts';
import { ROOT } from './kit/cli.ts';
import { bareRepo } from './kit/ledger.ts';
import { makeRepo } from './kit/repo.ts';
import { schemaFaults } from './kit/schemas.ts';

const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');

it.each(schemaFiles())('%s is current', (path, text) => {
  expect(read(path) === text, 'Run `npm run schema`.').toBe(true);
});

it.each<[string, unknown, boolean]>([
  ['nothing', {}, true],
  ['every default spelt out', defaultPolicy(), true],
  ['a real policy', parse(read('test/features/ledger/golden/v1-policy.yml')), true],
  ['a list of one without brackets', { agents: { bot: { accounts: 'bot' } }, jobs: { tests: 'rspec' } }, true],
  ['a bare item where only a list is read', { verifiers: { flaky: { quarantined: 'make test' } } }, false],
  ['an unknown key', { merge: { maxLine: 10 } }, false],
  ['a later version', { version: 2 }, false],
  ['a rate out of range', { verifiers: { flaky: { residualRate: 5 } } }, false],
])('the policy schema and the reader agree on %s', (_name, policy, valid) => {
  expect([schemaFaults('policy', policy).length === 0, Policy.safeParse(policy).success]).toEqual([valid, valid]);
});

it('accepts every line of a real ledger, and no body under another type', () => {
  const repo = bareRepo();
  repo.git('fetch', join(ROOT, 'test/features/ledger/golden/v1.bundle'), 'permit/ledger:ledger');
  const files = repo.git('ls-tree', '-r', '--name-only', 'ledger', 'records').split('\n');
  const records = files
    .flatMap((file) => repo.git('show', `ledger:${file}`).split('\n'))
    .map((line) => JSON.parse(line));
  expect(records).toHaveLength(23);
  expect(records.flatMap((record) => schemaFaults('record', record))).toEqual([]);
  const merge = records.find(({ type }) => type === 'merge');
  expect(schemaFaults('record', { ...merge, type: 'approval' })).not.toEqual([]);
  expect(schemaFaults('record', { ...merge, sig: undefined })).not.toEqual([]);
});

it('accepts a real verification, with fields that a later release may add', async () => {
  const repo = makeRepo({ 'test/a.test.js': "it('adds', () => { expect(add(1, 2)).toBe(3); });\n" });
  repo.branch();
  repo.commit({ 'test/a.test.js': null }, 'Tidy\n\n## Claims\n- docs_only\n- tests_pass\n- only_touches: test/**\n');
  const verification = await verifyLocal({ repo: repo.dir });
  expect([verification.claims.length, verification.guards.length]).toEqual([3, 1]);
  expect(schemaFaults('verification', { ...verification, later: true })).toEqual([]);
  expect(schemaFaults('verification', { ...verification, claims: [{ claim: 'docs_only' }] })).not.toEqual([]);
});
