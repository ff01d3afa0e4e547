import { expect } from 'vitest';
import type { Verdict } from '../../src/core/model/verdict.ts';
import { verdictLine } from '../../src/core/render/verdict.ts';
import type { Registry } from '../../src/verifiers/upgrade/fetch/registry.ts';
import { verifyUpgrades } from '../../src/verifiers/upgrade/index.ts';
import { NpmProject } from '../../src/verifiers/upgrade/project/project.ts';
import { type FlowOptions, IMAGE, runFlow } from '../flow-runner/index.ts';
import type { ExecutorWorld } from '../kit/executor.ts';
import { type MrHandle, testJob } from '../kit/scenario.ts';

export const REPAIRER = 'ai-gate-repair-acme';

const manifest = (express: string) => JSON.stringify({ engines: { node: '>=20' }, dependencies: { express } });
const SERVER = `const express = require('express');
const app = express();
app.get('/cart', (request, response) => response.json([]));
app.del('/cart', (request, response) => response.sendStatus(204));
app.listen(3000);
`;
export const EXPRESS_SHOP = {
  'package.json': manifest('4.21.2'),
  'src/server.js': { content: SERVER, mode: '100755' },
  'src/prices.js': 'exports.tax = 19;\n',
  'test/server.test.js': "it('empties the cart', () => {\n  expect(remove('/cart')).toBe(204);\n});\n",
  '.gitlab-ci.yml': 'test:\n  script: npm test\n',
};
export const FIX = { path: 'src/server.js', old: 'app.del(', new: 'app.delete(' };

export const answer = (...edits: object[]) => JSON.stringify({ summary: 'It is called delete now.', edits });
export const repairNote = (mr: MrHandle) => mr.notes(REPAIRER).at(-1)!.body.replaceAll('`', '');

export function repair(world: ExecutorWorld, mr: MrHandle, model: FlowOptions['model'], more: FlowOptions = {}) {
  return runFlow(world, { flow: 'repair', image: IMAGE, account: REPAIRER, mr, model, ...more });
}

export function runPipelineWith(mr: MrHandle, verdict: Verdict) {
  const status = verdict.outcome === 'PASS' ? 'success' : 'failed';
  return mr.runPipeline({
    jobs: [testJob(), { name: 'verdict-gate:verify', status, log: `${verdictLine(verdict)}\n` }],
  });
}

/** The real verifier on the branch's server, as the pipeline's job would run it. */
async function verifyUpgrade(world: ExecutorWorld, mr: MrHandle, registry: Registry) {
  const server = await world.git('show', `${mr.sha}:src/server.js`);
  const project = new NpmProject(
    new Map(Object.entries({ 'package.json': manifest('5.1.0'), 'src/server.js': server })),
  );
  const upgrades = [{ name: 'express', published: 'express', from: '4.21.2', to: '5.1.0' }];
  const { verdict } = await verifyUpgrades({ project, changes: { upgrades, findings: [], notes: [] }, registry });
  await runPipelineWith(mr, verdict);
  return verdict.outcome;
}

export async function brokenUpgrade(world: ExecutorWorld, registry: Registry) {
  const mr = await world.openMr({ files: { 'package.json': manifest('5.1.0') }, claims: ['tests_pass'] });
  expect(await verifyUpgrade(world, mr, registry)).toBe('FAIL');
  return mr;
}

/** From the FAIL to the merge. The scripted model knows only its brief, and what it reads with its tool. */
export async function playExpressRepair(world: ExecutorWorld, registry: Registry) {
  const mr = await brokenUpgrade(world, registry);
  const broken = mr.sha;
  const run = await repair(world, mr, async ({ user }, call) => {
    const [, project_id, ref] = /project_id (\d+) and ref (\w+)/.exec(user)!;
    const { file, line, reason } = JSON.parse(/^\{.*/m.exec(user)![0]);
    expect(reason).toContain('del');
    expect(await call('create_commit', {})).toContain('not found');
    const old = (await call('get_repository_file', { project_id, ref, file_path: file })).split('\n')[line - 1]!;
    return `Here it is.\n\`\`\`json\n${answer({ path: file, old, new: old.replace('.del(', '.delete(') })}\n\`\`\``;
  });

  expect([run.crash, run.log, run.word('commit')]).toEqual([undefined, '', 'committed']);
  expect(await world.git('log', '--format=%an %P', `${broken}..${mr.sha}`)).toBe(`${REPAIRER} ${broken}`);
  expect(await world.git('diff', '--numstat', '--summary', broken, mr.sha)).toBe('1\t1\tsrc/server.js');
  expect(repairNote(mr)).toMatch(/upgrade verdict.*src\/server.js: 1 line added, 1 removed.*called delete now/s);

  expect(await verifyUpgrade(world, mr, registry)).toBe('PASS');
  await world.sweep();
  expect(mr.merged).toBe(false);
  expect(mr.notes('executor').at(-1)!.body).toMatch(/needs approval.*ai-gate-repair-acme.* pushed to it too/s);
  return mr;
}
