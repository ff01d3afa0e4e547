import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { loadSigner } from '../../../src/core/ledger/keys.ts';
import type { InitReport, SetupFinding } from '../../../src/core/model/setup.ts';
import { parsePolicy } from '../../../src/core/policy/parse.ts';
import { installCatalog } from '../../../src/features/install/ai-catalog/install.ts';
import { checkPages } from '../../../src/features/install/check-pages.ts';
import { doctor } from '../../../src/features/install/doctor.ts';
import { permit } from '../../kit/cli.ts';
import { type ProjectOptions, startWorld, type World } from '../../kit/scenario.ts';
import { route } from '../../stand-in/server/route.ts';
import { cloneOf, PYTHON_CI, PYTHON_PROJECT } from './kit.ts';

const POLICY = '.permit/policy.yml';
const BUNDLES = ['permit.mjs', 'steps.mjs'];

let world: World;
beforeAll(async () => {
  world = await startWorld({ files: PYTHON_PROJECT, baseJobs: null });
});
afterAll(() => world.close());
afterEach(() => world.gitlab.clearRules());

let projects = 0;
async function another(options: ProjectOptions = {}): Promise<World> {
  return {
    ...world,
    ...(await world.addProject({ path: `acme/p${++projects}`, files: PYTHON_PROJECT, baseJobs: null, ...options })),
  };
}
const steps = ({ settings }: InitReport) => settings.map(({ type, state }) => `${type} ${state}`);
const faults = (findings: SetupFinding[]) =>
  findings.filter(({ status }) => status !== 'ok').map(({ check, status }) => `${check} ${status}`);
const examine = async (on: World, who = 'maintainer') =>
  (await doctor({ project: on.project.path, env: on.env(who) })).findings;
const executorFiles = async (on: World) =>
  (await on.git('ls-tree', '-r', '--name-only', 'permit/executor')).toString().trim().split('\n');
const secret = (on: World, key: string) => on.project.variables.find((each) => each.key === key)?.value;
const apiWrites = () => world.gitlab.writes().filter(({ path }) => !path.endsWith('/graphql'));

