import { spawnSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { tempDir } from '../kit/repo.ts';
import { lastNote, notesOf, useWorld } from './kit.ts';

const { world, start, inbox } = useWorld();

const READING_THE_REQUEST = { path: /merge_requests\/\d+$/ };

it('a step that is refused or times out says so, in one note for all pipelines', async () => {
  const mr = await world.greenMr();
  const failed = { status: 'error', path: ['load', 'verify', 'failed'] };

  world.gitlab.fail(READING_THE_REQUEST, { with: 403 });
  expect(await start({ mr, event: 'pipeline_hooks' })).toMatchObject(failed);
  expect(lastNote(mr)).toContain('did not finish, and nothing was approved. Cause: GitLab answered 403');

  const late = await start({
    mr,
    event: 'pipeline_hooks',
    onSpawn: (step, _, expire) => step === 'verify' && world.gitlab.before(READING_THE_REQUEST, expire),
  });
  expect(late).toMatchObject(failed);
  expect(late.output('verify')).toBeNull();
  expect(notesOf(mr)).toEqual([expect.stringContaining('ran out of time')]);
});

it('a crash after the approval is told, and nothing is handed off', async () => {
  const mr = await world.greenMr();
  const run = await start({
    mr,
    onSpawn: (step, child) =>
      step === 'record' && world.gitlab.before(READING_THE_REQUEST, () => void child.kill('SIGKILL')),
  });
  await run.approve();

  expect([run.status, ...run.path.slice(-2)]).toEqual(['error', 'record', 'failed']);
  expect(lastNote(mr)).toContain('The approval may not have been recorded. The step crashed');
  expect([inbox('approval', mr), mr.state.labels]).toEqual([[], []]);
});

it('a report that crashed opens no gate', async () => {
  const mr = await world.greenMr();
  const run = await start({ mr, onSpawn: (step, child) => step === 'report' && child.kill('SIGKILL') });

  // Which note it gets turns on whether the kill came before the step's `git init`.
  expect([run.gate, run.path.includes('summary')]).toEqual([undefined, false]);
  expect(lastNote(mr)).toMatch(/The gate could not be opened|Nobody was asked to approve/);
  expect(notesOf(mr)[0]).toContain('The gate of this session is closed');
});

// Every image of a flow has curl. A developer's machine need not.
it.skipIf(spawnSync('curl', ['--version']).error).each([
  { fault: 'no branch permit/executor', flow: 'permit', path: ['load', 'stranded'] },
  { fault: 'steps that cannot start', flow: 'verdict', steps: '{', path: ['load', 'verdicts', 'failed', 'stranded'] },
] as const)('$fault: the merge request is still told, and no other', async ({ flow, steps, path }) => {
  const mr = await world.greenMr();
  const image = steps && tempDir({ 'steps.mjs': steps });
  expect(await start({ mr, flow, image })).toMatchObject({ status: 'error', path });
  expect(notesOf(mr)).toEqual([expect.stringMatching(/^### Permit Gate: the flow failed\n\n.*\n\n.*`permit doctor`/)]);

  const issue = await world.openIssue('The cart is slow');
  world.gitlab.clearLog();
  await start({ issue, flow, image, comment: `"url":"${mr.url}" url\\":\\"${mr.url}` });
  expect(world.gitlab.writes()).toEqual([]);
});
