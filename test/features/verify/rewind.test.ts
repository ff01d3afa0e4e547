import { expect, it } from 'vitest';
import { verifyRequest } from '../../../src/features/verify/request.ts';
import { startExecutorWorld } from '../../kit/executor.ts';

it('gives no hands-off verdict from a ledger that was rewound', async ({ onTestFinished }) => {
  const world = await startExecutorWorld({ quickFetch: true });
  onTestFinished(world.close);
  await world.earn('hands_off', ['docs']);
  const mr = await world.openMr({ files: { 'docs/a.md': 'A\n' }, claims: ['docs_only'] });
  const verify = () => verifyRequest(mr.url, { env: world.env('reviewer') });
  expect((await verify()).decision).toBe('ready');

  const before = world.tip('permit/ledger')!;
  await world.earn('supervised', ['tests']);
  await world.git('update-ref', 'refs/heads/permit/ledger', before);
  expect(await verify()).toMatchObject({
    decision: 'wait',
    reasons: [{ code: 'frozen', message: expect.stringContaining('was rewound') }],
  });
});
