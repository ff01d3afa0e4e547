import { expect, it } from 'vitest';
import { codesOf, sharedWorld, visitOf } from './shared-world.ts';

const world = sharedWorld({ earned: 'hands_off' });

async function aimedAt(target: string) {
  await world.setBranch(target, world.tip());
  await world.runPipeline({ ref: target });
  return world.greenMr({ target });
}

it('merges into a protected release branch only with an approval, and gives no credit', async () => {
  world.protect('release/*');
  const mr = await aimedAt('release/1.2');
  expect([codesOf(await world.sweep(), mr), mr.merged]).toEqual([['release_branch'], false]);
  await mr.approve();
  expect(await world.sweep()).toMatchObject({ failures: [], warnings: [] });
  expect((await world.records()).at(-1)).toMatchObject({
    type: 'merge',
    body: { target: 'release/1.2', commit: world.tip('release/1.2'), by: 'executor', clean: false },
  });
});

it("records a person's merge of an approved request into a release branch as one that was ready", async () => {
  world.protect('release/*');
  const mr = await aimedAt('release/1.4');
  await world.sweep();
  await mr.approve();
  await mr.mergeByHand();
  await world.sweep();
  expect((await world.records()).findLast(({ type }) => type === 'verification')?.body).toMatchObject({
    decision: 'ready',
  });
  expect((await world.records()).at(-1)).toMatchObject({ type: 'merge', body: { by: 'person', clean: false } });
});

it('records a merge that it never saw into a release branch, and none into an unprotected one', async () => {
  world.protect('release/*');
  const all = [await aimedAt('release/1.3'), await aimedAt('sketch')];
  for (const mr of all) await mr.mergeByHand();
  expect(await world.sweep()).toMatchObject({ failures: [], warnings: [] });
  expect(await Promise.all(all.map(world.trailOf))).toEqual([['unverified_merge'], []]);
});

it("leaves to people an unprotected branch and the executor's own, even when approved", async () => {
  world.protect('permit/executor');
  const all = [await aimedAt('experiment'), await aimedAt('permit/executor')];
  for (const mr of all) await mr.approve();
  const report = await world.sweep();
  expect(all.map((mr) => [codesOf(report, mr), mr.merged])).toEqual(all.map(() => [['side_branch'], false]));
});

it.each([
  ['targets its branch', (parent) => ({ target: parent.branch })],
  ['holds its commits', (parent) => world.setBranch('upper', parent.sha, 'agent').then(() => ({ branch: 'upper' }))],
])('has a request that %s wait for its parent, say so, and merge after it', async (_name, stack) => {
  const parent = await world.greenMr({ labels: ['hold'] });
  parent.state.removeSourceBranch = true;
  const child = await world.greenMr(await stack(parent));
  expect(visitOf(await world.sweep(), child).decision).toBe('wait');
  expect(child.notes()[0].body).toMatch(new RegExp(`stacked on \\W*!${parent.iid}`));

  await parent.edit({ labels: [] }, 'maintainer');
  await parent.runPipeline({ kind: 'branch' });
  await world.runPipeline({ ref: 'main', sha: parent.sha });
  expect([(await world.sweep()).expecting, parent.merged, child.merged]).toEqual([true, true, false]);
  await world.sweep();
  expect(child.merged).toBe(true);
});
