import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { groupDashboard } from '../../../src/features/dashboard/group.ts';
import { freezeGroup } from '../../../src/features/executor/group/freeze.ts';
import { runGroupExecutor } from '../../../src/features/executor/group/run.ts';
import { shardFilter } from '../../../src/features/executor/group/shard.ts';
import { sweep } from '../../../src/features/executor/run.ts';
import { readGroupLevels } from '../../../src/features/ledger/group-levels.ts';
import { readLevels } from '../../../src/features/ledger/levels.ts';
import { replayGroup } from '../../../src/features/replay/group.ts';
import { permit } from '../../kit/cli.ts';
import { type GroupWorld, startGroupWorld } from '../../kit/group.ts';
import { longTest } from '../../kit/long.ts';
import { tempDir } from '../../kit/repo.ts';
import { testJob } from '../../kit/scenario.ts';

const swept = ({ sweeps }) => sweeps.map(({ project }) => project);

describe('a group of three', () => {
  let world: GroupWorld;
  let [first, second, third]: GroupWorld['members'] = [];
  let waiting;
  let lie;
  beforeAll(async () => {
    world = await startGroupWorld(3);
    [first, second, third] = world.members;
  });
  afterAll(() => world.close());

  it('costs two requests for an idle project, which it has protected and left as it was', async () => {
    await world.settle();
    world.gitlab.clearLog();
    expect(await world.sweep()).toMatchObject({ projects: 3, sweeps: [], failures: [] });
    expect(world.gitlab.requests.filter(({ path }) => path.includes(`/projects/${first.project.id}/`))).toHaveLength(2);
    expect(world.gitlab.writes()).toEqual([]);
    expect([first.branches(), first.project.protectedBranches.at(-1)!.name]).toEqual([['main'], 'permit/ledger']);
  });

  it('records a false claim in a later project before it merges in an earlier one', async () => {
    await first.earnHandsOff();
    waiting = await first.greenMr();
    lie = await third.falseMr();
    expect(swept(await world.sweep())).toEqual(['acme/p1', 'acme/p3']);
    expect([waiting.merged, await first.level()]).toEqual([false, 'assisted']);
    expect((await first.records()).find(({ type }) => type === 'group_demotion')!.body).toMatchObject({
      from: { path: 'acme/p3', mr: lie.iid },
    });
  });

  it('shows each project in levels and the dashboard, and a project finds its group unasked', async () => {
    const options = { group: 'acme', env: world.env('reviewer') };
    const { projects } = await readGroupLevels(options);
    expect(projects.map(({ project, problems }) => [project, problems])).toEqual(
      ['p1', 'p2', 'p3'].map((name) => [`acme/${name}`, []]),
    );
    expect(projects[0]).toEqual({ ...(await readLevels({ url: 'acme/p1', env: options.env })), project: 'acme/p1' });
    const withoutKey = {
      url: 'acme/p1',
      env: options.env,
      policy: join(tempDir({ 'own.yml': 'mode: enforce' }), 'own.yml'),
    };
    await expect(readLevels(withoutKey)).rejects.toThrow('lists no key');
    await expect(sweep({ project: 'acme/p1', env: world.executorEnv })).rejects.toThrow('permit merge --group acme');

    const out = tempDir();
    await groupDashboard({ ...options, out });
    expect(readFileSync(join(out, 'index.html'), 'utf8')).toMatch(new RegExp(`href="${waiting.url}".*?acme/p1<`));
  });

  it('merges nothing while the group is frozen, from the moment of the order', async () => {
    await lie.retryJob('test', testJob());
    const order = { group: 'acme', reason: 'Release week', env: world.env('maintainer') };
    await expect(freezeGroup({ ...order, env: world.env('reviewer') })).rejects.toThrow('no Maintainer');
    // The retry gives the level back, and the order comes while the request is being verified for its merge.
    await world.sweep({ project: 'acme/p3' });
    let looks = 0;
    world.gitlab.before(
      { path: new RegExp(`/${first.project.id}/merge_requests/1/versions`), times: 2 },
      () => ++looks === 2 && freezeGroup(order),
    );
    await world.sweep();
    expect([looks, waiting.merged, await first.level()]).toEqual([2, false, 'hands_off']);
    expect((await second.standing()).frozen).toBe('Release week (by maintainer)');

    expect((await permit(['freeze', '--lift', '--group', 'acme', '--reason', 'Done'], order)).code).toBe(0);
    await world.sweep();
    expect(waiting.merged).toBe(true);
    expect((await replayGroup(order)).projects.map(({ changes }) => changes.length)).toEqual([1, 0, 0]);
  });

  it('goes on past projects that are broken or gone, and says which', async () => {
    await first.commit({ '.permit/policy.yml': 'mode: [' });
    await third.commit({ stray: '' }, { branch: 'permit/ledger' });
    await second.commit({ '.permit/policy.yml': 'merge: { maxLines: 9000 }' }, { jobs: [testJob()] });
    await world.setPolicy({ group: { projects: ['acme/gone', 'acme/p1', 'acme/p3', 'acme/p2'] } });
    const mr = await second.greenMr();
    await mr.approve();
    const { code, stdout } = await permit(['merge', '--group', 'acme'], { env: world.executorEnv });
    expect([code, mr.merged]).toEqual([5, true]);
    expect(stdout).toMatch(
      /overrules the project's own in merge.maxLines[\s\S]*on acme\/gone: .*\n.*on acme\/p1: .*policy.yml:1.*\n.*on acme\/p3: .*\nacme: 4 projects, 1 swept, 3 failed/,
    );
  });
});

