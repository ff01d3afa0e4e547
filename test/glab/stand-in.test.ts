import { execFile } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { tempDir } from '../kit/repo.ts';
import { startWorld, type World } from '../kit/scenario.ts';

// GitLab's own client decodes each answer into its types, so a field of the wrong shape fails the command.
let world: World;
let proxy: Awaited<ReturnType<World['gitlab']['startProxy']>>;
let env: NodeJS.ProcessEnv;

beforeAll(async () => {
  world = await startWorld({ files: { '.gitlab-ci.yml': 'test: { script: x }\n' } });
  const deploy = await world.addProject({ path: 'acme/ops/deploy' });
  await deploy.openMr({ files: { 'docs/a.md': 'A\n' }, labels: ['hold'] });
  world.joinGroup();
  proxy = await world.gitlab.startProxy();
  const { host } = new URL(world.gitlab.url);
  const hosts = { [host]: { api_protocol: 'http', api_host: host, token: world.token('owner') } };
  const home = tempDir({ 'config.yml': stringify({ host, hosts, check_update: false, telemetry: false }) });
  chmodSync(join(home, 'config.yml'), 0o600);
  // Should it call home all the same, it meets a proxy that reaches only the stand-in.
  env = { PATH: process.env.PATH, HOME: home, GLAB_CONFIG_DIR: home, GITLAB_HOST: host, HTTPS_PROXY: proxy.url };
});
afterEach(() => expect(proxy.requests).toEqual([]));
afterAll(() => world.close());

const glab = async (line: string) =>
  (await promisify(execFile)('glab', line.split(' '), { env, cwd: env.HOME, timeout: 60_000 })).stdout;
const read = async (line: string) => JSON.parse(await glab(line));
const SHOP = 'projects/acme%2Fshop';

it('rebases a request on a fast-forward project, and merges it with a squash', async () => {
  Object.assign(world.project.settings, { merge_method: 'ff', squash_option: 'always' });
  const mr = await world.openMr({ files: { 'src/a.py': 'a = 1\n' } });
  const moved = await world.commit({ 'src/b.py': 'b = 1\n' });
  expect(await read('repo view acme/shop -F json')).toMatchObject({ merge_method: 'ff', squash_option: 'always' });

  await glab(`mr rebase ${mr.iid} -R acme/shop`);
  expect(await world.git('rev-parse', `${mr.sha}^`)).toBe(moved);
  await mr.runPipeline();
  await glab(`mr merge ${mr.iid} -R acme/shop --squash --sha ${mr.sha} --auto-merge=false --yes`);
  expect(await read(`mr view ${mr.iid} -R acme/shop -F json`)).toMatchObject({
    state: 'merged',
    squash_on_merge: true,
    squash_commit_sha: world.tip(),
  });
});

it('joins a merge train, sees its place and its pipeline, and leaves it', async () => {
  Object.assign(world.project.settings, { merge_pipelines_enabled: true, merge_trains_enabled: true });
  const mr = await world.openMr({ files: { 'src/c.py': 'c = 1\n' } });
  await mr.runPipeline();
  await glab(`api -X POST ${SHOP}/merge_trains/merge_requests/${mr.iid} -f sha=${mr.sha}`);
  expect(await read(`api --paginate ${SHOP}/merge_trains?scope=active`)).toMatchObject([
    { merge_request: { iid: mr.iid }, user: { username: 'owner' } },
  ]);
  expect(await read(`mr view ${mr.iid} -R acme/shop -F json`)).toMatchObject({
    merge_when_pipeline_succeeds: true,
    merge_user: { username: 'owner' },
  });
  expect((await read('ci list -R acme/shop -F json'))[0].ref).toBe(`refs/merge-requests/${mr.iid}/train`);
  await glab(`api -X POST ${SHOP}/merge_requests/${mr.iid}/cancel_merge_when_pipeline_succeeds`);
  expect(mr.car).toBeUndefined();
});

it("lists a group's projects and merge requests", async () => {
  const projects = await read('repo list --group acme --include-subgroups -F json');
  expect(projects.map((project) => project.path_with_namespace).sort()).toEqual(['acme/ops/deploy', 'acme/shop']);
  expect(await read('mr list --group acme --label hold -F json')).toMatchObject([{ iid: 1, labels: ['hold'] }]);
});

it("makes a group's service account a member, and lints the CI file", async () => {
  const { id } = await read('api -X POST groups/acme/service_accounts -f name=Bot');
  await glab(`api -X POST groups/acme/members -F user_id=${id} -F access_level=30`);
  expect(await read(`api groups/acme/members/all/${id}`)).toMatchObject({ access_level: 30 });
  expect(await read(`api ${SHOP}/ci/lint`)).toMatchObject({ valid: true });
});
