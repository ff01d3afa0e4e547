import { describe, expect, it, onTestFinished } from 'vitest';
import { startExecutorWorld } from '../../kit/executor.ts';
import { BASE_TESTS, failing, testJob } from '../../kit/scenario.ts';
import { codesOf, sharedWorld, visitOf } from './shared-world.ts';

const NAMES = ['observed', 'unseen', 'sideways', 'reverted', 'squashed', 'retried', 'baseline', 'separator', 'hurried'];
const agents = Object.fromEntries(NAMES.map((name) => [name, { accounts: [name] }]));
const world = sharedWorld({ policy: { mode: 'observe', agents, promotion: { cleanMerges: 1 } } });
const agent = (name: string) => world.addUser(name, { bot: true });

async function verifiedAndMergedByHand(options) {
  await world.runPipeline();
  const mr = await world.greenMr(options);
  await world.sweep();
  await mr.mergeByHand();
  await world.sweep();
  return mr;
}

describe('in observe mode', () => {
  it('merges nothing, and credits a verified merge request that a person merged', async () => {
    const mr = await world.greenMr({ by: agent('observed') });
    await mr.approve();
    expect(visitOf(await world.sweep(), mr)).toMatchObject({ decision: 'ready', merged: false });
    await mr.mergeByHand();
    await world.sweep();
    expect(await world.levelOf('backend', 'observed')).toBe('supervised');
    expect(await world.trailOf(mr)).not.toContain('unverified_merge');
    expect(mr.notes().map(({ body }) => body)).toEqual([expect.stringContaining('merged by a person')]);
  });

  it('gives no credit for a commit that was pushed after the verification, and records its merge once', async () => {
    const mr = await world.greenMr({ by: agent('unseen') });
    await world.sweep();
    await mr.push({ 'src/unseen.py': 'a = 1\n' });
    await mr.mergeByHand();
    await world.sweep();
    await world.sweep();
    expect(await world.levelOf('backend', 'unseen')).toBe('assisted');
    expect(await world.trailOf(mr)).toEqual(['verification', 'unverified_merge']);
  });

  it("records an agent's request that was opened and merged between two sweeps, and not a person's", async () => {
    await world.sweep();
    const mr = await world.greenMr({ by: agent('hurried'), claims: ['tests_pass', 'docs_only'] });
    const own = await world.greenMr({ by: world.addUser('colleague'), claims: [] });
    await mr.mergeByHand();
    await own.mergeByHand();
    await world.sweep();
    expect([await world.trailOf(mr), await world.trailOf(own)]).toEqual([['unverified_merge'], []]);
    world.gitlab.clearLog();
    expect((await world.sweep()).actions).toEqual([]);
    expect(world.gitlab.apiRequests().filter(({ path }) => /merge_requests\/\d/.test(path))).toEqual([]);
  });

  it('credits a verified request that was closed, and then reopened and merged between two sweeps', async () => {
    const mr = await world.greenMr({ by: agent('hurried') });
    await world.sweep();
    mr.state.state = 'closed';
    await world.sweep();
    mr.state.state = 'opened';
    await mr.mergeByHand();
    await world.sweep();
    expect((await world.trailOf(mr)).at(-1)).toBe('merge');
  });

  it('looks again at a request that merged unseen when GitLab fails to show it', async () => {
    const mr = await world.greenMr({ by: agent('hurried') });
    await mr.mergeByHand();
    world.gitlab.fail({ method: 'GET', path: new RegExp(`merge_requests/${mr.iid}$`) }, { with: 400 });
    expect((await world.sweep()).failures).toHaveLength(1);
    await world.sweep();
    expect(await world.trailOf(mr)).toEqual(['unverified_merge']);
  });
});

it.each([
  ['records a merge of the last hour', 1, ['unverified_merge']],
  ['passes over a merge from before the gate was set up', 3, []],
])('in its first sweep, %s', async (_name, hoursAgo, trail) => {
  const fresh = await startExecutorWorld();
  onTestFinished(() => fresh.close());
  const mr = await fresh.greenMr();
  await mr.mergeByHand();
  for (const event of fresh.project.events)
    event.created_at = new Date(Date.now() - hoursAgo * 3_600_000).toISOString();
  await fresh.sweep();
  expect(await fresh.trailOf(mr)).toEqual(trail);
});

