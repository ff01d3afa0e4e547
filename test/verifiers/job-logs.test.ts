import { afterAll, beforeAll, expect, it } from 'vitest';
import { makeVerdict, type Outcome, type Verdict } from '../../src/core/model/verdict.ts';
import { verdictLine } from '../../src/core/render/verdict.ts';
import { verifyRequest } from '../../src/features/verify/request.ts';
import { type ExecutorWorld, startExecutorWorld } from '../kit/executor.ts';
import { type JobSpec, type MrHandle, testJob } from '../kit/scenario.ts';
import { contract } from './shop.ts';

let world: ExecutorWorld;
let mr: MrHandle;
beforeAll(async () => {
  world = await startExecutorWorld({
    quickFetch: true,
    files: { 'openapi.yml': contract('/cart') },
    switches: { traceLimit: 20_000 },
  });
  await world.earn('hands_off', ['backend']);
  mr = await world.openMr({ files: { 'src/cart.py': 'total = 3\n' }, claims: ['tests_pass', 'flaky_fixed'] });
});
afterAll(() => world.close());

const said = (outcome: Outcome, more: Partial<Verdict> = {}, verifier: string = 'flaky') => ({
  ...makeVerdict(verifier, { outcome, detail: 'As measured' }),
  ...more,
});
const lines = (...verdicts: Verdict[]) => verdicts.map((verdict) => `A report\n${verdictLine(verdict)}\n`).join('');
const job = (log: string, more: Partial<JobSpec> = {}): JobSpec => ({ name: 'verdict-gate:verify', log, ...more });
const failed = { status: 'failed' };
const allowed = { status: 'failed', allowFailure: true };
const guards = [{ guard: 'tests_weakened', reason: 'an assertion was loosened', file: 'test/cart.py', line: 2 }];
const pass = lines(said('PASS'));
const flood = 'output\n'.repeat(3000);

async function verified(request: MrHandle, jobs: JobSpec[]) {
  await request.runPipeline({ jobs: [testJob(), ...jobs] });
  return verifyRequest(request.url, { env: world.env('executor') });
}

it.each<[string, JobSpec[], string, string, string?]>([
  ['a PASS', [job(pass)], 'verified', 'ready'],
  ['a guarded PASS', [job(lines(said('PASS', { guards })), allowed)], 'verified', 'needs_approval'],
  ['UNSURE', [job(lines(said('UNSURE')), allowed)], 'unverifiable', 'needs_approval', 'verdict_unsure'],
  ['a FAIL', [job(lines(said('FAIL')), failed)], 'contradicted', 'blocked', 'verdict_fail'],
  ['BROKEN', [job(lines(said('BROKEN')), allowed)], 'unverifiable', 'blocked', 'verdict_broken'],
  [
    'a FAIL that no claim names',
    [job(pass + lines(said('FAIL', {}, 'perf')), allowed)],
    'verified',
    'blocked',
    'verdict_fail',
  ],
  ['a PASS that judged nothing', [job(lines(said('PASS', { vacuous: true })))], 'unverifiable', 'ready'],
  ['a PASS from another job', [job(pass, { name: 'notes' })], 'unverifiable', 'ready'],
  ['a PASS in a job that failed', [job(pass, allowed)], 'unverifiable', 'needs_approval', 'verdict_unsure'],
  ['a PASS printed before the FAIL', [job(pass + lines(said('FAIL')), allowed)], 'unverifiable', 'needs_approval'],
  ['a PASS for another commit', [job(lines(said('PASS', { head: 'f'.repeat(40) })))], 'unverifiable', 'needs_approval'],
  ['a line that breaks the contract', [job(`${pass}VERDICT {}\n`)], 'unverifiable', 'needs_approval'],
  ['a log that is cut off', [job(flood + pass)], 'unverifiable', 'needs_approval'],
  [
    'the artifact of a log that is cut off',
    [job(flood + pass, { paths: { 'permit-verdicts/flaky.json': JSON.stringify(said('PASS')) } })],
    'verified',
    'ready',
  ],
])('%s', async (...[, jobs, claim, decision, reason]) => {
  const verification = await verified(mr, jobs);
  expect([verification.claims[1]!.verdict, verification.decision]).toEqual([claim, decision]);
  if (reason) expect(verification.reasons.map(({ code }) => code)).toContain(reason);
});

it("shows a verifier's guard as a guard of the merge request", async () => {
  expect((await verified(mr, [job(lines(said('PASS', { guards })), allowed)])).guards).toEqual(guards);
});

it('takes no word for what it can compute from the files', async () => {
  const breaking = await world.openMr({
    files: { 'openapi.yml': contract('/basket') },
    claims: ['no_breaking_api_change'],
  });
  expect(await verified(breaking, [job(lines(said('PASS', {}, 'api')))])).toMatchObject({
    decision: 'blocked',
    claims: [{ verdict: 'contradicted' }, { claim: 'tests_pass', source: 'required' }],
  });
  await breaking.close();
});

it('demotes for a FAIL that was read from the code, and not for one that was measured', async () => {
  await verified(mr, [job(lines(said('FAIL')), failed)]);
  await world.sweep();
  expect([mr.merged, await world.levelOf('backend')]).toEqual([false, 'hands_off']);
  const upgrade = await world.greenMr({ claims: ['upgrade_safe'] });
  await upgrade.runPipeline({ jobs: [testJob(), job(lines(said('FAIL', {}, 'upgrade')), failed)] });
  await world.sweep();
  expect(await world.levelOf('backend')).toBe('assisted');
});
