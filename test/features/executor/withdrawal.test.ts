import { expect, it } from 'vitest';
import { levelTable } from '../../../src/core/ledger/levels.ts';
import { Policy } from '../../../src/core/policy/schema.ts';
import { renderLevels } from '../../../src/features/ledger/render/levels.ts';
import { describeRecord } from '../../../src/features/ledger/render/log.ts';
import { BASE_TESTS, failing, testJob } from '../../kit/scenario.ts';
import { sharedWorld } from './shared-world.ts';

const world = sharedWorld({ earned: 'hands_off' });

it('gives the level back when the same patch passes after a rebase, and says so', async () => {
  const mr = await world.openMr({ files: { 'src/cart.py': 'total = 2\n' }, claims: ['tests_pass'] });
  await mr.runPipeline({ jobs: [testJob([...BASE_TESTS, failing('pays')])] });
  await world.sweep();
  expect(await world.levelOf('backend')).toBe('assisted');
  const { seq } = (await world.records()).at(-1)!;

  await world.commit({ 'README.md': 'Newer\n' }, { jobs: [testJob()] });
  await mr.rebase('agent');
  await mr.runPipeline();
  await world.sweep();
  expect([await world.levelOf('backend'), mr.merged]).toEqual(['hands_off', true]);

  const records = await world.records();
  expect(records.map(describeRecord).join('\n')).toContain(`withdraws #${seq}`);
  const table = levelTable(records, Policy.parse({}));
  expect(renderLevels({ schema: 'permit-levels/1', tip: 'a', problems: [], ...table })).toContain(
    `Withdrawn, so they demote nobody: !${mr.iid} contradicted #${seq}.`,
  );
  expect(JSON.stringify(mr.notes('executor'))).toContain(`is withdrawn (ledger record ${seq})`);
});
