import { describe, expect, it } from 'vitest';
import { BASE_TESTS, failing, junit, skipped, testJob } from '../../kit/scenario.ts';
import { SOURCE, sharedWorld } from './kit.ts';

const { world, check, open, checkJobs } = sharedWorld();
const RED = [testJob([...BASE_TESTS, failing('pays')])];

describe('which pipeline is the evidence', () => {
  it("trap 1: head_pipeline right after a push is the previous commit's", async () => {
    const mr = await open(['tests_pass', 'no_migrations']);
    await mr.runPipeline();
    await mr.push({ 'src/cart.js': 'broken' });
    expect(await check(mr)).toMatchObject({ results: ['stale', 'verified'], decision: 'wait', head: mr.sha });
  });

  it('trap 10: a green pipeline that is external, a flow’s or started with variables is no evidence', async () => {
    const mr = await open(['tests_pass']);
    await mr.runPipeline({ kind: 'duo_workflow', jobs: [testJob()] });
    await mr.runPipeline({ kind: 'branch', source: 'api', variables: { SKIP_SLOW: '1' } });
    await mr.runPipeline({ kind: 'external', jobs: [{ name: 'test' }] });
    expect(await check(mr)).toMatchObject({
      results: ['unverifiable'],
      codes: expect.arrayContaining(['pipeline_missing']),
    });
  });

  it('trap 11: a commit status does not stand in for the job of its name', async () => {
    const mr = await open(['tests_pass', 'job_passes: audit']);
    await mr.runPipeline({ kind: 'branch', jobs: RED });
    expect((await world.api('agent', 'POST', `statuses/${mr.sha}`, { state: 'success', name: 'audit' })).status).toBe(
      201,
    );
    await mr.runPipeline({ kind: 'external', jobs: [{ name: 'test' }] });
    expect((await check(mr)).results).toEqual(['contradicted', 'unverifiable']);
  });

  it("trap 10: a fork's pipeline is no evidence", async () => {
    const mr = await world.openMr({ files: SOURCE, claims: ['tests_pass', 'only_touches: src'], fork: true });
    await mr.runPipeline({ kind: 'fork' });
    const { claim, results } = await check(mr);
    expect(results).toEqual(['unverifiable', 'verified']);
    expect(claim.tests_pass!.reason).toContain('fork');
  });

  it('trap 10: a branch twin with fewer jobs adds its own and hides none', async () => {
    const mr = await open(['tests_pass', 'lint_clean']);
    await mr.runPipeline({ jobs: RED });
    await mr.runPipeline({ kind: 'branch', jobs: [{ name: 'lint' }, testJob()] });
    expect(await check(mr)).toMatchObject({ results: ['contradicted', 'verified'], decision: 'blocked' });
  });

  it('trap 9: a merged-results pipeline counts for the head that it merged, and no later one', async () => {
    const mr = await open(['tests_pass: 3']);
    const { sha } = await mr.runPipeline({ kind: 'merged_results' });
    expect(sha).not.toBe(mr.sha);
    expect((await check(mr)).results).toEqual(['verified']);
    await mr.push({ 'src/cart.js': 'broken' });
    expect((await check(mr)).results).toEqual(['stale']);
  });
});

describe('trap 13: a green pipeline is not a passed job', () => {
  it('when the job failed under allow_failure, is manual or is absent', async () => {
    const { results, claim } = await checkJobs(
      ['lint_clean', 'build_passes', 'job_passes: audit'],
      [
        testJob(),
        { name: 'lint', status: 'failed', allowFailure: true },
        { name: 'build', status: 'manual', allowFailure: true },
      ],
    );
    expect(results).toEqual(['unverifiable', 'unverifiable', 'unverifiable']);
    expect(claim.lint_clean!.evidence).toEqual([
      { message: 'job lint failed under allow_failure', url: expect.stringContaining('/-/jobs/') },
    ]);
  });

  it('when the tests are in a child pipeline that nobody awaits', async () => {
    const mr = await open(['tests_pass']);
    const pipeline = await mr.runPipeline({
      jobs: [{ name: 'backend', child: [{ name: 'test', status: 'running' }] }],
    });
    expect((await world.api('executor', 'GET', `pipelines/${pipeline.id}`)).body.status).toBe('success');
    expect(await check(mr)).toMatchObject({ results: ['unverifiable'], decision: 'wait' });
    await pipeline.updateJob('test', RED[0]!);
    const { claim, decision } = await check(mr);
    expect([decision, claim.tests_pass!.reason]).toEqual(['blocked', '1 of 4 tests failed']);
  });

  it("and a runner's failure is not a failed test", async () => {
    const jobs = [{ name: 'test', status: 'failed', failureReason: 'runner_system_failure' }];
    expect(await checkJobs(['tests_pass'], jobs)).toMatchObject({ results: ['unverifiable'], decision: 'wait' });
  });
});

