import { afterAll, beforeAll, expect, it } from 'vitest';
import { makeVerdict } from '../../src/core/model/verdict.ts';
import { type ExecutorWorld, startExecutorWorld } from '../kit/executor.ts';
import { memoryRegistry } from '../verifiers/upgrade/packages.ts';
import {
  answer,
  brokenUpgrade,
  EXPRESS_SHOP,
  FIX,
  playExpressRepair,
  REPAIRER,
  repair,
  repairNote,
  runPipelineWith,
} from './repair-kit.ts';

/** As much of express as the shop uses. `npm run test:corpus` plays the same with the published package. */
const express = (...methods: string[]) => ({
  'index.js': `module.exports = () => ({ ${methods.map((name) => `${name}() {}`).join()} });`,
  'index.d.ts': `type Handler = (request: object, response: { json(a: object): void; sendStatus(a: number): void }) => void;
    interface App { ${methods.map((name) => `${name}(at: string | number, handler?: Handler): void;`).join(' ')} }
    declare function express(): App; export = express;`,
});
const registry = memoryRegistry({
  'express@4.21.2': express('listen', 'get', 'delete', 'del'),
  'express@5.1.0': express('listen', 'get', 'delete'),
});

let world: ExecutorWorld;
beforeAll(async () => {
  const locales = { 'locales/en.json': '{"hi": "Hello {{name}}"}', 'locales/de.json': '{"hi": "Hallo {{name}}"}' };
  world = await startExecutorWorld({ files: { ...EXPRESS_SHOP, ...locales } });
  world.addUser(REPAIRER, { bot: true, role: 'developer' });
});
afterAll(() => world.close());

it('refuses a model that edits a test, the CI file or another path, and then takes the fix alone, once', async () => {
  const mr = await brokenUpgrade(world, registry);
  const broken = mr.sha;
  const refusals = [
    [{ path: 'test/server.test.js', old: 'toBe(204)', new: 'toBe(404)' }, 'never changes a test'],
    [{ path: '.gitlab-ci.yml', old: 'npm test', new: 'true' }, 'never changes CI'],
    [{ path: 'src/prices.js', old: '19', new: '0' }, 'which the verdict does not name'],
  ] as const;
  for (const [edit, why] of refusals) {
    await repair(world, mr, () => answer(FIX, edit));
    expect([mr.sha, repairNote(mr)]).toEqual([broken, expect.stringContaining(why)]);
  }

  expect((await repair(world, mr, () => answer(FIX))).word('commit')).toBe('committed');
  await world.git('update-ref', `refs/heads/${mr.branch}`, broken);
  expect((await repair(world, mr, () => answer(FIX))).path).toEqual(['load', 'diagnose']);
  expect(repairNote(mr)).toContain('has had its one repair');
});

it.each(['the model thinks', 'the commit is on its way'])('leaves a push alone that comes while %s', async (when) => {
  const mr = await brokenUpgrade(world, registry);
  const push = () => mr.push({ 'src/late.js': 'late\n' });
  await repair(world, mr, async () => {
    if (when === 'the model thinks') await push();
    else world.gitlab.before({ kind: 'git', user: REPAIRER, write: true }, push);
    return answer(FIX);
  });
  expect(await world.git('log', '-1', '--format=%an', mr.branch)).not.toBe(REPAIRER);
  expect(repairNote(mr)).toContain('the head has moved');
});

it('repairs a translation that no job has judged', async () => {
  const mr = await world.openMr({ files: { 'locales/de.json': '\uFEFF{\r\n"hi": "Servus {{Name}}"\r\n}' } });
  await repair(world, mr, () => answer({ path: 'locales/de.json', old: '{{Name}}"\n', new: '{{name}}"\n' }));
  expect(await world.git('cat-file', '-s', `${mr.sha}:locales/de.json`)).toBe('32');
  expect(await world.git('show', `${mr.sha}:locales/de.json`)).toContain('"Servus {{name}}"\r\n');

  expect((await repair(world, mr, () => answer(FIX))).path).toEqual(['load', 'diagnose']);
  expect(repairNote(mr)).toContain('no FAIL from upgrade or i18n');
});

it('adds a test for a fault that survived', async () => {
  const mr = await world.openMr({ files: { 'src/prices.js': 'exports.tax = 20;\n' } });
  const evidence = [{ kind: 'survived', file: 'src/prices.js', line: 1, fault: '- 20\n+ 21' }];
  await runPipelineWith(mr, makeVerdict('proof', { outcome: 'UNSURE', detail: 'one survived', evidence }));
  const test = "it('taxes', () => {\n  expect(require('../src/prices').tax).toBe(20);\n});\n";
  await repair(world, mr, () => answer({ path: 'test/prices.test.js', new: test }));
  expect(await world.git('show', '--format=', '--name-status', mr.sha)).toBe('A\ttest/prices.test.js');
});

it('repairs the upgrade from express 4 to 5, which then waits for a person', async () => {
  const mr = await playExpressRepair(world, registry);
  await world.earn('supervised', ['dependencies', 'backend']);
  world.gitlab.clock.advance(3 * 60_000);
  await mr.approve('reviewer');
  await world.sweep();
  expect(mr.merged).toBe(true);
});

it('runs no model under an account that may record approvals', async () => {
  const mr = await world.greenMr();
  expect((await repair(world, mr, () => answer(FIX), { account: 'flow' })).path).toEqual(['load', 'diagnose']);
  expect(mr.notes('flow').at(-1)!.body).toContain('account is not named');

  await world.setPolicy({ trust: { flowAccounts: [world.user(REPAIRER).id] } });
  expect((await repair(world, mr, () => answer(FIX))).path).toEqual(['load', 'diagnose']);
  expect(repairNote(mr)).toContain('Take it out of trust.flowAccounts');
});
