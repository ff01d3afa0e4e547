import { afterAll, beforeAll, expect, it } from 'vitest';
import { cloneOf } from '../features/install/kit.ts';
import { runFlow } from '../flow-runner/index.ts';
import { permit } from '../kit/cli.ts';
import { writeFiles } from '../kit/repo.ts';
import { type MrHandle, startWorld, type World } from '../kit/scenario.ts';
import { listCi, runCi } from './kit.ts';

const POLICY = '.permit/policy.yml';
const ref = 'permit/executor';

let world: World;
let clone: Awaited<ReturnType<typeof cloneOf>>;
let mr: MrHandle;
let variables: Record<string, string>;

async function asMaintainer(...args: string[]) {
  const { code, stdout, stderr } = await permit(args, {
    cwd: clone.dir,
    env: { ...world.env('maintainer'), PERMIT_TOKEN: '' },
  });
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}
const executor = () => world.gitlab.users.find(({ provisionedBy }) => provisionedBy === world.project.id)!;

beforeAll(async () => {
  world = await startWorld({ baseJobs: null });
  variables = { CI_SERVER_URL: world.gitlab.url, CI_PROJECT_PATH: world.project.path };
  clone = await cloneOf(world);
});
afterAll(() => world.close());

it('takes a new project to a verified merge request with two commands and one commit', async () => {
  await asMaintainer('init', '--yes');
  await asMaintainer('catalog', 'install');
  await clone.push();

  mr = await world.openMr({
    branch: 'translate-the-shop',
    files: { 'locales/en.json': '{ "hello": "Hello, {name}" }\n', 'locales/de.json': '{ "hello": "Hallo, {name}" }\n' },
    claims: ['translations_valid', 'only_touches: locales/**'],
  });
  const own = await runCi(world, { mr });
  expect(
    own.jobs.map(({ name, exitCode }) => [name, exitCode]),
    own.output,
  ).toEqual([['verdict-gate:verify', 0]]);
  expect(own.job('verdict-gate:verify').log).toMatch(/^VERDICT .*"i18n","outcome":"PASS"/m);
  await mr.runPipeline({ jobs: own.jobs });

  const scheduled = await runCi(world, { ref, source: 'schedule', variables });
  expect(
    scheduled.jobs.map(({ name, exitCode }) => [name, exitCode]),
    scheduled.output,
  ).toEqual([['permit:merge', 0]]);
  const [note] = mr.notes(executor());
  expect(note!.body).toContain('agent `agent` at `assisted`');
  expect(note!.body.match(/verified/g)!.length).toBeGreaterThanOrEqual(2);
  expect(world.branches()).toContain('permit/ledger');
  for (const { value } of world.project.variables) expect(own.output + scheduled.output).not.toContain(value);
});

it("merges on an approval at the installed flow's gate once the policy enforces, and runs the jobs that it switches on", async () => {
  const more = `production: { url: "${world.gitlab.storageUrl}/version", deployTimeout: 1s, interval: 1s }\nreleaseNotes: { publish: true }\ndashboard: { publish: pages }\n`;
  writeFiles(clone.dir, { [POLICY]: clone.read(POLICY).replace('mode: observe', 'mode: enforce') + more });
  expect(await asMaintainer('init', '--yes')).toContain('Update .gitlab-ci.yml on permit/executor');
  await clone.push();

  const run = await runFlow(world, { mr, account: world.project.catalog[0]!.account });
  await run.approve();
  const woken = await runCi(world, {
    ref,
    source: 'trigger',
    variables,
    payload: { user: { id: world.users.reviewer.id } },
    only: ['permit:merge'],
  });
  expect(mr.merged, woken.output).toBe(true);

  world.gitlab.stored.set('/version', Buffer.from(mr.landed!));
  world.project.pagesDeployments.push({ root_directory: 'public', path_prefix: '' });
  const { jobs, job, output } = await runCi(world, { ref, source: 'schedule', variables });
  expect(Object.fromEntries(jobs.map(({ name, exitCode }) => [name, exitCode])), output).toEqual({
    'permit:merge': 0,
    'permit:deployed': 0,
    'permit:monitor': 0,
    'permit:release-notes': 0,
    'permit:pages': 2,
  });
  expect(job('permit:pages')).toMatchObject({
    allowFailure: true,
    log: expect.stringContaining('already has a Pages site'),
  });
  expect(Object.keys(job('permit:pages').paths)).toContain('permit-dashboard/index.html');
});

it("starts no job with the secrets on a push, or when another pipeline's job token asks", async () => {
  const lists = await Promise.all(['push', 'pipeline', 'trigger'].map((source) => listCi(world, { ref, source })));
  expect(lists).toEqual([[], [], ['permit:merge', 'permit:deployed']]);
});
