import { describe, expect, it } from 'vitest';
import { testJob } from '../../kit/scenario.ts';
import { codesOf, sharedWorld, visitOf } from './shared-world.ts';

const agents = {
  agent: { accounts: ['agent'] },
  other: { accounts: ['other-agent'], standingClaims: ['tests_pass'] },
  duo: { duoFlows: ['developer/v1'] },
  laptop: { accounts: ['requester'], shared: true },
};
const world = sharedWorld({ policy: { agents, promotion: { cleanMerges: 100 } }, earned: 'supervised' });
const lastRecord = async ({ iid }) => (await world.records()).findLast(({ body }) => body.mr === iid);

describe("GitLab's Approve button", () => {
  it('does not read `approved: true` as a person', async () => {
    const mr = await world.greenMr();
    expect((await world.api('executor', 'GET', `merge_requests/${mr.iid}/approvals`)).body.approved).toBe(true);
    expect(visitOf(await world.sweep(), mr).decision).toBe('needs_approval');
  });

  it.each([true, false])('covers no later push, though GitLab keeps it (approved_at given: %s)', async (approvedAt) => {
    world.gitlab.switches.approvedAt = approvedAt;
    const mr = await world.greenMr();
    await mr.approve();
    await mr.push({ [`src/more-${approvedAt}.py`]: 'unseen = 1\n' });
    await mr.runPipeline();
    await world.sweep();
    expect([mr.merged, mr.notes()[0].body]).toEqual([false, expect.stringContaining('before the last push')]);
    await mr.unapprove();
    await mr.approve();
    await world.sweep();
    expect([mr.merged, mr.notes()[0].body]).toEqual([false, expect.stringContaining('within two minutes')]);
  });

  it('counts two minutes after a push, and at once after a rebase', async () => {
    const pushedAgo = (ms: number) => async (mr) => {
      await world.gitlab.clock.backdate(ms, () => mr.push({ [`src/late-${mr.iid}.py`]: 'late = 1\n' }));
    };
    const rebase = async (mr) => {
      await world.commit({ [`src/moved-${mr.iid}.py`]: 'moved = 1\n' }, { jobs: [testJob()] });
      await mr.rebase();
    };
    const requests = [];
    for (const steps of [[pushedAgo(121_000)], [rebase], [pushedAgo(100_000)], [pushedAgo(60_000), rebase]]) {
      const mr = await world.gitlab.clock.backdate(300_000, () => world.greenMr());
      for (const step of steps) await step(mr);
      await mr.runPipeline();
      await mr.approve();
      requests.push(mr);
    }
    await world.sweep();
    expect(requests.map(({ merged }) => merged)).toEqual([true, true, false, false]);
  });

  it("refuses the agent's own approval, and that of a person who pushed", async () => {
    const mr = await world.greenMr();
    await mr.push({ 'src/helped.py': 'helped = 1\n' }, { by: 'reviewer' });
    await mr.runPipeline();
    await mr.approve('agent');
    await mr.approve('reviewer');
    expect(codesOf(await world.sweep(), mr)).toEqual([
      'approval_refused',
      'approval_refused',
      'second_pusher',
      'level',
    ]);
  });

  it('survives a rebase under supervised, unless the indentation changed', async () => {
    const rebased = await world.greenMr();
    const indented = await world.greenMr({ files: { 'src/guard.py': 'if ok:\n    pass\n    pay()\n' } });
    for (const mr of [rebased, indented]) await mr.approve();
    await world.commit({ 'src/elsewhere.py': 'moved = 1\n' }, { jobs: [testJob()] });
    await rebased.rebase();
    await indented.push({ 'src/guard.py': 'if ok:\n    pass\npay()\n' }, { replace: true });
    for (const mr of [rebased, indented]) await mr.runPipeline();
    await world.sweep();
    expect([rebased.merged, indented.merged]).toEqual([true, false]);
  });

  it('names the approver whose approval stood when the merge went through', async () => {
    const mr = await world.greenMr();
    await mr.approve('reviewer');
    mr.state.failNextMerge = 'Not now';
    await world.sweep();
    await mr.unapprove('reviewer');
    await mr.approve('maintainer');
    await world.sweep();
    const records = await world.records();
    const { approvals } = (await lastRecord(mr)).body;
    expect(approvals.map((seq) => records.find((record) => record.seq === seq).body.approver.username)).toEqual([
      'maintainer',
    ]);
  });
});

describe('who the agent is', () => {
  it('comes from the push, whatever the author, email, label and branch say', async () => {
    const looks = { author: 'agent', labels: ['agent'], branch: 'agent/fix' };
    const posing = await world.greenMr({ by: 'reviewer', ...looks });
    await posing.push({ 'src/posed.py': 'a = 1\n' }, { by: 'reviewer', author: world.users.agent });
    const asked = await world.greenMr({ by: 'agent', author: 'reviewer' });
    await world.sweep();
    expect((await lastRecord(posing)).body).not.toHaveProperty('agent');
    expect((await lastRecord(asked)).body.agent).toBe('agent');
  });

  it('comes from a Duo session only beside a service account', async () => {
    const session = { author: 'reviewer', duoSession: 'developer/v1' };
    const real = await world.greenMr({ by: world.addUser('duo-developer-acme', { bot: true }), ...session });
    const named = await world.greenMr({ by: 'reviewer', ...session });
    await world.sweep();
    expect([(await lastRecord(real)).body.agent, (await lastRecord(named)).body.agent]).toEqual(['duo', undefined]);
  });

  it("leaves a shared account's own work alone, and lets its owner approve the agent's", async () => {
    const own = await world.greenMr({ by: 'requester', claims: undefined });
    const agents = await world.greenMr({ by: 'requester' });
    for (const mr of [own, agents]) await mr.approve('requester');
    await world.sweep();
    expect([own.merged, own.notes(), await world.trailOf(own)]).toEqual([false, [], []]);
    expect((await lastRecord(agents)).body).toMatchObject({ agent: 'laptop', by: 'executor', clean: true });
  });

  it('checks the standing claims of an agent that writes none', async () => {
    const mr = await world.greenMr({ by: 'otherAgent', claims: undefined });
    await world.sweep();
    expect((await lastRecord(mr)).body.claims).toMatchObject([
      { claim: 'tests_pass', verdict: 'verified', standing: true },
    ]);
  });
});

it('takes a draft through both steps of assisted', async () => {
  await world.setPolicy({ approvals: { assistedSteps: ['ready', 'merge'] } });
  const mr = await world.greenMr({ by: 'otherAgent', draft: true });
  expect(codesOf(await world.sweep(), mr)[0]).toBe('step_ready');
  await mr.approve();
  await world.sweep();
  expect(mr.state.title).not.toContain('Draft');
  expect(codesOf(await world.sweep(), mr)[0]).toBe('step_merge');
  await mr.unapprove();
  await mr.approve();
  await world.sweep();
  expect(await lastRecord(mr)).toMatchObject({ type: 'merge', body: { approvals: { length: 2 } } });
});
