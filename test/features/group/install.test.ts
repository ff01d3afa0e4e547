import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { parsePolicy } from '../../../src/core/policy/parse.ts';
import { sweep } from '../../../src/features/executor/run.ts';
import { doctor } from '../../../src/features/install/doctor.ts';
import { doctorGroup } from '../../../src/features/install/group/doctor.ts';
import { initGroup } from '../../../src/features/install/group/init.ts';
import { ledgerAudit } from '../../../src/features/ledger/audit.ts';
import { readGroupLevels } from '../../../src/features/ledger/group-levels.ts';
import { readLevels } from '../../../src/features/ledger/levels.ts';
import { fetchPolicy, withProject } from '../../../src/io/gather/project.ts';
import { ROOT } from '../../kit/cli.ts';
import { PROJECT, testKey } from '../../kit/ledger.ts';
import { tempDir } from '../../kit/repo.ts';
import { startWorld, type World } from '../../kit/scenario.ts';
import { runFiveCommands, runScheduledJobs } from './five-commands.ts';

const POLICY = '.permit/policy.yml';
const GOLDEN = join(ROOT, 'test/features/ledger/golden');

let world: World;
let [alone, control]: Awaited<ReturnType<World['addProject']>>[] = [];
beforeAll(async () => {
  world = await startWorld();
  world.joinGroup();
  await world.addProject({ path: 'acme/web/site' });
  (await world.addProject({ path: 'acme/old' })).project.settings.archived = true;
  await world.addProject({ path: 'acme/empty', files: null });
  await world.addProject({ path: 'other/shop' });

  // A ledger and a policy as the first release wrote them.
  alone = await world.addProject({
    path: 'acme/alone',
    files: { [POLICY]: readFileSync(join(GOLDEN, 'v1-policy.yml')) },
  });
  alone.project.id = PROJECT;
  execFileSync('git', ['fetch', '--quiet', join(GOLDEN, 'v1.bundle'), 'permit/ledger:permit/ledger'], {
    cwd: alone.project.dir,
  });
  alone.protect('permit/ledger');
  await alone.commit({ 'permit.mjs': '' }, { branch: 'permit/executor', parent: null });
  await alone.api('maintainer', 'POST', 'pipeline_schedules', {
    description: 'Executor',
    ref: 'permit/executor',
    cron: '1 * * * *',
  });
  await alone.api('maintainer', 'POST', 'pipeline_schedules', {
    description: 'Nightly',
    ref: 'main',
    cron: '0 1 * * *',
  });
  const secret = {
    key: 'PERMIT_SIGNING_KEY',
    value: testKey('second').privateKey,
    environment_scope: 'permit-executor',
  };
  await alone.api('maintainer', 'POST', 'variables', secret);
  await alone.api('maintainer', 'POST', 'hooks', {
    url: `${world.gitlab.url}/api/v4/projects/${PROJECT}/ref/permit%2Fexecutor/trigger/pipeline`,
  });
});
afterAll(() => world.close());

const init = (who = 'owner') => initGroup({ group: 'acme', env: world.env(who), confirm: async () => true });
const steps = ({ settings }) => settings.map(({ type, state }) => `${type} ${state}`);

it("makes nothing with a Maintainer's token, which cannot make the group's account", async () => {
  world.gitlab.clearLog();
  expect((await init('maintainer')).findings[0]).toMatchObject({
    status: 'problem',
    message: expect.stringContaining('only an Owner'),
  });
  expect(world.gitlab.writes()).toEqual([]);
});

it('stores no secret in a control project that a Developer made first', async () => {
  const squatted = await world.addProject({ path: 'other/permit-control' });
  world.joinGroup('other');
  squatted.project.members.set(world.users.reviewer, 50);
  const { findings } = await initGroup({ group: 'other', env: world.env('owner'), confirm: async () => true });
  expect(findings).toMatchObject([
    { check: 'control_members', status: 'problem', message: expect.stringMatching(/^reviewer can/) },
  ]);
  expect(squatted.project).toMatchObject({ variables: [], schedules: [] });
});