describe('one project, from nothing', () => {
  let clone: Awaited<ReturnType<typeof cloneOf>>;
  const cli = (...args: string[]) =>
    permit(args, { cwd: clone.dir, env: { ...world.env('maintainer'), PERMIT_TOKEN: '' } });
  beforeAll(async () => {
    world.addUser('renovate');
    world.addUser('idle-bot', { bot: true });
    world.addUser('project_7_bot_a1', { bot: true }).name = '3 Night Coder';
    await world.commit({ a: '' }, { by: 'project_7_bot_a1', branch: 'fix', parent: world.base });
    await world.commit({ b: '' }, { by: 'reviewer', branch: 'mine', parent: world.base });
    clone = await cloneOf(world);
  });

  it('a dry run changes nothing, and with nobody to ask no setting is changed', async () => {
    world.gitlab.clearLog();
    const dry = await clone.init({ dryRun: true });
    expect(dry.settings).toHaveLength(9);
    expect(await clone.git('status', '--porcelain')).toBe('');
    const unasked = await cli('init', '--json');
    expect(unasked.code).toBe(3);
    expect(unasked.json()).toMatchObject({ schema: 'permit-init/1', settings: dry.settings, files: dry.files });
    expect(apiWrites()).toEqual([]);
  });

  it('finds the agents, and leaves out people, idle bots and its own accounts', () => {
    const { agents } = parsePolicy(clone.read(POLICY), POLICY);
    expect(Object.keys(agents).sort()).toEqual(['agent', 'night-coder', 'other-agent', 'renovate']);
    expect(agents['night-coder']!.accounts).toEqual(['project_7_bot_a1']);
    expect(agents.renovate!.standingClaims).toEqual(['tests_pass']);
  });

  it('with --yes sets everything up, and shows no secret', async () => {
    const { code, stdout, stderr } = await cli('init', '--yes');
    expect(code).toBe(0);
    const { variables, schedules, hooks, triggers, settings, protectedBranches } = world.project;
    const guarded = { protected: true, masked: true, environment_scope: 'permit-executor' };
    expect(variables).toMatchObject([
      { key: 'PERMIT_SIGNING_KEY', ...guarded },
      { key: 'PERMIT_TOKEN', ...guarded },
      { key: 'PERMIT_REBASE_TOKEN', ...guarded },
    ]);
    expect(world.project.members.get(world.gitlab.tokens.get(variables[2].value)!.user)).toBe(30);
    expect(parsePolicy(clone.read(POLICY), POLICY).trust.keys).toEqual([
      { publicKey: loadSigner(variables[0].value).publicKey },
    ]);
    const executor = world.gitlab.tokens.get(variables[1].value)!.user;
    expect(world.project.members.get(executor)).toBe(40);
    expect(protectedBranches.slice(1)).toMatchObject(
      ['permit/ledger', 'permit/executor'].map((name) => ({ name, push: 40, merge: 40, allowForcePush: false })),
    );
    expect(settings.ci_pipeline_variables_minimum_override_role).toBe('no_one_allowed');
    expect(schedules).toMatchObject([{ ref: 'refs/heads/permit/executor', active: true, owner: { id: executor.id } }]);
    expect(hooks).toMatchObject([{ merge_requests_events: true, push_events: false }]);
    expect(await executorFiles(world)).toEqual(['.gitlab-ci.yml', 'permit-executor.yml', ...BUNDLES]);
    expect((await world.git('rev-list', '--count', 'permit/executor')).toString().trim()).toBe('1');
    for (const value of [...variables.map(({ value }) => value), triggers[0].token])
      expect(stdout + stderr + clone.read(POLICY) + hooks[0].url).not.toContain(value);

    const woken = await fetch(hooks[0].url.replace('{token}', hooks[0].url_variables[0].value), { method: 'POST' });
    expect(await woken.json()).toMatchObject({ ref: 'permit/executor', source: 'trigger' });
  });

  it('doctor reads the default branch, so it is content only after the commit', async () => {
    const before = await cli('doctor', '--json');
    expect(before.code).toBe(2);
    expect(faults(before.json().findings)).toEqual([
      'policy problem',
      'agents_md warning',
      'verifier_job warning',
      'signing_key problem',
    ]);
    await installCatalog({ repo: clone.dir, env: world.env('maintainer') });
    await clone.push();
    expect(await cli('doctor')).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/flow is private[\s\S]*\n0 problems, 0 warnings/),
    });
  });

  it('run again, it upgrades the bundle and changes nothing else', async () => {
    const old = await world.commit({ 'permit.mjs': '// old\n', 'stray.js': '' }, { branch: 'permit/executor' });
    world.gitlab.clearLog();
    expect(steps(await clone.init())).toEqual(['push_executor done']);
    expect(apiWrites().map(({ kind }) => kind)).toEqual(['git']);
    expect((await world.git('rev-parse', 'permit/executor^')).toString().trim()).toBe(old);
    expect(await executorFiles(world)).not.toContain('stray.js');
    expect(await clone.init({ confirm: () => expect.unreachable() })).toMatchObject({
      settings: [],
      findings: [],
      next: [],
    });
    expect(await clone.git('status', '--porcelain')).toBe('');
  });

  it('publishes the dashboard only when the policy asks and the project has no site', async () => {
    const { pagesDeployments } = world.project;
    const check = (who = 'executor') => checkPages({ project: world.project.path, env: world.env(who) });
    expect(await check()).toMatchObject({ publish: false, reason: expect.stringContaining('dashboard.publish') });
    await world.commit({ [POLICY]: `${clone.read(POLICY)}dashboard: { publish: pages }\n` });
    pagesDeployments.push(
      { root_directory: 'permit-dashboard', path_prefix: '' },
      { root_directory: 'public', path_prefix: 'mr-1' },
    );
    expect((await check()).publish).toBe(true);
    expect((await check('reviewer')).publish).toBe(false);
    await world.commit({ '.gitlab-ci.yml': `${clone.read('.gitlab-ci.yml')}site: { script: x, pages: true }\n` });
    expect((await check()).publish).toBe(false);
    await world.commit({ '.gitlab-ci.yml': clone.read('.gitlab-ci.yml') });
    pagesDeployments[0].root_directory = null;
    expect(await cli('check-pages', 'acme/shop')).toMatchObject({
      code: 2,
      stdout: expect.stringContaining('already has a Pages site'),
    });
  });

  it('doctor names each unsafe setting, with its fix', async () => {
    const { project, users } = world;
    world.protect('permit/*', { push: 30 });
    world.protect('permit/ledger', { allowForcePush: true });
    project.protectedTags.push({ name: 'v*', create: 30 });
    Object.assign(project.settings, {
      ci_pipeline_variables_minimum_override_role: 'developer',
      ci_push_repository_for_job_token_allowed: true,
      ci_config_path: 'ci.yml@acme/ci',
    });
    project.variables[0].protected = false;
    project.variables.push({ ...project.variables[1], key: 'DEPLOY_TOKEN', environment_scope: '*' });
    project.members.set(users.agent, 40);
    project.catalog[0]!.visibility = 'PUBLIC';
    project.schedules[0].active = false;
    project.hooks[0].note_events = true;
    world.gitlab.routes.unshift(
      route('GET /projects/:id/push_rule', '', () => ({ reject_unsigned_commits: true, branch_name_regex: '' })),
    );

    const found = (await examine(world)).filter(({ status }) => status !== 'ok');
    world.gitlab.routes.shift();
    expect(found.filter(({ fix }) => !fix)).toEqual([]);
    for (const [check, status, words] of [
      ['ledger_branch', 'problem', 'Developers can write permit/ledger'],
      ['ledger_branch', 'problem', 'by force'],
      ['executor_branch', 'problem', 'Developers can write permit/executor'],
      ['inbox', 'problem', 'the rule permit/* protects'],
      ['push_rules', 'warning', 'branches: reject_unsigned_commits'],
      ['protected_refs', 'problem', 'protected branch permit/*'],
      ['protected_refs', 'problem', 'protected tag v*'],
      ['job_token_pushes', 'problem', 'job tokens may push'],
      ['pipeline_variables', 'problem', 'accepts pipeline variables'],
      ['variables', 'problem', 'PERMIT_SIGNING_KEY is not protected'],
      ['variables', 'problem', 'DEPLOY_TOKEN has the environment scope *'],
      ['agent_roles', 'problem', 'agent is a Maintainer'],
      ['flow', 'problem', 'not private'],
      ['schedule', 'warning', 'switched off'],
      ['webhook', 'problem', 'note events'],
      ['executor_pipeline', 'problem', 'kept elsewhere'],
      ['pages', 'warning', 'already has a Pages site'],
    ])
      expect(found).toContainEqual(
        expect.objectContaining({ check, status, message: expect.stringContaining(words!) }),
      );
    expect(JSON.stringify(found)).not.toContain(project.variables[1].value);
  });
});

