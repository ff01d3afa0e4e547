import { setTimeout } from 'node:timers/promises';
import { afterAll, expect, it } from 'vitest';
import { startExecutorWorld } from '../../kit/executor.ts';
import { testJob } from '../../kit/scenario.ts';

const world = await startExecutorWorld({
  policy: { agents: { agent: { accounts: ['agent'], standingClaims: ['tests_pass'] } }, merge: { updateDelay: '1s' } },
  files: { 'requirements.txt': 'django==4.2.1\n' },
  quickFetch: true,
});
afterAll(() => world.close());

it('merges a patch update once it has waited, with no other event to wake it', async () => {
  await world.earn('hands_off', ['dependencies']);
  const mr = await world.openMr({ files: { 'requirements.txt': 'django==4.2.2\n' } });
  await mr.runPipeline({ jobs: [testJob()] });
  await world.sweep();
  expect([mr.merged, mr.notes()[0].body]).toEqual([false, expect.stringContaining('`django` `==4.2.1` to `==4.2.2`')]);
  await setTimeout(1000);
  await world.sweep();
  expect(mr.merged).toBe(true);
});
