import { join } from 'node:path';
import { expect, it } from 'vitest';
import { verifyApiByReplay } from '../../../../src/index.ts';
import { verdictApi, verdictApiOrReplay } from '../../../../src/verifiers/api/run.ts';
import { lastVerdict, permit } from '../../../kit/cli.ts';
import { type Files, makeRepo, tempDir } from '../../../kit/repo.ts';
import { contract, policyWith } from '../../shop.ts';
import { REQUESTS, SERVICE } from './service.ts';

const start = 'node server.cjs';
const repo = makeRepo({
  'server.cjs': SERVICE,
  'api.http': REQUESTS,
  '.permit/policy.yml': policyWith({ api: { start, requests: 'api.http' } }),
});

function change(files: Files) {
  repo.git('switch', '--detach', repo.base);
  return repo.commit(files);
}

it('classes a removed field, a changed type, a changed status and an added field, whatever requests the change lists', async () => {
  const reworked = SERVICE.replace("currency: 'EUR',", '')
    .replace('Math.random() * 100', "'9.50'")
    .replace('send(201', 'send(200')
    .replace('count:', 'page: 1, count:');
  const head = change({ 'server.cjs': reworked, 'api.http': 'POST {{baseUrl}}/login' });
  const { code, stdout } = await permit(['verdict', 'api', '--repo', repo.dir, '--base', 'main']);
  expect([code, lastVerdict(stdout)]).toMatchObject([2, { outcome: 'FAIL', base: repo.base, head, replayed: 5 }]);
  expect(lastVerdict(stdout).evidence).toMatchObject([
    { class: 'breaking', where: 'POST /orders', reason: 'status changed from 201 to 200', file: 'api.http', line: 8 },
    { class: 'breaking', where: 'GET /orders/{{id}} response 200 total', reason: 'type changed from number to string' },
    { class: 'breaking', where: 'GET /orders/{{id}} response 200 currency', reason: 'property removed' },
    { class: 'additive', where: 'GET /orders response 200 page', reason: 'property added' },
  ]);
});

it.each(Array.from({ length: Number(process.env.STEADY_RUNS ?? 1) }, (_, run) => run + 1))(
  'finds nothing in random ids and times, run %i',
  async () => {
    change({ 'README.md': '# Orders\n' });
    expect((await verdictApiOrReplay({ repo: repo.dir }, {})).verdict).toMatchObject({ outcome: 'PASS', evidence: [] });
  },
);

it('verifies nothing when every request is refused', async () => {
  change({});
  const requests = join(tempDir({ 'api.http': 'GET {{baseUrl}}/orders' }), 'api.http');
  expect((await verifyApiByReplay({ repo: repo.dir, requests })).verdict).toMatchObject({
    outcome: 'UNSURE',
    vacuous: true,
  });
});

it('is BROKEN when the head dies of a request', async () => {
  change({ 'server.cjs': SERVICE.replace('orders.delete(id)', 'orders.remove(id)') });
  const { code, stdout } = await permit(
    ['verdict', 'api', '--repo', repo.dir, '--start', start, '--requests', 'api.http'],
    { cwd: repo.dir },
  );
  expect([code, lastVerdict(stdout).detail]).toEqual([5, expect.stringContaining('exited with 1 on head (TypeError')]);
});

it('starts nothing where the base has a contract, nor for a caller that only reads files', async () => {
  const base = change({ 'openapi.yml': contract('/orders') });
  repo.commit({ 'openapi.yml': contract('/orders', '/cart'), 'server.cjs': 'process.exit(1)' });
  const judged = async (options: object) => (await verdictApiOrReplay({ repo: repo.dir, ...options }, {})).verdict;
  expect(await judged({ base })).toMatchObject({ outcome: 'PASS', evidence: [{ class: 'additive' }] });
  await expect(judged({ base: 'main' })).rejects.toThrow('The application exited with 1 on head');

  change({ 'server.cjs': 'process.exit(1)' });
  expect((await verdictApi({ repo: repo.dir })).verdict).toMatchObject({ outcome: 'UNSURE', vacuous: true });
});
