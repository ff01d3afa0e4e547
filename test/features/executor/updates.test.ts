import { afterAll, expect, it, vi } from 'vitest';
import { startExecutorWorld } from '../../kit/executor.ts';
import { testJob } from '../../kit/scenario.ts';

const world = await startExecutorWorld({
  policy: { agents: { agent: { accounts: ['agent'], standingClaims: ['tests_pass'] } } },
  files: { 'requirements.txt': 'django==4.2.1\n' },
  quickFetch: true,
});
afterAll(() => {
  vi.useRealTimers();
  return world.close();
});

async function sweepAfter(hours: number) {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + hours * 3_600_000, shouldAdvanceTime: true });
  await world.sweep();
}

it('merges a patch update three days after its versions first passed, with no other event to wake it', async () => {
  await world.earn('hands_off', ['dependencies']);
  const mr = await world.openMr({ files: { 'requirements.txt': 'django==4.2.2\n' } });
  await mr.runPipeline({ jobs: [testJob()] });
  await world.sweep();
  expect(mr.notes()[0].body).toContain('`django` `==4.2.1` to `==4.2.2`');
  await sweepAfter(48);

  // The updater replaces its release, after a person has spoken.
  await mr.comment('Take the newer one.');
  await sweepAfter(1);
  await mr.push({ 'requirements.txt': 'django==4.2.3\n' });
  await mr.runPipeline({ jobs: [testJob()] });
  await world.sweep();
  await sweepAfter(71);
  expect([mr.merged, mr.notes()[0].body]).toEqual([false, expect.stringContaining('new versions wait `3d`')]);
  await sweepAfter(2);
  expect(mr.merged).toBe(true);
});
