import { afterAll, beforeAll, expect, it } from 'vitest';
import { startWorld, type World } from '../kit/scenario.ts';
import { pipelineByAccess } from './services/ci-config.ts';

const CI = `include: [{ project: acme/ci, file: base.yml }]
ship: { trigger: { project: acme/ops/deploy } }
release: { trigger: acme/none, rules: [{ if: $CI_COMMIT_TAG }] }
`;

let world: World;
beforeAll(async () => {
  world = await startWorld({ files: { '.gitlab-ci.yml': CI } });
  await world.addProject({
    path: 'acme/ci',
    files: { 'base.yml': 'test: { script: x }\n' },
    settings: { visibility: 'internal' },
  });
  await world.addProject({ path: 'acme/ops/deploy' });
  world.joinGroup();
});
afterAll(() => world.close());

async function newAccount(owner: string) {
  const { body } = await world.api('owner', 'POST', `${owner}/service_accounts`, { name: 'Bot' });
  return world.user(body.username);
}
const add = async (to: string, user_id: number, access_level: number) =>
  (await world.api('owner', 'POST', `${to}/members`, { user_id, access_level })).status;

it("keeps a project's service account out of every other project, so its pipelines fail", async () => {
  const bot = await newAccount('/projects/acme%2Fshop');
  expect([await add('/projects/acme%2Fshop', bot.id, 40), await add('/projects/acme%2Fci', bot.id, 20)]).toEqual([
    201, 403,
  ]);
  expect((await world.api(bot, 'GET', 'ci/lint')).body).toMatchObject({
    valid: false,
    errors: [expect.stringContaining('Project `acme/ci` not found or access denied')],
  });
  expect(await pipelineByAccess(world.gitlab, world.project, world.base, bot)).toMatchObject({ status: 'failed' });
});

it("lets only an Owner make a group's account, and grants its access later, to all that lies below", async () => {
  expect((await world.api('maintainer', 'POST', '/groups/acme/service_accounts')).status).toBe(403);
  const bot = await newAccount('/groups/acme');
  const paths = async () =>
    (await world.api(bot, 'GET', '/groups/acme/projects?include_subgroups=true&sort=asc')).body.map(
      (each) => each.path,
    );
  world.gitlab.hold('access');
  await add('/groups/acme', bot.id, 30);
  expect([(await world.api(bot, 'GET', '')).status, await paths()]).toEqual([404, []]);
  await world.gitlab.release('access');
  expect(await paths()).toEqual(['shop', 'ci', 'deploy']);

  const jobs = async () => (await pipelineByAccess(world.gitlab, world.project, world.base, bot)).jobs;
  expect(await jobs()).toMatchObject([
    { name: 'test' },
    { name: 'ship', failureReason: 'insufficient_bridge_permissions' },
  ]);
  await add('/projects/acme%2Fops%2Fdeploy', bot.id, 40);
  expect((await jobs())[1]).toEqual({ name: 'ship' });
});
