import { afterEach, describe, expect, it } from 'vitest';
import { freeze } from '../../../src/features/executor/orders.ts';
import { runExecutor } from '../../../src/features/executor/run.ts';
import { testKey } from '../../kit/ledger.ts';
import { longTest } from '../../kit/long.ts';
import { tempDir } from '../../kit/repo.ts';
import { testJob } from '../../kit/scenario.ts';
import { ROLES } from '../../stand-in/state.ts';
import { sharedWorld, visitOf } from './shared-world.ts';

const world = sharedWorld({
  earned: 'hands_off',
  settings: { merge_pipelines_enabled: true, merge_trains_enabled: true },
});
afterEach(() => void world.project.cars.splice(0));

const JOIN = { method: 'POST', path: /merge_trains\/merge_requests\/\d+$/ };
const LEAVE = { method: 'POST', path: 'cancel_merge_when_pipeline_succeeds' };
const order = (lift = false) =>
  freeze({ project: world.projectUrl, env: world.env('maintainer'), reason: 'Release day', lift });

async function riding() {
  const mr = await world.greenMr();
  await world.sweep();
  expect(mr.car).toBeDefined();
  // This one reads the news of the train's pipeline, so that only what a test does can wake the next.
  await world.sweep();
  return mr;
}

it("joins behind a person's request with `sha`, restarts nothing, and records the merge when it is woken", async () => {
  const theirs = await world.openMr({ files: { 'theirs.md': 'A\n' }, by: 'reviewer' });
  await theirs.runPipeline();
  await theirs.joinTrain();
  const { pipeline } = theirs.car;
  const mr = await riding();
  expect(world.gitlab.writes().find(({ path }) => JOIN.path.test(path)).body).toEqual({ sha: mr.sha });
  expect([theirs.car.pipeline, mr.notes()[0].body]).toEqual([pipeline, expect.stringContaining('on the merge train')]);

  for (const each of [theirs, mr]) await each.finishTrain();
  const payload = { user: { id: world.users.executor.id }, object_attributes: { action: 'merge' } };
  const env = { ...world.executorEnv, TRIGGER_PAYLOAD: `${tempDir({ event: JSON.stringify(payload) })}/event` };
  await runExecutor({ project: world.projectUrl, env }, { onSweep() {}, onError() {} });
  expect(await world.trailOf(mr)).toEqual(['verification', 'merge_intent', 'merge']);
});

longTest('keeps its place when the one ahead merges, and joins as the Developer where that account may', async () => {
  world.protect('main', { merge: ROLES.developer });
  world.runAfterMerges([{ name: 'test', status: 'running' }]);
  const [first, second] = [await world.greenMr(), await world.greenMr()];
  await world.sweep({ env: world.queueEnv });
  const { car } = second;
  expect(car.pipeline.user.username).toBe('rebaser');
  await first.finishTrain();
  expect(await world.sweep()).toMatchObject({ expecting: true, failures: [] });
  expect(second.car).toBe(car);

  world.runAfterMerges(null);
  await second.finishTrain();
  await world.runPipeline();
  await world.sweep();
  expect((await world.records()).at(-1)).toMatchObject({ type: 'merge', body: { by: 'executor', clean: true } });
  world.protect('main');
});

it('reads nothing of a request that rides with no news', async () => {
  await riding();
  expect(await world.sweep()).toMatchObject({ visited: [], expecting: true });
});

