import { expect, it } from 'vitest';
import { initGroup } from '../../src/features/install/group/init.ts';
import { startWorld } from '../kit/scenario.ts';
import { listCi, runCi } from './kit.ts';

it("a group's pipeline sweeps in two jobs, only on its schedule, and builds one dashboard", async ({
  onTestFinished,
}) => {
  const world = await startWorld();
  onTestFinished(world.close);
  world.joinGroup();
  const init = () => initGroup({ group: 'acme', env: world.env('owner'), confirm: async () => true });
  await init();
  const control = await world.reach('acme/permit-control');
  const policy = await control.readFile('.permit/policy.yml');
  await control.commit({ '.permit/policy.yml': `${policy}  shards: 2\ndashboard: { publish: artifact }\n` });
  await init();
  const mr = await world.openMr({ files: { 'docs/a.md': 'A\n' }, claims: ['docs_only'] });
  await mr.runPipeline();

  const ref = 'permit/executor';
  expect(await listCi(control, { ref })).toEqual([]);
  const run = await runCi(control, { ref, source: 'schedule', variables: { CI_SERVER_URL: world.gitlab.url } });
  expect(run.jobs.map(({ name, status }) => `${name} ${status}`).sort(), run.output).toEqual(
    ['permit:dashboard', 'permit:merge', 'permit:merge-2'].map((name) => `${name} success`),
  );
  expect(mr.notes()).toHaveLength(1);
  expect(run.job('permit:dashboard').paths['permit-dashboard/index.html']!.toString()).toContain('acme/shop');
});
