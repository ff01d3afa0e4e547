import { afterAll, beforeAll, expect, it } from 'vitest';
import { renderReplay } from '../../../src/features/replay/render/report.ts';
import { replay } from '../../../src/features/replay/run.ts';
import { type MrHandle, type MrOptions, startWorld, testJob, type World } from '../../kit/scenario.ts';

const POLICY = 'version: 1\nagents: { agent: { accounts: [agent] } }\npromotion: { cleanMerges: 1 }\n';
let world: World;
let revert: string;
const merged: MrHandle[] = [];
const run = (more = {}) => replay({ url: world.projectUrl, env: world.env('maintainer'), ...more });

async function merge(options: Partial<MrOptions> = {}, job = {}) {
  const mr = await world.openMr({ files: { [`src/part${merged.length}.py`]: 'value = 1\n' }, ...options });
  await mr.runPipeline({ jobs: [{ ...testJob(), ...job }] });
  await mr.approve();
  await mr.mergeByHand();
  merged.push(mr);
  return mr;
}

beforeAll(async () => {
  world = await startWorld({ coverage: true, files: { '.permit/policy.yml': POLICY } });
  await merge({}, { expired: true });
  await merge({ claims: ['tests_pass'] });
  await (await merge({ claims: ['tests_pass'] })).edit({ claims: ['docs_only'] });
  revert = await world.revert(await merge({ squash: true }));
  await merge({ by: 'requester' });
  await merge();
  await world.openMr({ files: { 'src/open.py': 'value = 1\n' } });
});
afterAll(() => world.close());

it('judges each merged request by its own pipeline, and only reads', async () => {
  world.gitlab.clearLog();
  const report = await run();
  const tests = (verdict: string, written: boolean) => [{ claim: 'tests_pass', verdict, written }];
  expect(report.changes.map(({ commit }) => commit)).toEqual(merged.map(({ landed }) => landed));
  expect(report.changes).toMatchObject([
    { mr: 1, level: 'assisted', evidence: 'expired', claims: tests('unverifiable', false) },
    { mr: 2, level: 'assisted', decision: 'needs_approval', claims: tests('verified', true), pusherAssumed: false },
    // Its claims were edited after the merge, so they accuse nobody.
    { mr: 3, level: 'supervised', claims: tests('verified', false) },
    { mr: 4, level: 'hands_off', decision: 'ready', revertedBy: revert },
    { mr: 5, author: 'requester', agent: undefined },
    { mr: 6, level: 'assisted' },
  ]);
  expect(report).toMatchObject({ policy: '.permit/policy.yml', approvalsSaved: 1, unread: [] });
  expect(report.revertedHandsOff).toEqual([merged[3]!.landed]);
  expect(renderReplay(report, { colour: false })).toContain('CI evidence: 4 still there, 1 expired.');
  expect(world.gitlab.writes()).toEqual([]);
});

it('can take expired reports as good, and goes on past a request that it cannot read', async () => {
  world.gitlab.fail({ path: /merge_requests\/5\b/ }, { with: 403 });
  const report = await run({ assumeCi: true });
  expect(report.changes[0]).toMatchObject({ assumed: ['tests_pass'] });
  expect(report).toMatchObject({ approvalsSaved: 2, unread: [{ change: '!5' }] });
});

it('takes the newest by the time of their merge', async () => {
  await merged[0]!.edit({ title: 'Renamed long after' });
  expect((await run({ limit: 1 })).changes).toMatchObject([{ mr: 6 }]);
});