describe('trap 14: no failed test is not a pass', () => {
  const shard = (...tests) => ({ reports: { junit: junit(tests) } });

  it.each([
    ['no report, where the base has one', [{ name: 'test' }], /no JUnit report/],
    ['an expired report', [testJob(BASE_TESTS, { expired: true })], /expired/],
    [
      'a suite_error',
      [{ name: 'test', reports: { junit: [junit([failing('a')]), '<testsuite><'] } }],
      /could not read/,
    ],
    ['a shard that left no report', [{ name: 'test', parallel: [shard(...BASE_TESTS), {}] }], /test 2\/2.*partial/],
    ['every test skipped', [testJob(BASE_TESTS.map(skipped))], /skipped/],
  ])('with %s', async (_, jobs, reason) => {
    expect((await checkJobs(['tests_pass'], jobs)).claim.tests_pass).toMatchObject({
      verdict: 'unverifiable',
      reason: expect.stringMatching(reason),
    });
  });

  it('with only an error_count', async () => {
    const jobs = [testJob([...BASE_TESTS, { name: 'pays', status: 'error' }], { status: 'success' })];
    expect((await checkJobs(['tests_pass'], jobs)).results).toEqual(['contradicted']);
  });

  it('but whole shards add up, and lose no test of an unsharded base', async () => {
    const [first, ...rest] = BASE_TESTS;
    const jobs = [{ name: 'test', parallel: [shard(first), shard(...rest, 'pays')] }];
    expect(await checkJobs(['tests_pass: 4', 'tests_added'], jobs)).toMatchObject({
      results: ['verified', 'verified'],
      fired: [],
    });
  });
});

describe('jobs whose names end in brackets', () => {
  const job = (name: string, tests, more = {}) => testJob(tests, { name, ...more });

  it.each([
    ['plain jobs', [job('test [unit]', BASE_TESTS), job('test [e2e] 1/1', ['pays'])]],
    ['matrix jobs', [job('test: [a]', BASE_TESTS, { matrix: true }), job('test: [b]', ['pays'], { matrix: true })]],
  ])('keep their tests as %s', async (_, jobs) => {
    expect(await checkJobs(['tests_pass: 4'], jobs)).toMatchObject({ results: ['verified'], fired: [] });
  });

  it.each([
    { allowFailure: true, verdict: 'unverifiable' },
    { allowFailure: false, verdict: 'contradicted' },
  ])('share a suite, whose failure under allow_failure: $allowFailure is $verdict', async ({ verdict, ...more }) => {
    const jobs = [job('test [stable]', BASE_TESTS), job('test [next]', [failing('pays')], more)];
    expect((await checkJobs(['tests_pass'], jobs)).results).toEqual([verdict]);
  });
});

it('trap 15: a failure that was retried to green is said', async () => {
  const mr = await open(['tests_pass']);
  await mr.runPipeline({ jobs: RED });
  await mr.retryJob('test', testJob());
  expect((await check(mr)).claim.tests_pass).toMatchObject({
    verdict: 'verified',
    reason: expect.stringContaining('after a retry'),
    evidence: expect.arrayContaining([expect.objectContaining({ message: 'job test passed after 1 failed attempt' })]),
  });
});

it('trap 16: a higher count of tests is not a test added', async () => {
  const jobs = [testJob(), testJob(BASE_TESTS, { name: 'test-windows' })];
  expect((await checkJobs(['tests_added'], jobs)).results).toEqual(['contradicted']);
});

// These move the default branch, so they come last.
describe('the baseline', () => {
  const MORE = [testJob([...BASE_TESTS, 'pays'])];

  it('trap 12: is the pipeline that ran the tests, not the newer schedule', async () => {
    await world.runPipeline({ source: 'schedule', jobs: [{ name: 'permit:merge' }] });
    await world.runPipeline({ jobs: [{ name: 'pages' }] });
    const { claim, fired } = await checkJobs(
      ['tests_added'],
      [testJob([...BASE_TESTS.slice(1), { name: 'pays', classname: 'till' }])],
    );
    expect(claim.tests_added).toMatchObject({ verdict: 'verified', evidence: [{ message: 'new: till › pays' }] });
    expect(fired).toEqual(['tests_vanished']);
  });

  it("trap 9: of merged results is the target's commit, whose tests are not the agent's", async () => {
    const mr = await open(['tests_added', 'tests_pass: 3']);
    await world.commit({ 'test/pay.test.js': 'pays' }, { jobs: MORE });
    await mr.runPipeline({ kind: 'merged_results', jobs: MORE });
    const { claim } = await check(mr);
    expect(claim.tests_added).toMatchObject({
      verdict: 'contradicted',
      excuse: expect.stringContaining('newer commits'),
    });
    expect(claim.tests_pass!.verdict).toBe('verified');
  });

  it('trap 16: may be missing, and then old tests do not look new', async () => {
    await world.commit({ 'README.md': 'No pipeline ran for this.' });
    const { results, notices } = await checkJobs(['tests_added', 'tests_pass'], MORE);
    expect(results).toEqual(['unverifiable', 'verified']);
    expect(notices).toEqual([expect.stringContaining('compared with those of')]);
  });

  it('passes over a run whose report has expired for one that still has it', async () => {
    await world.runPipeline({ source: 'web' });
    await world.runPipeline({ jobs: [testJob(BASE_TESTS, { expired: true })] });
    expect((await checkJobs(['tests_added'], MORE)).results).toEqual(['verified']);
  });
});
