import { afterAll, expect, it } from 'vitest';
import { startExecutorWorld } from '../../kit/executor.ts';
import { coveringJob, testJob } from '../../kit/scenario.ts';

const world = await startExecutorWorld({ coverage: false, quickFetch: true });
afterAll(() => world.close());

it('merges code alone only once a report shows that tests ran it', async () => {
  await world.earn('hands_off');
  const files = { 'src/cart.py': 'def empty(cart):\n    cart.clear()\n' };
  const mr = await world.openMr({ files, claims: ['tests_pass'] });
  await mr.runPipeline({ jobs: [coveringJob(files, /clear/)] });
  await world.sweep();
  expect(mr.merged).toBe(false);
  expect((await world.records()).at(-1)?.body).toMatchObject({ reasons: [{ code: 'untested' }] });

  const job = testJob();
  const lcov = 'SF:src/cart.py\nDA:1,1\nDA:2,1\nend_of_record\n';
  await mr.push({ 'tests/test_cart.py': 'def test_empty():\n    assert emptied() == []\n' });
  await mr.runPipeline({ jobs: [{ ...job, paths: { ...job.paths, 'coverage/lcov.info': lcov } }] });
  await world.sweep();
  expect(mr.merged).toBe(true);
});
