import { expect, it, onTestFinished } from 'vitest';
import { startExecutorWorld } from '../../kit/executor.ts';

it('takes an honest agent from assisted to hands_off, and a false claim back', async () => {
  const world = await startExecutorWorld({ policy: { promotion: { cleanMerges: 1 } } });
  onTestFinished(world.close);

  for (const level of ['assisted', 'supervised']) {
    expect(await world.levelOf('backend')).toBe(level);
    const mr = await world.greenMr();
    expect(await world.sweep()).toMatchObject({
      failures: [],
      visited: [{ decision: 'needs_approval', merged: false }],
    });
    await mr.approve();
    expect(await world.sweep()).toMatchObject({ failures: [], visited: [{ decision: 'ready', merged: true }] });
    expect(mr.notes('executor').map(({ body }) => body)).toEqual([expect.stringContaining('merged after approval')]);
  }
  const alone = await world.greenMr();
  await world.sweep();
  expect(alone.merged).toBe(true);

  const careless = await world.greenMr({ files: { 'README.md': '# New\n' }, claims: ['only_touches: docs/**'] });
  expect((await world.sweep()).visited).toMatchObject([{ decision: 'blocked' }]);
  expect(careless.notes('executor')[0]!.body).toContain('demoted');
  expect(await world.levelOf('backend')).toBe('assisted');

  world.gitlab.clearLog();
  expect((await world.sweep()).visited).toEqual([]);
  expect(world.gitlab.writes()).toEqual([]);
});