longTest('passes on a false claim at the next sweep, when the push that tells of it has failed', async () => {
  const world = await startGroupWorld(2);
  onTestFinished(world.close);
  const [liar, other] = world.members;
  await other.earnHandsOff();
  await liar.falseMr();
  world.gitlab.fail({ write: true, path: /permit-control/, times: 2 }, { with: 403 });
  expect((await world.sweep({ project: 'acme/p1' })).failures).toMatchObject(
    Array(2).fill({ project: 'acme/permit-control' }),
  );
  const mr = await other.greenMr();
  await world.sweep();
  expect([mr.merged, await other.level()]).toEqual([false, 'assisted']);
});

longTest('wakes a project at rest for what leaves no event: an edit, a child pipeline, a resolved thread', async () => {
  const world = await startGroupWorld(1);
  onTestFinished(world.close);
  const mr = await world.members[0].greenMr();
  const pipeline = await mr.runPipeline({ jobs: [testJob(), { name: 'more', child: [{ name: 'lint' }] }] });
  const path = `/projects/${world.members[0].project.id}/merge_requests/1/discussions`;
  const { body: thread } = await world.api('reviewer', 'POST', path, { body: 'Why?' });
  for (const change of [
    () => mr.edit({ claims: ['tests_pass', 'no_new_dependencies'] }),
    () => pipeline.retryJob('lint'),
    () => world.api('reviewer', 'PUT', `${path}/${thread.id}`, { resolved: true }),
  ]) {
    await world.settle();
    await change();
    expect((await world.sweep()).sweeps[0]?.visited).toHaveLength(1);
  }
});

longTest('shares the projects between parallel jobs, which hear of each other', async () => {
  const world = await startGroupWorld(5);
  onTestFinished(world.close);
  const shards = ['1/2', '2/2'];
  const [ours, theirs] = shards.map((shard) => world.members.filter(({ project }) => shardFilter(shard)(project.path)));
  const [newcomer, ...others] = [...ours, ...theirs];
  for (const member of others.slice(-3)) await member.earnHandsOff();
  const reports = await Promise.all(shards.map((shard) => world.sweep({ shard })));
  expect(reports.map(({ projects, failures }) => [projects, failures])).toEqual([
    [ours.length, []],
    [theirs.length, []],
  ]);
  await world.sweep({ shard: '1/2' });
  expect(await newcomer.level()).toBe('supervised');
  await theirs[0].falseMr();
  for (const shard of shards.toReversed()) await world.sweep({ shard });
  expect(await Promise.all(world.members.map(({ level }) => level()))).toEqual(Array(5).fill('assisted'));
  expect(() => shardFilter('3/2')).toThrow('such as 2/4');
});

longTest(
  'takes a request off its train for a freeze of the group, and for a false claim in another project',
  async () => {
    const settings = { merge_pipelines_enabled: true, merge_trains_enabled: true };
    const world = await startGroupWorld(2, {}, () => ({ settings }));
    onTestFinished(world.close);
    const [shop, other] = world.members;
    await shop.earnHandsOff();
    const mr = await shop.greenMr();
    const riding = async () => (await world.sweep()) && shop.project.cars.length;
    const order = { group: 'acme', reason: 'Release week', env: world.env('maintainer') };
    expect(await riding()).toBe(1);
    expect(await freezeGroup(order)).toMatchObject({ leftTrain: [`acme/p1!${mr.iid}`], failures: [] });
    expect(await riding()).toBe(0);
    await freezeGroup({ ...order, lift: true });
    expect(await riding()).toBe(1);
    await other.falseMr();
    expect(await riding()).toBe(0);
  },
);

longTest(
  "follows a ride through a passing fault, and ends it when the group's policy breaks or drops the project",
  async () => {
    const settings = { merge_pipelines_enabled: true, merge_trains_enabled: true };
    const world = await startGroupWorld(1, {}, () => ({ settings }));
    onTestFinished(world.close);
    const [shop] = world.members;
    await shop.earnHandsOff();
    const mr = await shop.greenMr();

    const [failures, stop] = [[] as number[], new AbortController()];
    const onSweep = (report) => {
      if (failures.push(report.failures.length) === 1)
        world.gitlab.fail({ path: `/projects/${shop.project.id}/merge_requests`, method: 'GET' }, { with: 400 });
      if (failures.length === 3) stop.abort();
    };
    await runGroupExecutor(
      { group: 'acme', env: world.executorEnv, linger: '5m', interval: '0s' },
      { signal: stop.signal, onSweep, onError() {} },
    );
    expect([failures, shop.project.cars.length]).toEqual([[0, 1, 0], 1]);

    await world.setPolicy({ mode: 'observ' });
    await expect(world.sweep()).rejects.toThrow(`Took ${mr.url} off the merge train`);
    await world.setPolicy({});
    await world.sweep();
    expect(shop.project.cars).toHaveLength(1);
    await world.setPolicy({ group: { projects: [] } });
    expect((await world.sweep()).failures).toMatchObject([{ message: expect.stringContaining('no longer lists it') }]);
    expect(shop.project.cars).toEqual([]);
  },
);
