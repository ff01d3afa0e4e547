import { describe, expect, it } from 'vitest';
import { permit } from '../../kit/cli.ts';
import { gateApproval, inboxOf, pushEntry } from './inbox-entries.ts';
import { codesOf, sharedWorld } from './shared-world.ts';

const world = sharedWorld({ policy: { promotion: { cleanMerges: 100 } } });
const HOUR_MS = 3_600_000;

describe('an approval in the inbox', () => {
  it("is admitted from the flow's account, once", async () => {
    const mr = await world.greenMr();
    const { branch, commit } = await pushEntry(world, 'flow', gateApproval(world, mr));
    await world.sweep();
    await world.setBranch(branch, commit, 'flow');
    await world.sweep();
    expect(await world.trailOf(mr)).toEqual(['approval', 'verification', 'merge_intent', 'merge']);
    expect(await inboxOf(world)).toEqual([]);
  });

  it('is dropped from anyone else, and for another project', async () => {
    const mr = await world.greenMr();
    const entry = gateApproval(world, mr);
    await pushEntry(world, 'agent', entry);
    await pushEntry(world, 'maintainer', entry);
    await pushEntry(world, 'flow', entry, JSON.stringify({ v: 1, project: world.project.id + 1, entry }));
    expect((await world.sweep()).warnings).toHaveLength(3);
    expect([mr.merged, await inboxOf(world)]).toEqual([false, []]);
    expect(await world.trailOf(mr)).not.toContain('approval');
  });

  it('is neither forged nor trusted while its push event is late', async () => {
    const mr = await world.greenMr();
    world.gitlab.hold('events');
    const { branch } = await pushEntry(world, 'flow', gateApproval(world, mr));
    await world.sweep();
    expect([mr.merged, await inboxOf(world)]).toEqual([false, [branch]]);
    await world.gitlab.release('events');
    await world.sweep();
    expect(mr.merged).toBe(true);
  });

  it('is dropped when no event has come after an hour', async () => {
    const mr = await world.greenMr();
    world.gitlab.hold('events');
    await world.gitlab.clock.backdate(2 * HOUR_MS, () => pushEntry(world, 'flow', gateApproval(world, mr)));
    await world.gitlab.release('events', { discard: true });
    expect((await world.sweep()).warnings).toEqual([expect.stringContaining('no push event')]);
    expect([mr.merged, await inboxOf(world)]).toEqual([false, []]);
  });
});

describe('a verification in the inbox', () => {
  const seenByFlow = (mr) => {
    const { description: claims, targetBranch: target } = mr.state;
    return pushEntry(world, 'flow', { type: 'verification', mr: mr.iid, head: mr.sha, target, claims, draft: false });
  };

  it('demotes for a false claim that was edited away before the executor ran', async () => {
    await world.earn('hands_off');
    const mr = await world.greenMr({ claims: ['docs_only'] });
    await seenByFlow(mr);
    // A commit's time counts whole seconds, so the edit has to fall in a later one.
    world.gitlab.clock.advance(1500);
    await mr.edit({ claims: ['tests_pass'] });
    await world.sweep();
    expect([mr.merged, await world.levelOf('backend')]).toEqual([false, 'assisted']);
  });

  it('makes a person necessary when it vanishes unread', async () => {
    await world.earn('hands_off');
    const mr = await world.greenMr();
    await world.setBranch((await seenByFlow(mr)).branch, null, 'agent');
    const report = await world.sweep();
    expect([codesOf(report, mr), report.warnings]).toEqual([['inbox_lost'], [expect.stringContaining('vanished')]]);
  });
});

describe("a Maintainer's orders", () => {
  const order = (by, ...args) =>
    permit([...args, '--project', world.projectUrl, '--reason', 'Agreed'], { env: world.env(by) });

  it('revoke a level, and pardon that', async () => {
    expect((await order('maintainer', 'revoke', 'agent', '--category', 'docs')).code).toBe(0);
    await world.sweep();
    expect([await world.levelOf('docs'), await world.levelOf('backend')]).toEqual(['assisted', 'hands_off']);
    const { seq } = (await world.records()).findLast(({ type }) => type === 'revoke');
    await order('maintainer', 'pardon', '--record', `${seq}`);
    await world.sweep();
    expect(await world.levelOf('docs')).toBe('hands_off');
  });

  it('freeze all merging until it is lifted', async () => {
    const mr = await world.greenMr();
    await order('maintainer', 'freeze');
    expect(codesOf(await world.sweep(), mr)).toEqual(['frozen']);
    await order('maintainer', 'freeze', '--lift');
    await world.sweep();
    expect(mr.merged).toBe(true);
  });

  it('are refused from a Developer, by the command and by the executor', async () => {
    expect(await order('reviewer', 'freeze')).toMatchObject({
      code: 5,
      stderr: expect.stringContaining('no Maintainer'),
    });
    await pushEntry(world, 'reviewer', { type: 'revoke', agent: 'agent', reason: 'Mine' });
    await pushEntry(world, 'flow', { type: 'revoke', agent: 'agent', reason: 'Mine' });
    expect((await world.sweep()).warnings).toHaveLength(2);
    expect(await world.levelOf('backend')).toBe('hands_off');
  });

  it('name an agent that the policy lacks', async () => {
    expect(await order('maintainer', 'revoke', 'nobody')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('agent, other'),
    });
  });
});
