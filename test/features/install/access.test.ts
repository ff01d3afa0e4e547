import { afterAll, beforeAll, expect, it } from 'vitest';
import { sweep } from '../../../src/features/executor/run.ts';
import { doctor } from '../../../src/features/install/doctor.ts';
import { startWorld, testJob, type World } from '../../kit/scenario.ts';
import { pipelineByAccess } from '../../stand-in/services/ci-config.ts';
import { cloneOf } from './kit.ts';

const CI = `include: [{ project: acme/ci, file: base.yml }]
release: { trigger: acme/store, rules: [{ if: $CI_COMMIT_TAG }] }
`;

let world: World;
let clone: Awaited<ReturnType<typeof cloneOf>>;
let mr: Awaited<ReturnType<World['openMr']>>;
const others: World['project'][] = [];
beforeAll(async () => {
  world = await startWorld({ files: { '.gitlab-ci.yml': CI, '.permit/policy.yml': 'mode: enforce\n' } });
  const base = 'test: { script: x }\nship: { trigger: { project: $CI_PROJECT_NAMESPACE/deploy } }\n';
  for (const path of ['acme/ci', 'acme/deploy', 'acme/store'])
    others.push((await world.addProject({ path, files: { 'base.yml': base }, baseJobs: null })).project);
  world.joinGroup();
  world.project.afterMerge = async (push) =>
    world.runPipeline({ ...push, ...(await pipelineByAccess(world.gitlab, world.project, push.sha, push.by)) });
  clone = await cloneOf(world);
});
afterAll(() => world.close());

const secret = (key: string) => world.project.variables.find((each) => each.key === key).value;
const accountOf = (key: string) => world.gitlab.tokens.get(secret(key))!.user;
const accessFindings = async () =>
  (await doctor({ project: 'acme/shop', env: world.env('maintainer') })).findings.filter(
    ({ check }) => check === 'ci_access',
  );
const run = () =>
  sweep({
    project: 'acme/shop',
    env: {
      GITLAB_HOST: world.gitlab.url,
      GITLAB_TOKEN: secret('PERMIT_TOKEN'),
      PERMIT_SIGNING_KEY: secret('PERMIT_SIGNING_KEY'),
    },
  });

it("with a project's own account, which could not run the next pipeline, doctor fails and nothing merges", async () => {
  // An Owner, on an instance where only administrators make a group's accounts.
  world.gitlab.switches.ownersMakeServiceAccounts = false;
  await clone.init({ env: world.env('owner') });
  await clone.push();
  await world.runPipeline();
  expect(accountOf('PERMIT_TOKEN').provisionedBy).toBe(world.project.id);
  expect((await accessFindings()).filter(({ status }) => status === 'problem')).toMatchObject(
    ['read acme/ci', 'start a pipeline in acme/deploy'].map((words) => ({
      message: expect.stringContaining(words),
      fix: expect.stringContaining('have an Owner of the group delete PERMIT_TOKEN'),
    })),
  );

  mr = await world.openMr({ files: { 'src/a.py': 'a = 1\n' }, claims: ['tests_pass'] });
  await mr.runPipeline({ jobs: [testJob()] });
  await mr.approve();
  expect((await run()).visited).toMatchObject([
    { decision: 'ready', merged: false, held: expect.stringContaining('`acme/ci`') },
  ]);
});

it("an Owner's init makes a group's account, waits for its access, and gives it what the pipeline needs and no more", async () => {
  const { gitlab, project } = world;
  gitlab.switches.ownersMakeServiceAccounts = true;
  project.variables.splice(1);
  project.schedules.length = 0;
  gitlab.hold('access');
  const refusals = gitlab.after(
    { path: /\/hooks$/, where: ({ user }) => /^service_account_group/.test(user ?? ''), nth: 2 },
    () => gitlab.release('access'),
  );
  const { settings } = await clone.init({ env: world.env('owner') });
  expect([refusals.hits, settings.filter(({ state }) => state !== 'done')]).toEqual([1, []]);

  const rolesOf = (key: string) => others.map(({ members }) => members.get(accountOf(key)));
  expect([rolesOf('PERMIT_TOKEN'), rolesOf('PERMIT_REBASE_TOKEN')]).toEqual([
    [20, 40, undefined],
    [20, undefined, undefined],
  ]);
  expect(await accessFindings()).toMatchObject([
    { status: 'ok', message: expect.stringContaining('2 other projects') },
  ]);
});

it('holds the merge when a role is lowered, and merges with a green pipeline after it once init has mended that', async () => {
  others[1]!.members.set(accountOf('PERMIT_TOKEN'), 30);
  expect((await run()).visited).toMatchObject([
    { merged: false, held: expect.stringContaining('acme/deploy, for the job ship') },
  ]);
  expect((await clone.init()).settings).toMatchObject([{ type: 'grant_access', state: 'done' }]);
  await run();
  expect(world.project.pipelines.at(-1)).toMatchObject({
    sha: mr.landed,
    status: 'success',
    user: accountOf('PERMIT_TOKEN'),
  });
});
