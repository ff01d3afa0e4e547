import { join } from 'node:path';
import { expect, it } from 'vitest';
import { runExecutor } from '../../../src/features/executor/run.ts';
import { permit } from '../../kit/cli.ts';
import { tempDir } from '../../kit/repo.ts';
import { testJob } from '../../kit/scenario.ts';
import { sharedWorld } from './shared-world.ts';

const world = sharedWorld({ earned: 'hands_off' });
const merge = (args: string[], env = {}) =>
  permit(['merge', world.projectUrl, ...args], { env: { ...world.executorEnv, ...env } });

it('shows on a dry run, with no key, what it would do, and writes nothing', async () => {
  const mr = await world.greenMr();
  const { code, stdout } = await merge(['--dry-run'], { PERMIT_SIGNING_KEY: undefined });
  expect([code, stdout, world.gitlab.writes()]).toEqual([0, expect.stringContaining(`would merge !${mr.iid}`), []]);
  expect((await merge(['--json'])).json()).toMatchObject({ schema: 'permit-sweep/1', visited: [{ merged: true }] });
});

it.each([
  [{ PERMIT_SIGNING_KEY: undefined }, 'PERMIT_SIGNING_KEY is not set'],
  [{ GITLAB_TOKEN: undefined }, 'GITLAB_TOKEN is not set'],
  [{ GITLAB_TOKEN: 'glpat-revoked' }, '401'],
])('names what is wrong with %o', async (env, cause) => {
  const { code, stderr } = await merge([], env);
  expect([code, stderr]).toEqual([5, expect.stringContaining(cause)]);
  expect(stderr).not.toContain('glpat-');
});

it('ends at once when its own change fired the webhook', async () => {
  const mr = await world.greenMr();
  const payload = JSON.stringify({ object_kind: 'merge_request', user: { id: world.users.executor.id } });
  const { code } = await merge([], { TRIGGER_PAYLOAD: join(tempDir({ payload }), 'payload') });
  expect([code, mr.merged, world.gitlab.apiRequests().length]).toEqual([0, false, 2]);
});

it('sweeps when the owner of its token fired the webhook by approving', async () => {
  const delivery = { user: { id: world.users.executor.id }, object_attributes: { action: 'approved' } };
  const { stdout } = await merge([], {
    TRIGGER_PAYLOAD: join(tempDir({ payload: JSON.stringify(delivery) }), 'payload'),
  });
  expect(stdout).toContain('0 open');
});

it("lingers while a candidate's pipeline runs, and ends after the merge", async () => {
  const mr = await world.openMr({ files: { 'src/slow.py': 'a = 1\n' }, claims: ['tests_pass'] });
  const pipeline = await mr.runPipeline({ jobs: [testJob(undefined, { status: 'running' })] });
  world.gitlab.after({ method: 'POST', path: '/notes' }, () => pipeline.finish());
  const { code, stdout } = await merge(['--linger', '5m', '--interval', '0.1s']);
  expect([code, stdout, mr.merged]).toEqual([0, expect.stringMatching(/^wait[\s\S]*^merged/m), true]);
});

it('watches through a failed sweep until it is stopped', async () => {
  const mr = await world.greenMr();
  world.gitlab.fail({ method: 'GET', path: '/merge_requests' }, { with: 400 });
  const [stop, errors] = [new AbortController(), []];
  await runExecutor(
    { project: world.projectUrl, env: world.executorEnv, watch: true, interval: '0s' },
    { signal: stop.signal, onError: (error) => errors.push(error), onSweep: () => stop.abort() },
  );
  expect([errors.length, mr.merged]).toEqual([1, true]);
});

it('merges nothing on a ledger that someone else has written to', async () => {
  const mr = await world.greenMr();
  await world.commit({ 'README.md': 'Hello\n' }, { branch: 'permit/ledger' });
  expect(await merge([])).toMatchObject({ code: 5, stderr: expect.stringContaining('permit ledger') });
  expect(mr.merged).toBe(false);
});