it('finishes after lost answers and refusals, with nothing made twice', async () => {
  const shop = await another();
  const clone = await cloneOf(shop);
  const { gitlab } = world;
  const last = async () => steps(await clone.init()).find((step) => step.endsWith('failed'));
  gitlab.fail({ method: 'POST', path: /variables$/ }, { with: 502, when: 'after' });
  expect(await last()).toBe('store_key failed');
  gitlab.fail({ method: 'POST', path: /personal_access_tokens$/ }, { with: 403 });
  expect((await clone.init()).settings[0]).toMatchObject({
    state: 'failed',
    error: expect.stringContaining('with PERMIT_TOKEN set'),
  });
  gitlab.fail({ method: 'POST', path: /hooks$/ }, { with: 422 });
  expect(await last()).toBe('create_webhook failed');
  expect(steps(await clone.init())).toEqual(['create_webhook done', 'create_rebaser done']);

  const { variables, schedules, triggers, hooks, id } = shop.project;
  expect(
    [variables, schedules, triggers, hooks, gitlab.users.filter((user) => user.provisionedBy === id)].map(
      (made) => made.length,
    ),
  ).toEqual([3, 1, 1, 1, 2]);
  expect(parsePolicy(clone.read(POLICY), POLICY).trust.keys).toEqual([
    { publicKey: loadSigner(variables[0].value).publicKey },
  ]);
});

