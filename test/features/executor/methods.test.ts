import { describe, expect, it } from 'vitest';
import { MERGE, sharedWorld, visitOf } from './shared-world.ts';

const world = sharedWorld({ earned: 'hands_off', policy: { promotion: { cleanMerges: 100 } } });
const PLAIN = {
  merge_method: 'merge',
  squash_option: 'default_off',
  automatic_rebase_enabled: false,
  merge_pipelines_enabled: false,
  merge_trains_enabled: false,
  merge_train_enforcement: 'allow_bypass',
};
const mergeRecord = async ({ iid }) =>
  (await world.records()).find(({ type, body }) => type === 'merge' && body.mr === iid)?.body;

const METHODS = ['merge', 'rebase_merge', 'ff'].map((merge_method) => ({ merge_method }));
const SQUASHING = ['never', 'default_off', 'default_on', 'always'].map((squash_option) => ({ squash_option }));
const TRAINS = { merge_pipelines_enabled: true, merge_trains_enabled: true };
const WAYS = [
  { way: 'the queue' },
  { way: 'merged results', merge_pipelines_enabled: true },
  { way: 'an automatic rebase', automatic_rebase_enabled: true },
  { way: 'a train that can be bypassed', ...TRAINS },
  { way: 'an enforced train', ...TRAINS, merge_train_enforcement: 'enforce_for_all_users' },
];

/** Each value at least once, and both ways of landing a commit that no field names. `SETTINGS=all` runs all sixty. */
const SAMPLE = ['2 3 0', '1 2 1', '2 1 2', '0 3 3', '2 0 4'];
const PROJECTS = METHODS.flatMap((method, m) =>
  SQUASHING.flatMap((squashing, s) =>
    WAYS.filter((_, w) => process.env.SETTINGS === 'all' || SAMPLE.includes(`${m} ${s} ${w}`)).map((way) => ({
      ...method,
      ...squashing,
      ...way,
    })),
  ),
);

it.each(PROJECTS)('$merge_method, squash $squash_option, by $way: lands what is behind', async ({ way, ...given }) => {
  const settings = Object.assign(world.project.settings, PLAIN, given);
  const kind = settings.merge_pipelines_enabled ? 'merged_results' : 'detached';
  const name = `src/${world.project.mergeRequests.length}`;
  const squash = settings.squash_option === 'default_on';
  const mr = await world.openMr({ files: { [`${name}a.py`]: 'a = 1\n' }, claims: ['tests_pass'], squash });
  await mr.push({ [`${name}b.py`]: 'b = 1\n' });
  await mr.runPipeline({ kind });
  const before = await world.commit({ [`${name}c.py`]: 'c = 1\n' });
  await world.runPipeline();

  const env = way === 'an automatic rebase' ? world.executorEnv : world.queueEnv;
  const head = mr.sha;
  expect((await world.sweep({ env })).failures).toEqual([]);
  if (mr.car) await mr.finishTrain();
  else if (mr.sha !== head) await mr.runPipeline({ kind });
  expect(await world.sweep({ env })).toMatchObject({ failures: [], warnings: [] });

  expect(await mergeRecord(mr)).toMatchObject({ commit: world.tip(), clean: true, by: 'executor' });
  expect(await world.git('diff', '--name-only', before, 'main')).toBe(`${name}a.py\n${name}b.py`);
  expect(mr.notes().map(({ body }) => body)).toEqual([expect.stringContaining('merged hands-off')]);
  expect(mr.state.squashCommit !== undefined).toBe(squash || settings.squash_option === 'always');
  const plainMerges = world.gitlab.writes().filter(({ path }) => MERGE.path.test(path));
  expect(plainMerges).toHaveLength(settings.merge_trains_enabled ? 0 : 1);
});

describe('a fast-forward after an automatic rebase', () => {
  it("is told from another's commit with the same author and subject, and its revert is noticed", async () => {
    Object.assign(world.project.settings, PLAIN, { merge_method: 'ff', automatic_rebase_enabled: true });
    const [mr, twin] = await world.openManyMrs(2, (index) => ({
      title: 'Same',
      files: { [`docs/same${index}.md`]: 'Same\n' },
      claims: ['docs_only'],
    }));
    await mr.push({ 'docs/more.md': 'More\nand more\nand more\n' }, { message: 'More' });
    for (const each of [mr, twin]) await each.runPipeline();
    await twin.mergeByHand();
    const before = world.tip();
    await world.sweep();
    expect(await mergeRecord(mr)).toMatchObject({ commit: world.tip(), onto: before, clean: true });
    await world.revert(mr);
    await world.sweep();
    expect((await world.trailOf(mr)).at(-1)).toBe('revert');
  });
});

it.each([
  [405, 'This project requires merge requests to go through the merge train.', 'with 405: This project requires'],
  [400, '400 Bad request - a rule of ours says no', 'with 400: a rule of ours says no'],
  [403, '403 Forbidden - Your IP is not allowed', 'may not merge into main: Your IP is not allowed'],
])("passes on GitLab's own reason for a %i", async (status, message, told) => {
  Object.assign(world.project.settings, PLAIN);
  const mr = await world.greenMr();
  world.gitlab.fail(MERGE, { with: status, body: { message } });
  expect(visitOf(await world.sweep(), mr).held).toContain(told);
  expect(mr.notes()[0].body).toContain(told);
});
