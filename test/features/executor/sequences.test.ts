import { describe, expect, it } from 'vitest';
import { BASE_TESTS, failing, testJob } from '../../kit/scenario.ts';
import { addSystemNote } from '../../stand-in/services/notes.ts';
import { pushEntry } from './inbox-entries.ts';
import { codesOf, sharedWorld, visitOf } from './shared-world.ts';

const world = sharedWorld({ earned: 'hands_off' });
const DAY_MS = 86_400_000;
const RED = testJob([...BASE_TESTS.slice(1), failing(BASE_TESTS[0])]);
const demotionsOf = async ({ iid }) => (await world.records()).filter(({ body }) => body.mr === iid && body.demotes);
const yesterday = (work) => world.gitlab.clock.backdate(DAY_MS, work);

describe('no merge comes of', () => {
  it("an approval and a retry of yesterday's red pipeline", async () => {
    const mr = await yesterday(async () => {
      const opened = await world.openMr({
        by: 'otherAgent',
        files: { 'src/red.py': 'a = 1\n' },
        claims: ['tests_pass'],
      });
      await opened.runPipeline({ jobs: [RED] });
      return opened;
    });
    await mr.approve();
    await mr.retryJob('test', { status: 'running' });
    expect(visitOf(await world.sweep(), mr)).toMatchObject({ decision: 'wait', merged: false });
  });

  it('hands-off work on which a reviewer requested changes', async () => {
    const mr = await world.greenMr();
    addSystemNote(world.gitlab, mr.state, world.users.reviewer, 'requested changes');
    expect(codesOf(await world.sweep(), mr)).toEqual(['changes_requested']);
  });

  it("commits that a person pushed to another branch days before the agent's", async () => {
    const parent = await world.gitlab.clock.backdate(3 * DAY_MS, () =>
      world.commit({ 'src/sketch.py': 'a = 1\n' }, { by: 'reviewer', branch: 'sketch', parent: world.tip() }),
    );
    await world.commit({ 'src/rest.py': 'a = 1\n' }, { by: 'agent', branch: 'finish', parent });
    const fields = {
      source_branch: 'finish',
      target_branch: 'main',
      title: 'Finish',
      description: '## Claims\n- no_migrations',
    };
    const { body: mr } = await world.api('agent', 'POST', 'merge_requests', fields);
    expect(codesOf(await world.sweep(), mr)).toContain('second_pusher');
  });
});

describe('no demotion comes of', () => {
  async function pushedPastItsClaims() {
    const mr = await world.openMr({ by: 'otherAgent', files: { 'docs/a.md': 'A\n' }, claims: ['docs_only'] });
    await mr.push({ 'src/code.py': 'a = 1\n' });
    return mr;
  }

  it('claims that the agent corrects while the executor reads them', async () => {
    const mr = await pushedPastItsClaims();
    world.gitlab.after({ method: 'GET', path: new RegExp(`merge_requests/${mr.iid}$`) }, () =>
      mr.edit({ claims: ['no_migrations'] }),
    );
    await world.sweep();
    expect(await demotionsOf(mr)).toEqual([]);
  });

  it('claims that it corrects while a flow reads them', async () => {
    const mr = await pushedPastItsClaims();
    const claims = mr.state.description;
    await mr.edit({ claims: ['no_migrations'] });
    await pushEntry(world, 'flow', {
      type: 'verification',
      mr: mr.iid,
      head: mr.sha,
      target: 'main',
      claims,
      draft: false,
    });
    await world.sweep();
    expect(await demotionsOf(mr)).toEqual([]);
  });

  it('a red rerun of a commit whose tests were seen to pass', async () => {
    const mr = await world.greenMr({ by: 'otherAgent' });
    await world.sweep();
    await mr.runPipeline({ jobs: [RED] });
    expect(visitOf(await world.sweep(), mr).decision).toBe('blocked');
    expect(await demotionsOf(mr)).toEqual([]);
  });
});

describe('a sweep', () => {
  it('notices a retry in a child pipeline that its parent does not wait for', async () => {
    const mr = await world.openMr({ by: 'otherAgent', files: { 'src/child.py': 'a = 1\n' }, claims: ['tests_pass'] });
    await mr.runPipeline({ jobs: [{ name: 'trigger', child: [RED] }] });
    await world.sweep();
    await mr.retryJob('test', testJob());
    expect(visitOf(await world.sweep(), mr)?.decision).toBe('needs_approval');
  });

  it('says once that a merge request has lost its target, and does not fail for ever', async () => {
    await world.setBranch('stack', world.tip());
    const [merged, open] = [await world.greenMr({ target: 'stack' }), await world.greenMr({ target: 'stack' })];
    await world.sweep();
    await merged.mergeByHand();
    await world.setBranch('stack', null);
    expect(await world.sweep({ all: true })).toMatchObject({ failures: [], warnings: { length: 2 } });
    expect(open.notes().map(({ body }) => body)).toEqual([expect.stringContaining('Retarget')]);
    expect(await world.sweep()).toMatchObject({ failures: [], warnings: [], actions: [] });
  });

  it('credits a merge that a person makes while it runs', async () => {
    const mr = await world.greenMr();
    world.gitlab.before({ method: 'GET', path: new RegExp(`merge_requests/${mr.iid}$`), nth: 2 }, () =>
      mr.mergeByHand(),
    );
    await world.sweep();
    await world.sweep();
    expect(await world.trailOf(mr)).toContain('merge');
  });

  it('demotes for a git revert of the squashed commit under a merge commit', async () => {
    await world.runPipeline();
    const mr = await world.greenMr({ squash: true });
    await world.sweep();
    const squashed = await world.git('rev-parse', 'main^2');
    await world.revert(squashed, { message: `Undo\n\nThis reverts commit ${squashed}.` });
    await world.sweep();
    expect(await world.trailOf(mr)).toContain('revert');
  });
});
