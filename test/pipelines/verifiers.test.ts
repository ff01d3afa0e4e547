import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { readVerdictLines } from '../../src/core/formats/verdict-log.ts';
import { verifyRequest } from '../../src/features/verify/request.ts';
import { ROOT } from '../kit/cli.ts';
import { type MrHandle, startWorld, testJob, type World } from '../kit/scenario.ts';
import { commitFiles } from '../stand-in/services/commits.ts';
import { dependingOn, FLAKY_SETTINGS, LIBRARY, LOOSENED_TEST, policyWith, SHOP, STEADY } from '../verifiers/shop.ts';
import { serveRegistry } from '../verifiers/upgrade/packages.ts';
import { listCi, type RanJob, runCi } from './kit.ts';

const shipped = (path: string) => readFileSync(join(ROOT, path), 'utf8');
const ciFile = (inputs = {}) =>
  stringify({
    include: [{ local: '.permit/ci/verify.yml', inputs }, { local: '.permit/ci/monitor.yml' }],
    default: { before_script: ['exit 9'] },
    deploy: { script: 'true', rules: [{ if: '$CI_COMMIT_TAG' }] },
  });

let world: World;
let registry: Awaited<ReturnType<typeof serveRegistry>>;
let variables: Record<string, string>;

beforeAll(async () => {
  // The version that the package depends on, standing for the installed compiler: a pin that drifts finds nothing.
  const typescript = `typescript@${JSON.parse(shipped('package.json')).dependencies.typescript}`;
  const compiler = JSON.stringify(createRequire(import.meta.url).resolve('typescript'));
  registry = await serveRegistry(
    { ...LIBRARY, [typescript]: { 'index.js': `module.exports = require(${compiler});` } },
    'token',
  );
  variables = registry.settings('token');
  world = await startWorld({
    files: {
      ...SHOP,
      '.gitlab-ci.yml': ciFile(),
      '.permit/ci/verify.yml': shipped('templates/verify.yml'),
      '.permit/ci/monitor.yml': shipped('templates/monitor.yml'),
      '.permit/policy.yml': policyWith({
        flaky: { ...FLAKY_SETTINGS, quarantined: ['sh cart.sh'] },
        proof: { command: 'node test/fee.js' },
      }),
    },
  });
  await commitFiles(world.gitlab, world.project, world.users.maintainer, {
    branch: 'permit/executor',
    message: 'Install',
    files: { 'permit.mjs': shipped('dist/bundle/permit.mjs') },
  });
});
afterAll(() => Promise.all([world.close(), registry.close()]));

const outcomes = ({ log }: RanJob) => readVerdictLines(log).verdicts.map((each) => `${each.verifier} ${each.outcome}`);

async function verified(mr: MrHandle, jobs: RanJob[]) {
  await mr.runPipeline({ jobs: [testJob(), ...jobs] });
  return verifyRequest(mr.url, { env: world.env('executor') });
}

it('lets a person approve a fix that weakens its test', async () => {
  const files = { 'cart.sh': STEADY, 'test/cart.test.js': LOOSENED_TEST };
  const mr = await world.openMr({ files, claims: ['tests_pass', 'flaky_fixed'] });
  const { jobs, job } = await runCi(world, { mr, depth: 0 });
  expect(jobs).toMatchObject([{ name: 'verdict-gate:verify', exitCode: 6, allowFailure: true }]);
  const saved = JSON.parse(job('verdict-gate:verify').paths['permit-verdicts/flaky.json']!.toString());
  expect(saved).toMatchObject({ base: world.base, head: mr.sha, guards: [{ guard: 'tests_weakened' }] });
  expect(await verified(mr, jobs)).toMatchObject({
    decision: 'needs_approval',
    verdicts: [{ verifier: 'flaky', outcome: 'PASS' }],
  });
});

