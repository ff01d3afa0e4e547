import { expect, it } from 'vitest';
import { BASE_TESTS, failing, testJob } from '../../kit/scenario.ts';
import { sharedWorld } from './kit.ts';

const BUILD = { name: 'build' };
const { world, check, open, checkJobs } = sharedWorld({
  baseJobs: [testJob(), BUILD],
  files: { '.permit/policy.yml': 'version: 1\nagents:\n  agent:\n    accounts: [agent]\n' },
});
const red = (name) => [testJob([...BASE_TESTS, failing(name)])];
const excuseOf = async (mr) => (await check(mr)).claims[0]!.excuse;

it('blocks jobs that died in a download, and contradicts one that failed at its work', async () => {
  const died = { status: 'failed', log: '$ npm ci\nnpm error code E503\n' };
  const jobs = [
    { name: 'test', ...died },
    { ...BUILD, ...died },
  ];
  expect(await checkJobs(['tests_pass', 'build_passes', 'coverage_not_lower'], jobs)).toMatchObject({
    decision: 'blocked',
    results: ['unverifiable', 'unverifiable', 'unverifiable'],
  });
  const { claim } = await checkJobs(['build_passes'], [{ ...BUILD, status: 'failed', log: 'error TS2322' }]);
  expect([claim.build_passes!.verdict, claim.build_passes!.excuse]).toEqual(['contradicted', undefined]);
});

it('calls a person for a job that may fail and passed on the base', async () => {
  const jobs = [testJob([...BASE_TESTS, failing('pays')], { allowFailure: true })];
  expect(await checkJobs(['no_migrations'], jobs)).toMatchObject({
    decision: 'needs_approval',
    codes: expect.arrayContaining(['allowed_failure']),
  });
});

// These move the default branch.
it("excuses a test that fails in a nightly run or on the target's tip, and not one mended before the base", async () => {
  const [nightly, onTip] = [await open(['tests_pass']), await open(['tests_pass'])];
  await nightly.runPipeline({ jobs: red('pays') });
  await onTip.runPipeline({ jobs: red('ships') });
  await world.runPipeline({ source: 'schedule', jobs: red('pays') });
  expect([await excuseOf(nightly), await excuseOf(onTip)]).toEqual([expect.stringContaining('target'), undefined]);
  await world.commit({ 'src/ship.js': 'a' }, { jobs: red('ships') });
  expect(await excuseOf(onTip)).toContain('target');

  await world.commit({ 'src/ship.js': 'b' }, { jobs: [testJob()] });
  const later = await open(['tests_pass']);
  await later.runPipeline({ jobs: red('ships') });
  expect(await excuseOf(later)).toBeUndefined();
});

it('tells a branch stacked on a squashed one to rebase, and holds it to its own commits', async () => {
  const lower = { 'src/lower.js': 'one\ntwo\nthree\n', 'package.json': '{"dependencies":{"left-pad":"1.0.0"}}\n' };
  const mr = await open([], lower);
  await mr.push({ 'docs/upper.md': 'Upper\n' });
  await mr.edit({ claims: ['docs_only', 'only_touches: docs/**', 'no_new_dependencies', 'no_migrations'] });
  expect((await check(mr)).claims.map(({ excuse }) => excuse)).toEqual(Array(4).fill(undefined));

  await world.commit({ ...lower, 'src/lower.js': 'one\ntwo\nthree\namended\n' }, { jobs: [testJob()] });
  const { decision, next, claims } = await check(mr);
  expect([decision, next]).toEqual(['blocked', expect.stringMatching(/^Rebase/)]);
  expect(claims.map(({ excuse }) => excuse?.includes('squash'))).toEqual([true, true, true, undefined]);

  await mr.edit({ claims: ['only_touches: test/**'] });
  expect(await check(mr)).toMatchObject({ results: ['contradicted'], claims: [{ excuse: undefined }] });
});

it('compares the tests with those of the nearest ancestor that has a report', async () => {
  await world.commit({ 'src/a.js': 'a' }, { jobs: [{ name: 'test', status: 'failed' }] });
  await world.commit({ 'README.md': 'No pipeline ran for this.' });
  expect((await checkJobs(['tests_pass'], [testJob(BASE_TESTS.slice(0, 1))])).fired).toEqual(['tests_vanished']);
  expect((await checkJobs(['tests_pass'], [{ name: 'test' }])).results).toEqual(['unverifiable']);
  expect(await checkJobs(['tests_pass'], [testJob()])).toMatchObject({ results: ['verified'], fired: [] });
});
