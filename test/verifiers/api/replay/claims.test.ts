import { afterAll, beforeAll, expect, it } from 'vitest';
import { makeVerdict } from '../../../../src/core/model/verdict.ts';
import { verdictLine } from '../../../../src/core/render/verdict.ts';
import { verifyRequest } from '../../../../src/features/verify/request.ts';
import { startWorld, testJob, type World } from '../../../kit/scenario.ts';
import { policyWith } from '../../shop.ts';

let world: World;
beforeAll(async () => {
  const policy = policyWith({ api: { start: 'node server.js', requests: 'api.http' } });
  world = await startWorld({ quickFetch: true, files: { 'server.js': 'serve(1);\n', '.permit/policy.yml': policy } });
});
afterAll(() => world.close());

it("settles the two claims by the job's replay, and not before it", async () => {
  const mr = await world.openMr({
    files: { 'server.js': 'serve(2);\n' },
    claims: ['no_api_change', 'no_breaking_api_change'],
  });
  const claimsAfter = async (...jobs: { name: string; log: string }[]) => {
    await mr.runPipeline({ jobs: [testJob(), ...jobs] });
    return (await verifyRequest(mr.url, { env: world.env('executor') })).claims;
  };
  expect(await claimsAfter()).toMatchObject([{ verdict: 'unverifiable' }, { verdict: 'unverifiable' }]);

  const verdict = makeVerdict('api', {
    outcome: 'PASS',
    detail: '1 additive change.',
    evidence: [{ class: 'additive' }],
  });
  expect(
    await claimsAfter({ name: 'verdict-gate:verify', log: `${verdictLine({ ...verdict, replayed: 5 })}\n` }),
  ).toMatchObject([
    { verdict: 'contradicted', excuse: expect.stringContaining('depend on the data') },
    {
      verdict: 'verified',
      reason: 'the replay of 5 requests shows no breaking change; other requests were not checked',
    },
  ]);
});