it('fails a breaking upgrade and a placebo, whatever policy the change brings', async () => {
  const mr = await world.openMr({
    labels: ['verdict::flaky', 'verdict:upgrade'],
    files: {
      'package.json': dependingOn('2.0.0'),
      '.permit/policy.yml': policyWith({ flaky: { command: 'true' }, upgrade: { exclude: ['src/**'] } }),
    },
  });
  const ran = (await runCi(world, { mr, depth: 0, variables })).job('verdict-gate:verify');
  expect(outcomes(ran)).toEqual(['upgrade FAIL', 'flaky FAIL']);
  expect(ran).toMatchObject({ exitCode: 2, allowFailure: false, log: expect.stringContaining('src/app.js:2') });
});

it('shares the runs among parallel jobs, and gives one verdict', async () => {
  const files = { 'cart.sh': STEADY, '.gitlab-ci.yml': ciFile({ 'flaky-jobs': 2, always: 'api,i18n' }) };
  const mr = await world.openMr({ files, branch: 'fix/flaky-cart', claims: ['flaky_fixed'] });
  const { jobs, job } = await runCi(world, { mr, depth: 0 });
  expect(jobs.map(({ status }) => status)).toEqual(['success', 'success', 'success']);
  expect(jobs.flatMap(outcomes)).toEqual(['flaky PASS']);
  expect(job('verdict-gate:verify').log).toContain('{"shards":2}');
  expect((await verified(mr, jobs)).claims).toMatchObject([{ claim: 'flaky_fixed', verdict: 'verified' }]);
});

it.each([1, 2])('proves a code change that asks for nothing, in %i jobs', async (count) => {
  const files = {
    'src/fee.js': 'module.exports = (total) => total * 2;\n',
    'test/fee.js': "require('assert').strictEqual(require('../src/fee.js')(3), 6);\n",
    ...(count > 1 && { '.gitlab-ci.yml': ciFile({ 'proof-jobs': count }) }),
  };
  const mr = await world.openMr({ files, claims: ['tests_pass'] });
  const { jobs } = await runCi(world, { mr, depth: 0 });
  expect([jobs.length, ...jobs.flatMap(outcomes)]).toEqual([count > 1 ? count + 1 : 1, 'proof PASS']);
  expect((await verified(mr, jobs)).tested).toMatchObject({ reason: expect.stringContaining('caught 3 of 3') });
});

it('adds no job to a merge request that calls for no verifier', async () => {
  const mr = await world.openMr({
    files: { 'README.md': '# Shop\n' },
    claims: ['docs_only', 'no_api_change'],
    labels: ['docs'],
  });
  expect(await listCi(world, { mr })).toEqual([]);
});

it("adds no job to a fork's pipeline, which may lack the tool's branch and is no evidence", async () => {
  const files = { '.gitlab-ci.yml': ciFile({ 'flaky-jobs': 2, 'proof-jobs': 2 }) };
  const mr = await world.openMr({ files, branch: 'fix/flaky-in-a-fork', fork: true });
  const inFork = { CI_PROJECT_ID: String(mr.state.sourceProject.id) };
  expect(await listCi(world, { mr, variables: inFork })).toEqual([]);
  expect(await listCi(world, { mr })).toContain('verdict-gate:verify');
});

it('adds the job for a claim about the API where there are requests to replay', async () => {
  const mr = await world.openMr({ files: { 'api.http': 'GET /cart\n' }, claims: ['no_breaking_api_change'] });
  expect(await listCi(world, { mr })).toEqual(['verdict-gate:verify']);
});

it('measures the quarantine and the outdated dependencies on a schedule', async () => {
  const { jobs } = await runCi(world, { source: 'schedule', variables });
  expect(jobs).toMatchObject([{ name: 'verdict-gate:monitor', exitCode: 2, allowFailure: true }]);
  expect(outcomes(jobs[0]!)).toEqual(['upgrade FAIL', 'quarantine FAIL']);
  expect(Object.keys(jobs[0]!.paths).sort()).toEqual([
    'permit-verdicts/quarantine.json',
    'permit-verdicts/upgrade.json',
  ]);
});
