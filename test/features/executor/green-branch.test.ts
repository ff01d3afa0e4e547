import { beforeEach, describe, expect, it } from 'vitest';
import { renderLog } from '../../../src/features/ledger/render/log.ts';
import { BASE_TESTS, failing, testJob } from '../../kit/scenario.ts';
import { pushEntry } from './inbox-entries.ts';
import { codesOf, MERGE, pushTo, sharedWorld, visitOf } from './shared-world.ts';

const world = sharedWorld({ earned: 'hands_off', files: { 'src/cart.py': 'def total(items):\n    return 1\n' } });
const RED = testJob([...BASE_TESTS.slice(1), failing(BASE_TESTS[0])]);
const reverts = () =>
  world.project.mergeRequests.filter(({ author, state }) => author === world.users.executor && state === 'opened');
const retries = () => world.gitlab.writes().filter(({ path }) => path.endsWith('/retry'));

let round = 0;
beforeEach(async () => {
  await world.commit({ 'docs/round.md': `${++round}\n` }, { jobs: [testJob()] });
  world.runAfterMerges(null);
});

async function mergedHandsOff(options = {}) {
  const mr = await world.greenMr(options);
  await world.sweep();
  expect(mr.merged).toBe(true);
  return mr;
}

it('holds a change that imports what another renamed in the same sweep, and merges one that does not', async () => {
  world.runAfterMerges([testJob()]);
  const renames = await world.greenMr({ files: { 'src/cart.py': 'def amount(items):\n    return 1\n' } });
  const imports = await world.greenMr({ files: { 'src/pay.py': 'from cart import total\n' } });
  const control = await world.greenMr();
  expect(codesOf(await world.sweep(), imports)).toEqual(['behind_target']);
  expect([renames.merged, imports.merged, control.merged]).toEqual([true, false, true]);
});

describe('after a hands-off merge', () => {
  it("of code, the next sleeps until the branch's pipeline passes; documentation holds up nothing", async () => {
    const docs = await world.greenMr({ files: { 'docs/a.md': 'A\n' } });
    const [first, second] = [await world.greenMr(), await world.greenMr()];
    expect(codesOf(await world.sweep(), second)).toEqual(['branch_pending']);
    expect([docs.merged, first.merged]).toEqual([true, true]);
    const pipeline = await world.runPipeline({ jobs: [testJob(BASE_TESTS, { status: 'running' })] });
    await world.runPipeline({ source: 'schedule' });
    expect(codesOf(await world.sweep(), second)).toEqual(['branch_pending']);

    world.gitlab.clearLog();
    expect(await world.sweep()).toMatchObject({ visited: [], expecting: true });
    expect(world.gitlab.writes()).toEqual([]);
    await pipeline.finish();
    await world.sweep();
    expect(second.merged).toBe(true);
  });

  it('whose pipeline was skipped, a person is asked, until a later pipeline passes', async () => {
    await mergedHandsOff();
    await world.runPipeline({ jobs: [], status: 'skipped' });
    const next = await world.greenMr();
    expect(codesOf(await world.sweep(), next)).toEqual(['branch_untested']);
    await world.runPipeline({ source: 'web', jobs: [testJob(), { name: 'deploy', status: 'manual' }] });
    await world.sweep();
    expect(next.merged).toBe(true);
  });

  it('that could not be recorded, the next waits too', async () => {
    const [first, second] = [await world.greenMr(), await world.greenMr()];
    world.gitlab.after(MERGE, () => {
      world.gitlab.fail({ method: 'GET', path: new RegExp(`merge_requests/${first.iid}$`) }, { with: 400 });
    });
    expect(visitOf(await world.sweep(), second).held).toContain('yet to be recorded');
    expect([first.merged, second.merged]).toEqual([true, false]);
  });

  it('in a project that runs no pipeline on its default branch, nothing waits', async () => {
    const earlier = world.project.pipelines.splice(0);
    const [first, second] = [await world.greenMr({ claims: ['no_migrations', 'tests_pass'] }), await world.greenMr()];
    const report = await world.sweep();
    world.project.pipelines.unshift(...earlier);
    expect([first, second].flatMap((mr) => codesOf(report, mr)).filter((code) => code.startsWith('branch_'))).toEqual(
      [],
    );
  });
});