it("takes no control project's word that it gates a project whose ledger it has not signed", async () => {
  const { keys } = parsePolicy((await alone.readFile(POLICY))!, POLICY).trust;
  const line = { path: 'other/alone', keys: keys.map((key) => ({ ...key, lastSeq: 0 })) };
  await world.addProject({ path: line.path, files: { [POLICY]: JSON.stringify({ trust: { keys } }) } });
  const squatted = await world.reach('other/permit-control');
  for (const text of [JSON.stringify({ mode: 'enforce', group: { projects: [line] } }), 'mode: [']) {
    await squatted.commit({ [POLICY]: text });
    expect((await withProject(line.path, world.env('owner'), (project) => fetchPolicy(project))).policy.mode).toBe(
      'observe',
    );
  }
});

it('goes from nothing to observing with the five commands of the manual', async () => {
  const mr = await world.openMr({ files: { 'docs/a.md': 'A\n' }, claims: ['docs_only'] });
  await mr.runPipeline();
  await mr.approve();
  const results = await runFiveCommands(world);
  expect(results.map(({ code, stderr, writes }) => [code, stderr, writes > 0])).toEqual(
    [false, false, true, false, false].map((wrote) => [0, '', wrote]),
  );
  const planOf = ({ stdout }) => stdout.match(/^ {2}[+✓] \w+ \S+/gm)?.map((line) => line.slice(4));
  expect(planOf(results[1])).toEqual(planOf(results[2]));

  control = await world.reach('acme/permit-control');
  const { group, agents } = parsePolicy((await control.readFile(POLICY))!, POLICY);
  expect([group!.projects, Object.keys(agents)]).toEqual([
    ['acme/shop', 'acme/web/site'],
    expect.arrayContaining(['agent', 'coder']),
  ]);
  expect(control.project).toMatchObject({ hooks: [], schedules: [{ cron: expect.stringMatching(/^\d-59\/10 /) }] });

  expect(await runScheduledJobs(world)).toMatchObject([{ code: 0 }]);
  expect([mr.notes().length, mr.merged, world.tip()]).toEqual([1, false, world.base]);
  expect(world.project).toMatchObject({ variables: [], schedules: [], hooks: [] });
  await expect(doctor({ project: 'acme/shop', env: world.env('owner') })).rejects.toThrow('permit doctor --group acme');
});

it('takes over a project that was set up alone, with its ledger whole and its key retired', async () => {
  const reader = { url: 'acme/alone', env: world.env('maintainer') };
  const [before, oldTip] = [await readLevels(reader), alone.tip('permit/ledger')!];
  await control.commit({ [POLICY]: `${await control.readFile(POLICY)}    - acme/alone\n  shards: 2\n` });
  const examine = async () =>
    (await doctorGroup({ group: 'acme', ...reader })).projects[0]!.findings.filter(({ status }) => status !== 'ok');
  expect(await examine()).toMatchObject([{ status: 'problem', fix: 'Run `permit init --group acme`.' }]);

  expect(alone.project.variables).toHaveLength(1);
  expect(steps(await init())).toEqual(['push_executor done', 'take_over done', 'write_policy done']);
  expect(alone.project).toMatchObject({ hooks: [], variables: [], schedules: [{ description: 'Nightly' }] });
  await (await alone.openMr({ files: { 'docs/a.md': 'A\n' }, claims: ['docs_only'] })).runPipeline();
  expect(await runScheduledJobs(world)).toMatchObject([{ code: 0 }, { code: 0 }]);

  const [after] = (await readGroupLevels({ group: 'acme', ...reader })).projects;
  const earned = ({ rows }) => rows.filter(({ records }) => records.length > 0);
  expect(earned(before)).not.toEqual([]);
  expect([earned(after), after!.problems]).toEqual([earned(before), []]);
  expect((await alone.git('rev-list', `${oldTip}..permit/ledger`)).toString()).not.toBe('');

  const oldExecutor = {
    project: 'acme/alone',
    env: { ...world.env('executor'), PERMIT_SIGNING_KEY: testKey('second').privateKey },
  };
  await expect(sweep(oldExecutor)).rejects.toThrow();
  expect(await ledgerAudit(reader)).toMatchObject({ problems: [] });
  expect({ ...(await readLevels(reader)), project: 'acme/alone' }).toEqual(after);
  const policy = join(tempDir({ 'group.yml': await control.readFile(POLICY) }), 'group.yml');
  expect({ ...(await readLevels({ ...reader, policy })), project: 'acme/alone' }).toEqual(after);
  await expect(sweep({ ...reader, project: 'acme/alone', dryRun: true })).rejects.toThrow('permit merge --group acme');
});