describe('takes it off', () => {
  it('when its approval is taken back', async () => {
    const mr = await world.greenMr({ by: 'otherAgent' });
    await mr.approve();
    for (const _ of [1, 2]) await world.sweep();
    expect(mr.car).toBeDefined();
    await mr.unapprove();
    await world.sweep();
    expect(mr.car).toBeUndefined();
  });

  it.each([
    ['a hold label', (mr) => mr.edit({ labels: ['do-not-merge'] }, 'reviewer')],
    ["a person's thread", (mr) => mr.startThread('This charges twice.')],
    ['a claim that no longer passes', (mr) => mr.edit({ claims: ['docs_only'] }, 'maintainer')],
  ])('on %s', async (_name, change) => {
    const mr = await riding();
    await change(mr);
    expect((await world.sweep()).actions).toContainEqual({ action: 'leave_train', mr: mr.iid });
    expect([mr.car, (await world.trailOf(mr)).at(-1)]).toEqual([undefined, 'merge_abandoned']);
  });

  it('when it cannot be verified after a change, but not for one fault with no sign of a change', async () => {
    const mr = await riding();
    const sweepBlind = (all: boolean) => {
      world.gitlab.fail({ path: `${mr.iid}/versions` }, { with: 400 });
      return world.sweep({ all });
    };
    const { car } = mr;
    expect(await sweepBlind(true)).toMatchObject({ failures: [{ mr: mr.iid }], expecting: true });
    await world.sweep();
    expect(mr.car).toBe(car);
    await mr.edit({ labels: ['do-not-merge'] }, 'reviewer');
    expect((await sweepBlind(false)).failures).toHaveLength(1);
    expect(mr.car).toBeUndefined();
  });

  longTest('on a changed claim that holds, and puts it back with a new intent', async () => {
    const mr = await riding();
    const { car } = mr;
    await mr.edit({ claims: ['tests_pass', 'no_migrations'] });
    await world.sweep();
    expect(mr.car.id).toBeGreaterThan(car.id);
    expect((await world.trailOf(mr)).slice(-2)).toEqual(['merge_abandoned', 'merge_intent']);
  });

  it('as soon as a freeze is ordered, and puts it back once that is lifted', async () => {
    const mr = await riding();
    expect([(await order()).leftTrain, mr.car]).toEqual([[mr.iid], undefined]);
    await world.sweep();
    await order(true);
    await world.sweep();
    expect(mr.car).toBeDefined();
  });

  longTest('on a freeze that the executor admits, even when the request cannot be verified', async () => {
    const mr = await riding();
    world.gitlab.fail(LEAVE, { with: 502 });
    await expect(order()).rejects.toThrow(/Take it off by hand/);
    world.gitlab.fail({ path: `${mr.iid}/versions`, times: Infinity }, { with: 400 });
    await world.sweep();
    expect(mr.car).toBeUndefined();
    await order(true);
  });
});

describe('does not add it again', () => {
  it('after its train pipeline failed, until a new pipeline has run', async () => {
    const mr = await riding();
    await mr.finishTrain('failed');
    expect(visitOf(await world.sweep(), mr).held).toBe(
      'GitLab dropped it from the merge train because the pipeline did not succeed',
    );
    expect([mr.car, await world.levelOf('backend')]).toEqual([undefined, 'hands_off']);
    await mr.runPipeline();
    await world.sweep();
    expect(mr.car).toBeDefined();
  });

  it('after a person took it off, and leaves a place that a person took', async () => {
    const mr = await riding();
    await mr.leaveTrain('owner');
    await mr.runPipeline();
    expect(visitOf(await world.sweep(), mr).held).toBe('owner took it off the merge train');
    await mr.joinTrain('owner');
    await mr.edit({ labels: ['hold'] });
    await world.sweep();
    expect(mr.car.user.username).toBe('owner');
  });
});

it.each([
  ['cannot be read', () => 'mode: observ'],
  ['drops its key', (text: string) => text.replace(/ed25519:[\w-]+/, testKey('another').publicKey)],
])("takes its own requests off, and no person's, when the policy %s", async (name, change) => {
  const theirs = await world.openMr({ files: { [`${name}.md`]: 'A\n' }, by: 'reviewer' });
  await theirs.runPipeline();
  await theirs.joinTrain();
  const mr = await riding();
  const policy = await world.readFile('.permit/policy.yml');
  await world.commit({ '.permit/policy.yml': change(policy) });
  await expect(world.sweep()).rejects.toThrow(`Took ${mr.url} off the merge train.`);
  expect([mr.car, theirs.car]).toEqual([undefined, expect.anything()]);
  await world.commit({ '.permit/policy.yml': policy }, { jobs: [testJob()] });
});

it('clears the train when the ledger breaks', async () => {
  const mr = await riding();
  await world.commit({ 'stray.txt': 'A\n' }, { branch: 'permit/ledger' });
  await expect(world.sweep()).rejects.toMatchObject({ code: 'LEDGER_BROKEN' });
  expect(mr.car).toBeUndefined();
});
