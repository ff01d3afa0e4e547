import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { parsePolicy } from '../../../../src/core/policy/parse.ts';
import { isRepairAccount } from '../../../../src/core/policy/repair-account.ts';
import { trustAccount } from '../../../../src/features/install/ai-catalog/files.ts';
import { type InstallOptions, installCatalog } from '../../../../src/features/install/ai-catalog/install.ts';
import { permit, ROOT } from '../../../kit/cli.ts';
import { type Files, makeRepo } from '../../../kit/repo.ts';
import { startWorld, type World } from '../../../kit/scenario.ts';

const POLICY = '.permit/policy.yml';
const CONFIG = '.gitlab/duo/agent-config.yml';
const START = '# Ours.\nversion: 1\nmode: observe # for now\n';

let world: World;
beforeAll(async () => {
  world = await startWorld({ baseJobs: null });
});
afterAll(() => world.close());
afterEach(() => {
  world.project.catalog.length = 0;
  Object.assign(world.gitlab.switches, { agentPlatform: true, genericApiTools: false });
  world.gitlab.clearRules();
  world.gitlab.clearLog();
});

function checkout(files: Files = { [POLICY]: START }) {
  const repo = makeRepo(files);
  return {
    ...repo,
    read: (path: string) => readFileSync(join(repo.dir, path), 'utf8'),
    install: (options: InstallOptions = {}) =>
      installCatalog({ project: 'acme/shop', repo: repo.dir, env: world.env('maintainer'), ...options }),
  };
}
const item = (name: string) => world.project.catalog.find((other) => other.name === name)!;

it('installs from a checkout with no argument, and a second run changes nothing', async () => {
  const { dir, git, read } = checkout();
  git('remote', 'add', 'origin', world.remote('maintainer'));
  const run = () => permit(['catalog', 'install'], { cwd: dir, env: world.env('maintainer') });
  const first = await run();
  expect(first).toMatchObject({ code: 0, stderr: '' });
  expect(first.stdout).toContain(
    'Permit (flow; @ai-permit-acme; on mention, reviewer, pipeline, ready): created, enabled, triggers set',
  );
  expect(first.stdout).toContain('Next: commit .permit/policy.yml');
  expect(read(POLICY)).toBe(`${START}\ntrust:\n  flowAccounts:\n    - ai-permit-acme\n`);

  expect(world.project.catalog.map(({ type, visibility, consumerId }) => [type, visibility, !!consumerId])).toEqual([
    ['FLOW', 'PRIVATE', true],
    ['FLOW', 'PRIVATE', true],
    ['AGENT', 'PRIVATE', true],
    ['FLOW', 'PRIVATE', true],
  ]);
  expect(item('Permit').versions).toEqual([{ definition: readFileSync(join(ROOT, 'flows/permit.yml'), 'utf8') }]);
  const rules = [{ field: 'object_attributes.status', operator: 'in', value: ['success', 'failed'] }];
  expect(item('Permit').triggers).toMatchObject([{ eventTypes: [0, 2, 3, 4], filter: { pipeline_hooks: { rules } } }]);
  expect(item('Verdict').triggers).toMatchObject([{ eventTypes: [0, 3] }]);
  expect(item('Gate Repair').triggers).toMatchObject([{ eventTypes: [0] }]);
  expect(isRepairAccount(item('Gate Repair').account!.username)).toBe(true);

  git('commit', '-am', 'Trust the flow');
  world.gitlab.clearLog();
  expect((await run()).stdout).toContain('Nothing to change.');
  expect(world.gitlab.writes()).toEqual([]);
  expect(git('status', '--porcelain')).toBe('');
});

it('shows the plan on a dry run and writes nothing', async () => {
  const { install, git } = checkout();
  const report = await install({ dryRun: true, image: 'registry.example.com/acme/steps:1' });
  expect(report.items.map(({ steps }) => steps.join())).toEqual([
    'create,enable,set_triggers',
    'create,enable,set_triggers',
    'create,enable',
    'create,enable,set_triggers',
  ]);
  expect(report.files.map(({ path }) => path)).toEqual([POLICY, CONFIG]);
  expect(world.gitlab.writes()).toEqual([]);
  expect(git('status', '--porcelain')).toBe('');
});

it('brings an edited, public or retriggered flow back, and keeps its earlier version', async () => {
  const { install } = checkout();
  await install();
  item('Permit').versions.push({ definition: 'version: "v1"\n' });
  item('Verdict').visibility = 'PUBLIC';
  const report = await install({ triggers: ['mention', 'ready'] });
  expect(report.items.map(({ steps }) => steps.join())).toEqual(['update,set_triggers', 'update,set_triggers', '', '']);
  expect(item('Permit').versions).toHaveLength(3);
  expect(item('Permit').triggers).toEqual([expect.objectContaining({ eventTypes: [0, 4], filter: {} })]);
  expect(item('Verdict').visibility).toBe('PRIVATE');
});

it('leaves the repair flow out when no mention may start a flow', async () => {
  const { items } = await checkout().install({ triggers: ['pipeline'], dryRun: true });
  expect(items.map(({ name }) => name)).toEqual(['Permit', 'Verdict', 'Verdict Gate reporter']);
});

it('leaves several triggers of one flow alone, and says so', async () => {
  const { install } = checkout();
  await install({ only: ['permit'], triggers: ['mention'] });
  item('Permit').triggers.push({ id: 'second', description: 'Assigned', eventTypes: [1], filter: {} });
  const report = await install({ only: ['permit'] });
  expect(report).toMatchObject({ items: [{ steps: [] }], warnings: [expect.stringContaining('2 triggers')] });
});

