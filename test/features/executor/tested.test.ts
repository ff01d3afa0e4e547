import { afterAll, expect, it } from 'vitest';
import { renderVerifierResult } from '../../../src/core/render/verdict.ts';
import { planAuto } from '../../../src/features/verdict/auto.ts';
import { startExecutorWorld } from '../../kit/executor.ts';
import { coveringJob, testJob } from '../../kit/scenario.ts';

const world = await startExecutorWorld({ coverage: false, quickFetch: true });
afterAll(() => world.close());
await world.earn('hands_off');

it('merges code alone only once a report shows that tests ran it', async () => {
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

it("merges code alone on the proof verifier's word, which no claim or branch name asks for", async () => {
  await world.setPolicy({ verifiers: { proof: { command: 'node tests/fee.js' } } });
  const test = "require('assert').strictEqual(require('../src/fee.js')(3), 6);\n";
  const files = { 'src/fee.js': 'module.exports = (total) => total * 2;\n', 'tests/fee.js': test };
  const mr = await world.openMr({ files, claims: ['tests_pass'] });
  await mr.runPipeline({ jobs: [testJob()] });
  await world.sweep();
  expect(mr.merged).toBe(false);
  expect((await world.records()).at(-1)?.body).toMatchObject({ reasons: [{ code: 'untested' }] });

  const [planned] = await planAuto({ repo: world.project.dir, base: 'main', head: mr.sha, branch: 'work' });
  const log = renderVerifierResult((await planned!.run({}))!);
  await mr.runPipeline({ jobs: [testJob(), { name: 'verdict-gate:verify', log }] });
  await world.sweep();
  expect(mr.merged).toBe(true);
});
