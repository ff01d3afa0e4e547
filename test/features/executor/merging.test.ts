import { describe, expect, it } from 'vitest';
import { failing, testJob } from '../../kit/scenario.ts';
import { codesOf, MERGE, pushTo, sharedWorld, visitOf } from './shared-world.ts';

const world = sharedWorld({ earned: 'hands_off', files: { 'src/wide.py': 'a = 1\n\n\n\n\n\n\n\n\nz = 1\n' } });
const merges = () => world.gitlab.writes().filter(({ path }) => MERGE.path.test(path));
const mergeRecord = async ({ iid }) =>
  (await world.records()).find(({ type, body }) => type === 'merge' && body.mr === iid);

/** Acts in the last moment that the executor can notice: once its intent is in the ledger. */
function afterIntent(action) {
  const rule = world.gitlab.after({ ...pushTo('permit/ledger'), times: Infinity }, async () => {
    if (!(await world.git('log', '-1', '--format=%s', 'permit/ledger')).endsWith('merge_intent')) return;
    rule.remove();
    await action();
  });
}

describe('what is merged is what was verified', () => {
  it('names the commit and never asks for auto-merge, so a push in the last moment stays out', async () => {
    const mr = await world.greenMr();
    const verified = mr.sha;
    world.gitlab.before(MERGE, () => mr.push({ 'src/late.py': 'unverified = 1\n' }));
    await world.sweep();
    expect(merges().map(({ body, status }) => [body, status])).toEqual([[{ sha: verified }, 409]]);
    expect(visitOf(await world.sweep(), mr)).toMatchObject({ decision: 'wait', merged: false });
    expect(await world.trailOf(mr)).toContain('merge_abandoned');
  });

  it.each([
    ['a retarget', (mr) => mr.retarget('develop')],
    ['an edit of the claims', (mr) => mr.edit({ claims: ['tests_pass', 'no_migrations'] })],
    ['a return to draft', (mr) => mr.markDraft()],
  ])('notices %s that leaves the commit as it was', async (_name, change) => {
    await world.setBranch('develop', world.tip());
    const mr = await world.greenMr();
    afterIntent(() => change(mr));
    await world.sweep();
    expect([merges(), await world.trailOf(mr)]).toEqual([[], ['verification', 'merge_intent']]);
  });

  it('reports a retarget that GitLab let through with the merge, and gives no credit', async () => {
    await world.setBranch('develop', world.tip());
    const mr = await world.greenMr();
    world.gitlab.before(MERGE, () => mr.retarget('develop'));
    expect((await world.sweep()).failures).toMatchObject([{ mr: mr.iid, message: expect.stringContaining('develop') }]);
    expect((await mergeRecord(mr)).body).toMatchObject({ target: 'develop', clean: false });
  });
});

describe("GitLab's answers", () => {
  it('does not read mergeable as a passed pipeline', async () => {
    const mr = await world.openMr({ files: { 'docs/red.md': 'Red\n' }, claims: ['docs_only'] });
    await mr.runPipeline({ jobs: [testJob([failing('links')])] });
    expect((await world.api('executor', 'GET', `merge_requests/${mr.iid}`)).body.detailed_merge_status).toBe(
      'mergeable',
    );
    expect(codesOf(await world.sweep(), mr)).toEqual(['pipeline_failed']);
    expect(merges()).toEqual([]);
  });

  it('reads an unknown merge status as no, says so, and merges once it clears', async () => {
    const mr = await world.greenMr();
    mr.state.forcedStatus = 'a_check_from_next_year';
    await world.sweep();
    expect(merges()).toEqual([]);
    expect(mr.notes()[0].body).toContain('a_check_from_next_year');
    mr.state.forcedStatus = undefined;
    await world.sweep();
    expect(mr.merged).toBe(true);
  });

  it('asks again after a 405', async () => {
    const mr = await world.greenMr();
    world.gitlab.fail(MERGE, { with: 405 });
    await world.sweep();
    expect(merges().map(({ status }) => status)).toEqual([405, 200]);
    expect(mr.merged).toBe(true);
  });

  it('does not read a 200 as merged', async () => {
    const mr = await world.greenMr();
    world.gitlab.fail(MERGE, { with: 200, body: { iid: mr.iid, state: 'opened' } });
    expect(visitOf(await world.sweep(), mr).merged).toBe(false);
    expect(await world.trailOf(mr)).toEqual(['verification', 'merge_intent']);
  });

  it('tells why a merge was refused, and adds no record by trying again', async () => {
    const mr = await world.greenMr();
    mr.state.failNextMerge = 'A hook said no';
    await world.sweep();
    expect(mr.notes()[0].body).toContain('422');
    await world.sweep();
    expect(await world.trailOf(mr)).toEqual(['verification', 'merge_intent', 'merge']);
  });

  it.each([
    ['a fast-forward', 'ff', false],
    ['a squashed fast-forward', 'ff', true],
    ['a squash', 'merge', true],
  ])('records the commit that %s landed', async (_name, method, squash) => {
    world.project.settings.merge_method = method;
    const mr = await world.greenMr({ squash });
    await world.sweep();
    expect((await mergeRecord(mr)).body).toMatchObject({ commit: world.tip(), clean: true, by: 'executor' });
  });
});

describe('two merge requests in one sweep', () => {
  it('holds the second when the first changed a file of its own', async () => {
    const wide = await world.readFile('src/wide.py');
    const first = await world.greenMr({ files: { 'src/wide.py': wide.replace('a = 1', 'a = 2') } });
    const second = await world.greenMr({ files: { 'src/wide.py': wide.replace('z = 1', 'z = 2') } });
    expect(codesOf(await world.sweep(), second)).toEqual(['behind_target']);
    expect([first.merged, second.merged]).toEqual([true, false]);
  });

  it('merges the others when one cannot be read', async () => {
    const [broken, sound] = [await world.greenMr(), await world.greenMr()];
    world.gitlab.fail({ path: `merge_requests/${broken.iid}`, times: Infinity }, { with: 400 });
    expect((await world.sweep()).failures).toMatchObject([{ mr: broken.iid }]);
    expect([broken.merged, sound.merged]).toEqual([false, true]);
  });

  it("records a later request's false claim before it merges an earlier one", async () => {
    await world.earn('hands_off', undefined, 'other');
    const honest = await world.greenMr({ by: 'otherAgent' });
    await world.greenMr({ by: 'otherAgent', claims: ['docs_only'] });
    expect(visitOf(await world.sweep(), honest)).toMatchObject({ decision: 'needs_approval', merged: false });
  });

  it('judges the second by the policy that the first brought', async () => {
    const observe = { '.permit/policy.yml': world.policyText({ mode: 'observe' }) };
    const first = await world.greenMr({ files: observe });
    const second = await world.greenMr();
    await first.approve();
    await world.sweep();
    expect([first.merged, second.merged]).toEqual([true, false]);
    expect(second.notes()[0].body).toContain('observe mode');
  });
});