it('earns no level on a side branch', async () => {
  await world.setBranch('develop', world.tip());
  const mr = await verifiedAndMergedByHand({ by: agent('sideways'), target: 'develop' });
  expect([mr.merged, await world.levelOf('backend', 'sideways')]).toEqual([true, 'assisted']);
});

it('demotes for a commit that names a merge and undoes it, not for one that only names it', async () => {
  const mr = await verifiedAndMergedByHand({ by: agent('reverted') });
  await world.commit({ 'src/unrelated.py': 'a = 1\n' }, { message: `Tidy\n\nThis reverts merge request !${mr.iid}` });
  await world.sweep();
  expect(await world.levelOf('backend', 'reverted')).toBe('supervised');
  await world.revert(mr);
  await world.sweep();
  await world.sweep();
  expect(await world.levelOf('backend', 'reverted')).toBe('assisted');
  expect((await world.trailOf(mr)).filter((type) => type === 'revert')).toHaveLength(1);
});

it('finds a revert that names nothing by its content, and takes a planned change back for none', async () => {
  const by = agent('squashed');
  const planned = await verifiedAndMergedByHand({ by, files: { 'src/sale.py': 'sale = True\n' } });
  const broken = await verifiedAndMergedByHand({ by, files: { 'src/fees.py': 'fee = 2\n' } });
  await world.commit({ 'src/sale.py': null }, { message: 'End the sale' });
  await world.commit({ 'src/fees.py': 'fee = 2\nundo = 1\n' }, { message: 'Undo button for fees' });
  await world.sweep();
  expect(await world.levelOf('backend', 'squashed')).toBe('hands_off');
  await world.commit({ 'src/fees.py': 'undo = 1\n' }, { message: 'Revert "Add fees"' });
  await world.sweep();
  await world.sweep();
  const reverts = async (mr) => (await world.trailOf(mr)).filter((type) => type === 'revert').length;
  expect([await reverts(planned), await reverts(broken)]).toEqual([0, 1]);
  expect(await world.levelOf('backend', 'squashed')).toBe('assisted');
});

it('gives the level back when a retry of the same commit is green', async () => {
  await world.runPipeline();
  await world.earn('hands_off', ['backend'], 'retried');
  const mr = await world.openMr({ by: agent('retried'), files: { 'src/racy.py': 'a = 1\n' }, claims: ['tests_pass'] });
  await mr.runPipeline({ jobs: [testJob([...BASE_TESTS.slice(1), failing(BASE_TESTS[0])])] });
  await world.sweep();
  expect(await world.levelOf('backend', 'retried')).toBe('assisted');
  await mr.retryJob('test', testJob());
  await world.sweep();
  expect(await world.levelOf('backend', 'retried')).toBe('hands_off');
});

it('does not take a pipeline without tests as the baseline', async () => {
  await world.earn('hands_off', ['backend'], 'baseline');
  await world.runPipeline();
  await world.runPipeline({ source: 'schedule', jobs: [{ name: 'nightly' }] });
  const mr = await world.openMr({ by: agent('baseline'), files: { 'src/less.py': 'a = 1\n' }, claims: ['tests_pass'] });
  await mr.runPipeline({ jobs: [testJob(BASE_TESTS.slice(1))] });
  expect(codesOf(await world.sweep(), mr)).toEqual(['guard']);
});

it('keeps the ledger readable after line separators and lone surrogates in a merge request', async () => {
  const odd = 'a\u2028b\u2029c\u0085d\ud800';
  const files = { [`src/${odd.slice(0, -1)}.py`]: 'a = 1\n' };
  const mr = await verifiedAndMergedByHand({
    by: agent('separator'),
    title: odd,
    files,
    claims: ['tests_pass', `job_passes: ${odd}`],
  });
  expect(await world.trailOf(mr)).toContain('merge');
  expect(await world.levelOf('backend', 'separator')).toBe('supervised');
});
