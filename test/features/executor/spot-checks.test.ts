import { afterAll, expect, it } from 'vitest';
import { startExecutorWorld } from '../../kit/executor.ts';
import { entries } from '../../kit/ledger.ts';
import { testJob } from '../../kit/scenario.ts';

const world = await startExecutorWorld({ policy: { merge: { spotChecks: 1 } }, quickFetch: true });
afterAll(() => world.close());

it('holds drawn requests for a person, and demotes only when a person rejects one', async () => {
  await world.earn('hands_off');
  const [approved, withdrawn, closed, refused] = [
    await world.greenMr(),
    await world.greenMr(),
    await world.greenMr({ files: { 'docs/cart.md': '# Cart\n' } }),
    await world.greenMr(),
  ];
  await world.sweep();
  expect([approved.merged, approved.notes()[0].body]).toEqual([false, expect.stringContaining('spot check')]);

  await approved.approve();
  await withdrawn.close();
  await closed.close('reviewer');
  await world.sweep();
  expect((await world.records()).find(({ type, body }) => type === 'merge' && body.spotCheck)?.body.mr).toBe(
    approved.iid,
  );
  expect([await world.levelOf('backend'), await world.levelOf('docs')]).toEqual(['hands_off', 'assisted']);

  await refused.setReviewers(['reviewer']);
  await refused.review('requested_changes');
  await world.sweep();
  const { seq } = (await world.records()).findLast(({ type }) => type === 'rejection')!;
  expect([await world.levelOf('backend'), await world.levelOf('tests')]).toEqual(['assisted', 'hands_off']);
  expect(refused.notes()[0].body).toContain(`permit pardon --record ${seq}`);

  await world.append(entries.pardon(0, { withdraws: [seq] }));
  await refused.comment('Still waiting.');
  await world.sweep();
  expect(await world.levelOf('backend')).toBe('hands_off');
});

it('counts a merge as corrected when its patch changed after a comment, and not for a rebase', async () => {
  const [corrected, rebased] = [await world.greenMr({ by: 'otherAgent' }), await world.greenMr({ by: 'otherAgent' })];
  for (const mr of [corrected, rebased]) await mr.comment('Is that value right?');
  await world.commit({ 'NOTES.md': 'Moved on.\n' }, { jobs: [testJob()] });
  await corrected.push({ 'src/fixed.py': 'value = 0\n' });
  await rebased.rebase();
  for (const mr of [corrected, rebased]) await mr.runPipeline({ jobs: [testJob()] });
  await world.sweep();
  const records = await world.records();
  const isClean = ({ iid }) => records.findLast(({ body }) => body.mr === iid)?.body.clean;
  expect([isClean(corrected), isClean(rebased)]).toEqual([false, true]);
});
