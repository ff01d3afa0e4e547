import { join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { lingerMs } from '../../../src/features/executor/linger.ts';
import { runExecutor } from '../../../src/features/executor/run.ts';
import { tempDir } from '../../kit/repo.ts';
import { testJob } from '../../kit/scenario.ts';
import { codesOf, sharedWorld, visitOf } from './shared-world.ts';

const world = sharedWorld({ earned: 'hands_off' });
afterEach(() => void vi.useRealTimers());

const RUNNING = [testJob(undefined, { status: 'running' })];
let made = 0;
const open = () => world.openMr({ files: { [`src/slow${++made}.py`]: 'a = 1\n' }, claims: ['tests_pass'] });
const skip = (minutes: number) => vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + minutes * 60_000 });

/** Lingers, and calls `between` after each sweep with its number. Returns how many there were. */
async function linger(env: object, between: (sweeps: number) => unknown = () => {}) {
  const options = { project: world.projectUrl, env: { ...world.executorEnv, ...env }, linger: '1m', interval: '0s' };
  let sweeps = 0;
  await runExecutor(options, { onSweep: () => between(++sweeps), onError() {} });
  return sweeps;
}

it.each([
  ['its pipeline', (mr) => mr.runPipeline({ jobs: RUNNING })],
  ['its branch pipeline', (mr) => mr.runPipeline({ kind: 'branch', jobs: RUNNING })],
])('reads nothing of a request while %s runs, and merges it when that ends', async (_name, run) => {
  const mr = await open();
  const pipeline = await run(mr);
  await mr.comment('Nice.');
  await world.sweep();
  world.gitlab.clearLog();
  expect(await world.sweep()).toMatchObject({ visited: [], expecting: true });
  expect(world.gitlab.requests.filter(({ path, write }) => write || /merge_requests\/\d/.test(path))).toEqual([]);
  await pipeline.finish();
  expect([(await world.sweep()).expecting, mr.merged]).toEqual([false, true]);
});

it("merges when the base's pipeline ends", async () => {
  await world.commit({ 'docs/base.md': 'A\n' });
  const base = await world.runPipeline({ jobs: RUNNING });
  const mr = await world.greenMr();
  expect(codesOf(await world.sweep(), mr)).toContain('baseline_running');
  expect((await world.sweep()).visited).toEqual([]);
  await base.finish();
  await world.sweep();
  expect(mr.merged).toBe(true);
});

it('leaves its lingering to a run that waits behind it, even one that its own merge woke', async () => {
  const mr = await open();
  const pipeline = await mr.runPipeline({ jobs: RUNNING });
  await world.setBranch('permit/executor', world.tip());
  const queue = (name: string) =>
    world.runPipeline({ ref: 'permit/executor', source: 'trigger', jobs: [{ name, status: 'waiting_for_resource' }] });
  await queue('permit:deployed');
  world.gitlab.before({ path: /projects\/\d+\/jobs$/, nth: 2 }, () => queue('permit:merge'));
  expect(await linger(world.jobEnv)).toBe(2);

  await pipeline.finish();
  const payload = JSON.stringify({ user: { id: world.users.executor.id }, object_attributes: { action: 'merge' } });
  const echo = { TRIGGER_PAYLOAD: join(tempDir({ payload }), 'payload') };
  expect([await linger(echo), mr.merged, await linger(echo)]).toEqual([1, true, 0]);
});

it('lingers on through a sweep that fails', async () => {
  const mr = await open();
  const pipeline = await mr.runPipeline({ jobs: RUNNING });
  const match = { method: 'GET', path: /merge_requests$/, nth: 2 };
  world.gitlab.before(match, () => pipeline.finish());
  world.gitlab.fail(match, { with: 400 });
  expect([await linger({}), mr.merged]).toEqual([2, true]);
});

it("lingers for less than the job's own limit", () => {
  expect([{}, { CI_JOB_TIMEOUT: '10800' }, { CI_JOB_TIMEOUT: '600' }].map((env) => lingerMs('70m', env))).toEqual([
    4_200_000, 4_200_000, 480_000,
  ]);
});

it('gives a pipeline two minutes to start, and looks after ten at one whose end no list showed', async () => {
  const mr = await open();
  expect((await world.sweep()).expecting).toBe(true);
  skip(3);
  expect((await world.sweep()).expecting).toBe(false);

  await mr.runPipeline({ jobs: RUNNING });
  await world.sweep();
  skip(9);
  expect(visitOf(await world.sweep(), mr)).toBeUndefined();
  skip(2);
  expect(codesOf(await world.sweep(), mr)).toEqual(['pipeline_running']);
});
