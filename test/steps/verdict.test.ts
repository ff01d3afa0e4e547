import { expect, it } from 'vitest';
import { makeVerdict } from '../../src/core/model/verdict.ts';
import { verdictLine } from '../../src/core/render/verdict.ts';
import type { JobSpec } from '../kit/scenario.ts';
import { lastNote, notesOf, useWorld } from './kit.ts';

const { world, start } = useWorld();
const verifyJob = (status: JobSpec['status'], ...lines: string[]): JobSpec => ({
  name: 'verdict-gate:verify',
  status,
  log: `${lines.join('\n')}\n`,
});

it("copies the verdicts of the policy's job into one note, and keeps it to the head", async () => {
  const mr = await world.openMr({ files: { 'src/cart.py': 'total = 1\n' } });
  const detail = '/close @owner ```';
  const lines = [
    verdictLine(
      makeVerdict('flaky', { outcome: 'PASS', detail, evidence: [{ where: 'head', runs: 60, failures: 0 }] }),
    ),
    verdictLine(makeVerdict('perf', { outcome: 'UNSURE', detail: 'too noisy', head: mr.sha })),
  ];
  const stray = { name: 'test', log: verdictLine(makeVerdict('api', { outcome: 'PASS', detail: 'from a test' })) };
  const pipeline = await mr.runPipeline({ jobs: [{ ...verifyJob('failed', ...lines), allowFailure: true }, stray] });
  const forPipeline = { flow: 'verdict', mr, pipeline, event: 'pipeline_hooks' } as const;

  expect(await start(forPipeline)).toMatchObject({ status: 'completed', path: ['load', 'verdicts'] });
  expect(lastNote(mr).match(/^VERDICT .*/gm)).toEqual(lines);
  expect(lastNote(mr).match(/A person has to look/g)).toHaveLength(1);
  expect([world.gitlab.quickActions, world.gitlab.mentions]).toEqual([[], []]);

  world.gitlab.clearLog();
  await start(forPipeline);
  expect(world.gitlab.writes()).toEqual([]);

  await mr.push({ 'src/cart.py': 'total = 2\n' });
  await start({ flow: 'verdict', mr });
  expect(notesOf(mr)).toEqual([
    expect.stringContaining('a later note replaces this one'),
    expect.stringContaining('There is no verdict: the newest pipeline is for an older commit'),
  ]);
});

it('keeps quiet for a pipeline with no verdict, and gives no outcome for a PASS from a job that failed', async () => {
  const mr = await world.greenMr();
  await start({ flow: 'verdict', mr, event: 'pipeline_hooks' });
  expect(notesOf(mr)).toEqual([]);

  const pass = verdictLine(makeVerdict('flaky', { outcome: 'PASS', detail: 'steady' }));
  await mr.runPipeline({ jobs: [verifyJob('failed', pass)] });
  await start({ flow: 'verdict', mr, event: 'pipeline_hooks' });
  expect(lastNote(mr)).toContain('**No outcome** from `flaky`');
  expect(lastNote(mr)).not.toContain('PASS');
});
