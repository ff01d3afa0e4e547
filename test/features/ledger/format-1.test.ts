import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { permit } from '../../kit/cli.ts';
import { startExecutorWorld } from '../../kit/executor.ts';
import { testKey } from '../../kit/ledger.ts';

import { testJob } from '../../kit/scenario.ts';

// Release d7c001d wrote this ledger and, but for its agents, promotion and production, this policy. Never rewrite them.
const STORED = join(import.meta.dirname, 'format-1');
const PROJECT_ID = 111;

const policy = readFileSync(join(STORED, 'policy.yml'), 'utf8');
const world = await startExecutorWorld({ files: { '.permit/policy.yml': policy }, baseJobs: [pytest()] });
afterAll(() => world.close());
world.project.id = PROJECT_ID;
await world.git('fetch', '--quiet', join(STORED, 'ledger.bundle'), 'permit/ledger:permit/ledger');

function pytest() {
  return { ...testJob(), name: 'pytest' };
}

const env = { ...world.executorEnv, PERMIT_SIGNING_KEY: testKey().privateKey };
const read = async (...command: string[]) => (await permit([...command, world.projectUrl, '--json'], { env })).json();

it('opens with every record and every level', async () => {
  const { total, records, problems } = await read('ledger', 'log', '--limit', '0');
  expect([total, new Set(records.map(({ type }) => type)).size, problems]).toEqual([41, 11, []]);
  const { rows } = await read('levels');
  expect(rows.filter(({ records }) => records.length > 0)).toMatchObject([
    { agent: 'coder', category: 'tests', level: 'assisted', records: [{ type: 'revert' }] },
    { agent: 'coder', category: 'backend', level: 'hands_off' },
    { agent: 'writer', category: 'docs', level: 'supervised' },
    { agent: 'writer', category: 'backend', level: 'assisted', records: [{ type: 'revoke' }] },
  ]);
});

it('takes new records, on the levels that it holds', async () => {
  // The stored requests took the numbers up to 10.
  await world.openManyMrs(10, () => ({ by: 'requester' }));
  const mr = await world.openMr({ files: { 'shop/new.py': 'value = 1\n' }, claims: ['tests_pass'] });
  await mr.runPipeline({ jobs: [pytest()] });
  await world.sweep({ env });
  // One in ten is drawn for a spot check, which only a hands-off request can be.
  const { records } = await read('ledger', 'log', '--mr', `${mr.iid}`);
  expect(records.at(-1)).toMatchObject({ seq: 41, body: { level: 'hands_off' } });
  expect(records.at(-1).body.reasons[0].code).toMatch(/^(hands_off|spot_check)$/);
  expect(await read('ledger', 'audit')).toMatchObject({ checked: 41 + records.length, problems: [] });
});
