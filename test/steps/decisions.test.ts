import { expect, it } from 'vitest';
import { longTest } from '../kit/long.ts';
import { BASE_TESTS, failing, testJob } from '../kit/scenario.ts';
import { lastNote, notesOf, useWorld } from './kit.ts';

const { world, start, inbox } = useWorld();
const VERIFY_ALONE = { status: 'completed', path: ['load', 'verify'] };

it('ready: hands off with no gate and no model, and merges nothing itself', async () => {
  await world.earn('hands_off', ['docs']);
  const mr = await world.openMr({ files: { 'docs/a.md': 'A\n' }, claims: ['docs_only'], draft: true });
  await world.sweep();
  await mr.markReady();
  const run = await start({ mr, event: 'merge_request_ready' });

  expect(run).toMatchObject({ status: 'completed', path: ['load', 'verify', 'handoff'] });
  expect(lastNote(mr)).toContain('ready to merge');
  expect([mr.state.labels, mr.merged]).toEqual([['permit::handed-off'], false]);
});

it('blocked: says which claim is false, and hands the executor the claims as they read', async () => {
  const mr = await world.openMr({ files: { 'src/cart.py': 'total = 1\n' }, claims: ['tests_pass'] });
  const pipeline = await mr.runPipeline({ jobs: [testJob([...BASE_TESTS, failing('pays')])] });
  const run = await start({ mr, pipeline, event: 'pipeline_hooks', resourceContext: false });

  expect(run).toMatchObject(VERIFY_ALONE);
  expect(run.word('verify')).toBe('blocked');
  expect(lastNote(mr)).toContain('**contradicted** `tests_pass`');
  expect(inbox('verification', mr)).toHaveLength(1);
});

it('wait: says how to start the flow again, and of two sessions for one pipeline only one goes on', async () => {
  const mr = await world.openMr({ files: { 'src/pay.py': 'paid = 1\n' }, claims: ['tests_pass'] });
  await mr.runPipeline({ jobs: [testJob(BASE_TESTS, { status: 'running' })] });
  const run = await start({ mr, event: 'assign_reviewer', goal: 'typed', resourceContext: false });
  expect(run).toMatchObject(VERIFY_ALONE);
  expect(run.word('verify')).toBe('wait');
  expect(lastNote(mr)).toContain('mention `@ai-permit-acme` when the wait is over');

  const pipeline = await mr.runPipeline({ jobs: [testJob()] });
  const both = await Promise.all([1, 2].map(() => start({ mr, pipeline, event: 'pipeline_hooks' })));
  expect(both.map((each) => each.word('verify')).sort()).toEqual(['needs_approval', 'skip']);
  expect(notesOf(mr)).toEqual([expect.stringContaining('needs approval')]);
  expect(world.gitlab.mentions.filter(({ by }) => by === 'ai-permit-acme')).toEqual([]);
});

longTest('an update waits with no gate, unless the executor found that it needs a person', async () => {
  await world.commit({ 'requirements.txt': 'django==4.2.1\n' }, { jobs: [testJob()] });
  // The false claim above is recorded first, or it would take the level away.
  await world.sweep();
  await world.earn('hands_off', ['dependencies']);
  const mr = await world.greenMr({ files: { 'requirements.txt': 'django==4.2.2\n' } });
  await world.sweep();
  expect((await start({ mr })).word('verify')).toBe('wait');

  await mr.push({ 'requirements.txt': 'django==4.2.3\n' }, { by: 'other-agent' });
  await mr.runPipeline({ jobs: [testJob()] });
  await world.sweep();
  expect((await start({ mr })).word('verify')).toBe('needs_approval');
});

it("skip: answers a mention on a person's merge request, and keeps quiet for its pipeline", async () => {
  const mr = await world.greenMr({ by: 'requester', claims: undefined });
  expect(await start({ mr, event: 'pipeline_hooks' })).toMatchObject(VERIFY_ALONE);
  expect(notesOf(mr)).toEqual([]);

  const run = await start({ mr, resourceContext: false });
  expect(run.word('verify')).toBe('skip');
  expect(lastNote(mr)).toContain('left to people');
  expect(inbox('verification', mr)).toEqual([]);
});

it('opens no gate for an account that the policy does not trust, and says so', async () => {
  const account = world.addUser('ai-permit-new', { bot: true });
  const mr = await world.greenMr();
  const run = await start({ mr, account });

  expect(run).toMatchObject(VERIFY_ALONE);
  expect(mr.notes(account).at(-1)!.body).toMatch(/opens no gate: the policy does not list ai-permit-new/);
  expect(inbox('verification', mr)).toEqual([]);
});

it.each(['permit', 'verdict'] as const)(
  '%s: an issue, or a pipeline with no merge request, ends quietly',
  async (flow) => {
    const issue = await world.openIssue('The cart is slow');
    world.gitlab.clearLog();
    for (const about of [{ issue }, { event: 'pipeline_hooks', pipeline: world.basePipeline }] as const) {
      const run = await start({ flow, ...about });
      expect([run.status, run.word(run.path.at(-1)!)]).toEqual(['completed', 'skip']);
    }
    expect(world.gitlab.requests).toEqual([]);
  },
);
