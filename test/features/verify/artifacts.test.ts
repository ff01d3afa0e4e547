import { describe, expect, it } from 'vitest';
import { type JobSpec, testJob } from '../../kit/scenario.ts';
import { sharedWorld } from './kit.ts';

function scanner(type: string, found: [id: string, line: number][], more: Partial<JobSpec> = {}, status = 'success') {
  const vulnerabilities = found.map(([id, start_line]) => ({
    id,
    name: 'A finding',
    severity: 'High',
    identifiers: [{ type: 'rule', name: 'R1', value: 'R1' }],
    location: { file: 'src/cart.js', start_line },
    ...(type === 'secret_detection' && { raw_source_code_extract: 'hunter2-hunter2' }),
  }));
  const text = JSON.stringify({ version: '15.0.7', scan: { type, status }, vulnerabilities });
  return { name: type, allowFailure: true, reports: { [type]: text }, paths: { [`gl-${type}.json`]: text }, ...more };
}

function covering(hits: number[]): JobSpec {
  const lines = hits.map((hit, at) => `<line number="${at + 1}" hits="${hit}"/>`).join('');
  const cobertura = `<coverage line-rate="0"><packages><package><classes><class filename="a.js"><lines>${lines}</lines></class></classes></package></packages></coverage>`;
  return testJob(undefined, { reports: { ...testJob().reports, cobertura } });
}

const { world, check, open, checkJobs } = sharedWorld({
  baseJobs: [covering([1, 1, 0]), scanner('sast', [['old', 3]]), scanner('secret_detection', [])],
});

describe('security reports', () => {
  const CLAIM = ['no_new_vulnerabilities'];

  it.each([
    ['missing', [testJob()], /no security report/],
    ['not left by its job', [{ name: 'sast' }], /left no security report/],
    ['forbidden', [scanner('sast', [], { access: 'none' })], /cannot be read with this token/],
    ['from a failed job', [scanner('sast', [], { status: 'failed' })], /may be partial/],
    ['from a failed scan', [scanner('sast', [], {}, 'failure')], /did not finish/],
    ['cut off', [{ name: 'sast', reports: { sast: '{"vulnerabilities": [' } }], /cut off/],
  ])('trap 22: one that is %s is not clean', async (_, jobs, reason) => {
    expect((await checkJobs(CLAIM, jobs)).claims).toMatchObject([
      { verdict: 'unverifiable', reason: expect.stringMatching(reason) },
    ]);
  });

  it('trap 22: a zip returned for file_type is searched for the report, and is not one itself', async () => {
    world.gitlab.switches.honoursFileType = false;
    const twice: [string, number][] = [
      ['old', 3],
      ['new', 8],
    ];
    expect((await checkJobs(CLAIM, [scanner('sast', twice)])).claims).toMatchObject([
      { verdict: 'contradicted', evidence: [{ file: 'src/cart.js', line: 8 }] },
    ]);
    const unlisted = scanner('sast', twice, { paths: { 'other.json': '[]' } });
    expect((await checkJobs(CLAIM, [unlisted])).claims).toMatchObject([
      { verdict: 'unverifiable', reason: expect.stringContaining('artifacts:paths') },
    ]);
  });

  it('takes a report from the archive when GitLab answers 400 for its type', async () => {
    world.gitlab.switches.undownloadableTypes = ['sast'];
    expect((await checkJobs(CLAIM, [scanner('sast', [['old', 3]])])).results).toEqual(['verified']);
    expect((await checkJobs(CLAIM, [scanner('sast', [], { paths: undefined })])).claims).toMatchObject([
      { verdict: 'unverifiable', reason: expect.stringContaining('artifacts:paths') },
    ]);
  });

  it('trap 23: a finding with another id and line is the old one, and object storage gets no token', async () => {
    expect((await checkJobs(CLAIM, [scanner('sast', [['other', 30]])])).results).toEqual(['verified']);
    const { storageRequests } = world.gitlab;
    expect(storageRequests.length).toBeGreaterThan(0);
    expect(JSON.stringify(storageRequests)).not.toContain(world.token('executor'));
  });

  it("trap 22: a branch pipeline's clean secret scan does not cover earlier pushes", async () => {
    const mr = await open(['no_new_secrets']);
    await mr.push({ 'src/more.js': 'more' });
    await mr.runPipeline({ kind: 'branch', jobs: [scanner('secret_detection', [])] });
    expect((await check(mr)).results).toEqual(['unverifiable']);
    await mr.runPipeline({ jobs: [scanner('secret_detection', [])] });
    expect((await check(mr)).results).toEqual(['verified']);
  });

  it('a new secret is placed, and never printed', async () => {
    const verification = await checkJobs(['no_new_secrets'], [scanner('secret_detection', [['new', 1]])]);
    expect(verification.claims).toMatchObject([
      { verdict: 'contradicted', evidence: [{ file: 'src/cart.js', line: 1 }] },
    ]);
    expect(JSON.stringify(verification)).not.toContain('hunter2');
  });
});

it('coverage comes from the reports of both sides', async () => {
  expect((await checkJobs(['coverage_not_lower'], [covering([1, 0, 0])])).claims).toMatchObject([
    { verdict: 'contradicted', reason: expect.stringContaining('33.33% on head, 66.67% on base') },
  ]);
});

describe('trap 18: VERDICT lines in a log', () => {
  const verdict = (outcome: string, detail = 'measured') => ({
    schema: 'verdict-gate/1',
    verifier: 'flaky',
    outcome,
    detail,
    evidence: [],
    guards: [],
    needs_human: false,
  });
  const line = (outcome: string, detail?: string) => `VERDICT ${JSON.stringify(verdict(outcome, detail))}\n`;
  const verifying = (log: string, more = {}) => [testJob(), { name: 'verdict-gate:verify', log, ...more }];
  const resultOf = async (jobs: JobSpec[]) => (await checkJobs(['flaky_fixed'], jobs)).results[0];

  it("are read behind the runner's header, and across its splits", async () => {
    expect(await resultOf(verifying(line('PASS', 'é'.repeat(4100))))).toBe('verified');
  });

  it.each([
    ['a test job prints one', [testJob(undefined, { log: line('PASS') })]],
    ['there are two', verifying(line('PASS') + line('FAIL'), { status: 'failed' })],
    ["the job's result disagrees", verifying(line('PASS'), { status: 'failed' })],
  ])('are not believed when %s', async (_, jobs) => {
    expect(await resultOf(jobs)).toBe('unverifiable');
  });

  it("give way to the job's artifact when the cap drops the end", async () => {
    world.gitlab.switches.traceLimit = 2000;
    const log = `${line('PASS')}${'noise\n'.repeat(400)}`;
    expect(await resultOf(verifying(log))).toBe('unverifiable');
    const paths = { 'permit-verdicts/flaky.json': JSON.stringify(verdict('FAIL')) };
    expect(await resultOf(verifying(log, { paths, status: 'failed' }))).toBe('contradicted');
  });
});

it('a typical merge request takes at most 20 requests, and writes nothing', async () => {
  const mr = await open(['tests_pass', 'tests_added', 'lint_clean', 'coverage_not_lower', 'only_touches: src/**']);
  await mr.runPipeline({ jobs: [covering([1, 1, 1]), { name: 'lint' }, { name: 'build' }] });
  world.gitlab.clearLog();
  expect((await check(mr)).results).toEqual(['verified', 'contradicted', 'verified', 'verified', 'verified']);
  expect(world.gitlab.apiRequests().length).toBeLessThanOrEqual(20);
  expect(world.gitlab.writes()).toEqual([]);
});
