import { afterAll, expect, it } from 'vitest';
import { startExecutorWorld } from '../../kit/executor.ts';

const agents = { agent: { accounts: ['agent'], standingClaims: ['tests_pass'] }, other: { accounts: ['other-agent'] } };
const world = await startExecutorWorld({ quickFetch: true, policy: { agents, promotion: { cleanMerges: 1 } } });
afterAll(() => world.close());

it('holds a false "Docs only" beside standing claims, and lets an agent that writes prose earn', async () => {
  await world.earn('hands_off');
  const untrue = await world.greenMr({ claims: undefined, description: 'Docs only.' });
  const honest = await world.greenMr({ claims: undefined, description: 'No new dependencies.' });
  const prose = await world.greenMr({ by: 'otherAgent', claims: undefined, description: 'Sets the value.' });
  await world.sweep();
  await prose.approve();
  await world.sweep();
  expect([untrue.merged, honest.merged]).toEqual([false, true]);
  expect(untrue.notes('executor').at(-1)?.body).toMatch(/Docs only\..*streak of clean merges ends/s);
  expect([await world.levelOf('backend'), await world.levelOf('backend', 'other')]).toEqual([
    'hands_off',
    'supervised',
  ]);
});