describe('while the branch is red', () => {
  it('only an approval given since merges, also while a later pipeline runs; green wakes the rest', async () => {
    const [early, fix, alone] = [await world.greenMr(), await world.greenMr(), await world.greenMr()];
    await early.approve();
    await world.commit({ 'src/by_hand.py': 'a = 1\n' }, { jobs: [RED] });
    await fix.approve();
    world.runAfterMerges([testJob(BASE_TESTS, { status: 'running' })]);
    const report = await world.sweep();
    expect(codesOf(report, early)).toEqual(['approval_refused', 'branch_red']);
    expect([early.merged, fix.merged, alone.merged, retries()]).toEqual([false, true, false, []]);
    expect(codesOf(await world.sweep(), alone)).toEqual(['branch_red']);
    expect(await world.sweep()).toMatchObject({ visited: [], warnings: [] });

    await early.close();
    await world.runPipeline();
    await world.sweep();
    expect(alone.merged).toBe(true);
  });

  it("a schedule's failure is not the branch's", async () => {
    await world.runPipeline({ source: 'schedule', jobs: [RED] });
    await mergedHandsOff();
  });
});

describe('a hands-off merge whose pipeline fails', () => {
  async function failedTwice(result, options = {}) {
    const mr = await mergedHandsOff(options);
    const pipeline = await world.runPipeline({ by: 'executor', jobs: [result] });
    world.gitlab.fail({ method: 'POST', path: /retry$/ }, { with: 502, when: 'after' });
    await world.sweep();
    await world.sweep();
    expect([retries().length, reverts()]).toEqual([1, []]);
    await pipeline.updateJob('test', result);
    return mr;
  }

  it('with no jobs, or twice before its tests, is reported and blames nobody', async () => {
    await failedTwice({ name: 'test', status: 'failed' });
    expect((await world.sweep()).warnings).toEqual([expect.stringContaining('test ended before its tests')]);
    await world.runPipeline();
    await mergedHandsOff();
    await world.runPipeline({ jobs: [], yamlErrors: 'Project not found or access denied' });
    expect((await world.sweep()).warnings).toEqual([expect.stringContaining('it has no failed job')]);
    expect([reverts(), await world.levelOf('backend')]).toEqual([[], 'hands_off']);
  });

  it('twice gets one revert request and one demotion, which a pardon withdraws for good', async () => {
    const mr = await failedTwice(RED);
    world.gitlab.fail(pushTo('permit/revert'), { with: 502, when: 'after' });
    world.gitlab.fail({ method: 'POST', path: /merge_requests$/ }, { with: 502, when: 'after' });
    expect((await world.sweep()).failures).toHaveLength(1);
    expect((await world.sweep()).failures).toEqual([]);
    const [revert, ...spare] = reverts();
    expect([spare, await world.levelOf('backend'), await world.levelOf('docs')]).toEqual([[], 'assisted', 'hands_off']);
    expect(await world.git('diff', `${mr.landed}^`, revert.sourceBranch)).toBe('');

    const records = await world.records();
    expect(renderLog({ total: 2, records: records.slice(-2), problems: [] } as any)).toMatch(
      /failed twice in test.*\n.*would revert/,
    );
    const { seq } = records.find(({ type }) => type === 'breakage');
    expect(revert.description).toContain(`permit pardon --record ${seq}`);
    await pushEntry(world, 'maintainer', { type: 'pardon', withdraws: [seq], reason: 'The test was wrong' });
    await world.api('maintainer', 'PUT', `merge_requests/${revert.iid}/merge`, {});
    await world.sweep();
    expect((await world.trailOf(mr)).slice(-3)).toEqual(['breakage', 'revert_request', 'revert']);
    expect(await world.levelOf('backend')).toBe('hands_off');
  });

  it('opens no request from a branch that someone else has filled, for its pipeline would run as the executor', async () => {
    const mr = await failedTwice(RED);
    const branch = `permit/revert/${mr.iid}-${mr.landed.slice(0, 8)}`;
    await world.commit({ 'src/mine.py': 'a = 1\n' }, { by: 'agent', branch });
    expect((await world.sweep()).failures).toMatchObject([{ message: expect.stringContaining(branch) }]);
    expect([reverts(), await world.levelOf('backend')]).toEqual([[], 'assisted']);
  });
});