it.each([1, 2, 3, 4, 7, 8])('finishes without a duplicate when the answer to write %i is lost', async (nth) => {
  const { install, read } = checkout();
  world.gitlab.fail({ write: true, nth }, { with: 502, when: 'after' });
  await expect(install()).rejects.toThrow('502');
  await install();
  expect(world.gitlab.writes()).toHaveLength(11);
  expect(read(POLICY)).toContain('- ai-permit-acme');
});

it('gives the agent the tools that the instance offers, and the rest once it offers them', async () => {
  const { install } = checkout({ 'README.md': '' });
  const only = ['reporter'] as const;
  expect((await install({ only })).warnings).toEqual([expect.stringContaining('gitlab_api_get')]);
  world.gitlab.switches.genericApiTools = true;
  expect(await install({ only })).toMatchObject({ items: [{ steps: ['update'] }], warnings: [] });
  expect(world.project.catalog[0]!.versions.at(-1)!.tools).toContain('gid://gitlab/Ai::Catalog::BuiltInTool/78');
});

it('finds its flow past the first page of the catalog', async () => {
  const { install } = checkout();
  await install({ only: ['permit'] });
  const other = { ...item('Permit'), consumerId: undefined, triggers: [] };
  for (let n = 0; n < 120; n++) world.project.catalog.unshift({ ...other, id: `other-${n}`, name: `Other ${n}` });
  expect((await install({ only: ['permit'] })).items[0]!.steps).toEqual([]);
  item('Other 7').name = 'Permit';
  await expect(install()).rejects.toThrow('two flows named Permit');
});

it('trusts the account that GitLab made, when the usual name is taken', async () => {
  const second = await world.addProject({ path: 'acme/blog', baseJobs: null });
  await checkout().install({ only: ['permit'] });
  const { install, read } = checkout();
  await install({ project: 'acme/blog', only: ['permit'] });
  const { username } = second.project.catalog[0]!.account!;
  expect(username).not.toBe('ai-permit-acme');
  expect(parsePolicy(read(POLICY), POLICY).trust.flowAccounts).toEqual([username]);
});

it('sets the image in the agent configuration, and only when asked', async () => {
  const image = 'registry.example.com/acme/steps:1';
  const fresh = checkout();
  await fresh.install();
  expect(existsSync(join(fresh.dir, CONFIG))).toBe(false);
  await fresh.install({ image });
  expect(fresh.read(CONFIG)).toBe(`image: ${image}\n`);
  expect((await fresh.install({ image })).files).toEqual([]);

  const used = checkout({ [CONFIG]: '# Duo\nimage: node:20 # pinned\nsetup_script:\n  - npm ci\n' });
  await used.install({ image, only: ['verdict'] });
  expect(used.read(CONFIG)).toBe(`# Duo\nimage: ${image} # pinned\nsetup_script:\n  - npm ci\n`);
});

it.each<[string, Files, () => InstallOptions, string]>([
  ['no policy', { 'README.md': '' }, () => ({}), 'permit init'],
  ['an invalid policy', { [POLICY]: 'mod: observe\n' }, () => ({}), 'policy.yml:1'],
  ['a broken agent configuration', { [POLICY]: START, [CONFIG]: '[' }, () => ({ image: 'a' }), 'not a YAML mapping'],
  ['a URL for an image', { [POLICY]: START }, () => ({ image: 'https://example.com/a' }), '--image'],
  ['no trigger for a flow', { [POLICY]: START }, () => ({ triggers: ['ready'] }), 'Nothing would start the verdict'],
  ['no token', { [POLICY]: START }, () => ({ env: { GITLAB_HOST: world.gitlab.url } }), 'GITLAB_TOKEN is not set'],
  ['a Developer', { [POLICY]: START }, () => ({ env: world.env('reviewer') }), "Use a Maintainer's"],
])('refuses %s before it writes', async (_, files, options, message) => {
  await expect(checkout(files).install(options())).rejects.toThrow(message);
  expect(world.gitlab.writes()).toEqual([]);
});

it("passes on GitLab's refusals", async () => {
  await world.addProject({ path: 'maintainer/own', baseJobs: null });
  const { install, read } = checkout();
  await expect(install({ project: 'maintainer/own' })).rejects.toThrow('Project must belong to a group');
  world.gitlab.switches.agentPlatform = false;
  await expect(install()).rejects.toThrow('Duo Agent Platform is on');
  expect(read(POLICY)).toBe(START);
});

const ACCOUNT = { id: 7, username: 'ai-permit-acme' };

it.each([
  ['', 'trust:\n  flowAccounts:\n    - ai-permit-acme\n'],
  ['trust:\n  flowAccounts: [] # none yet\n', 'trust:\n  flowAccounts:\n    - ai-permit-acme\n    # none yet\n'],
  [
    'trust:\r\n  flowAccounts:\r\n    - a # old\r\n',
    'trust:\r\n  flowAccounts:\r\n    - a # old\r\n    - ai-permit-acme\r\n',
  ],
  ['trust:\n  flowAccounts: a # old\n', 'trust:\n  flowAccounts:\n    - a # old\n    - ai-permit-acme\n'],
  ['trust: # later\nmode: observe\n', 'trust:\n  # later\n  flowAccounts:\n    - ai-permit-acme\nmode: observe\n'],
  ['trust:\n  flowAccounts: "@AI-Permit-Acme"\n', undefined],
  ['trust:\n  flowAccounts: [7]\n', undefined],
])('adds the account to the policy %j', (text, expected) => {
  expect(trustAccount({ path: POLICY, text }, ACCOUNT)?.text).toBe(expected);
});

it('keeps a JSON policy JSON', () => {
  const { text } = trustAccount({ path: '.permit/policy.json', text: '{"version": 1}' }, ACCOUNT)!;
  expect(JSON.parse(text)).toEqual({ version: 1, trust: { flowAccounts: ['ai-permit-acme'] } });
});