it('stores no secret where Developers could read it, and sets up the separate project that it advises', async () => {
  const shop = await another({
    files: { ...PYTHON_PROJECT, '.gitlab-ci.yml': `${PYTHON_CI}variables:\n  TARGET: { description: Where to }\n` },
  });
  shop.protect('main', { merge: 30 });
  const clone = await cloneOf(shop);
  const refused = await clone.init();
  expect(faults(refused.findings)).toEqual(['protected_refs problem', 'pipeline_variables problem']);
  expect(refused.findings.every(({ fix }) => fix!.includes('--executor-project'))).toBe(true);
  expect(shop.project).toMatchObject({ variables: [], schedules: [], hooks: [] });

  const home = await another({ files: { 'README.md': '' } });
  const env = { ...shop.env('maintainer'), PERMIT_TOKEN: shop.token('executor') };
  const report = await clone.init({ executorProject: home.project.path, env });
  expect(faults(report.findings)).toEqual(['default_branch warning']);
  expect(secret(home, 'PERMIT_TOKEN')).toBe(env.PERMIT_TOKEN);
  expect(shop.project.variables).toEqual([]);
  expect(shop.project.settings.ci_pipeline_variables_minimum_override_role).toBe('maintainer');
  expect(shop.project.hooks[0].url).toContain(`/projects/${home.project.id}/`);
  expect(await executorFiles(shop)).toEqual(BUNDLES);
  expect(parse((await home.readFile('.gitlab-ci.yml', 'permit/executor'))!).include[0].inputs.project).toBe(
    String(shop.project.id),
  );

  const second = await (await cloneOf(await another())).init({ executorProject: home.project.path, dryRun: true });
  expect(second.findings[0]!.message).toContain('already runs the executor');
  expect(second.settings.filter(({ project }) => project === home.project.path)).toEqual([]);
});

it('sets the executor up beside a child pipeline with variables, which GitLab exempts', async () => {
  const ci = `${PYTHON_CI}variables: { A: a }\nmore: { stage: ship, variables: { B: b }, trigger: { include: more.yml } }\n`;
  const clone = await cloneOf(await another({ files: { ...PYTHON_PROJECT, '.gitlab-ci.yml': ci } }));
  expect(steps(await clone.init({ dryRun: true }))).toEqual(
    expect.arrayContaining(['refuse_pipeline_variables planned', 'store_key planned']),
  );
});

it.each<[string, ProjectOptions, string, RegExp, string?]>([
  ["a Developer's token", {}, 'reviewer', /reviewer is no Maintainer/],
  [
    'an empty repository, whose first branch would become the default',
    { files: null },
    'maintainer',
    /has no commit yet/,
  ],
  ['an executor project that is not there', {}, 'maintainer', /acme\/none, which this token cannot see/, 'acme/none'],
])('with %s it writes only the files', async (_, options, who, why, executorProject) => {
  const clone = await cloneOf(await another(options), who);
  world.gitlab.clearLog();
  const report = await clone.init({ executorProject });
  expect(report.findings.at(-1)).toMatchObject({ status: 'unknown', message: expect.stringMatching(why) });
  expect(clone.read(POLICY)).toContain('mode: observe');
  expect(apiWrites()).toEqual([]);
});

it.each([
  [{ ci_config_path: 'ci/main.yml' }, ['ci/main.yml']],
  [{ ci_config_path: 'main.yml@acme/ci' }, []],
  [{ auto_devops_enabled: true }, []],
])('edits the CI file that the project uses, and never hides Auto DevOps: %j', async (settings, edited) => {
  const clone = await cloneOf(await another({ files: { 'ci/main.yml': PYTHON_CI }, settings }));
  const { files } = await clone.init({ dryRun: true });
  expect(files.slice(3).map(({ path }) => path)).toEqual(edited);
});

it('sends the token nowhere but to the configured host', async () => {
  const clone = await cloneOf(world);
  world.gitlab.clearLog();
  await expect(
    clone.init({ env: { ...world.env('maintainer'), GITLAB_HOST: world.gitlab.storageUrl } }),
  ).rejects.toThrow(/set GITLAB_HOST=/);
  expect([...world.gitlab.requests, ...world.gitlab.storageRequests]).toEqual([]);
});
