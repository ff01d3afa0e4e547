import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { dashboard } from '../../../src/features/dashboard/build.ts';
import { permit } from '../../kit/cli.ts';
import { tempDir } from '../../kit/repo.ts';
import { notesOn, startWatchedWorld } from './kit.ts';

it('goes from an issue to its note, then through a 502, silence, a wrong commit and recovery on one issue', async () => {
  const world = await startWatchedWorld({ incidentAfter: '0.2s' });
  const { site, gitlab } = world;
  const run = (...args: string[]) => permit(args, { env: { ...world.executorEnv, CI_PROJECT_PATH: 'acme/shop' } });
  await world.earn('hands_off');
  const asked = world.openIssue('Round the totals');
  const mr = await world.greenMr({
    title: 'Round totals @owner /close <b>',
    description: `Closes #${asked.iid}\n\n## Claims\n- tests_pass\n- coverage_not_lower`,
    claims: undefined,
  });
  await world.sweep();
  expect(mr.merged).toBe(true);

  expect(await world.deployed()).toMatchObject({ status: 'pending', expected: mr.landed });
  expect(notesOn(asked)).toEqual([]);
  site.answerWith((response) => {
    response.writeHead(502).end();
    site.serve(mr.landed!.slice(0, 10));
  });
  const mentions = gitlab.mentions.length;
  const live = await run('deployed', '--expected', mr.landed!, '--wait', '1m');
  expect(live).toMatchObject({ code: 0, stdout: expect.stringContaining('Wrote a note on issue #1') });
  const [note] = notesOn(asked);
  expect(note).toMatch(/At \d{4}-\d\d-\d\d [\d:]{8} UTC, \[the running instance\]/);
  expect(note).toContain('**verified** `tests_pass`');
  expect(note).toContain('**unverifiable** `coverage_not_lower`');
  expect(note).toContain('By `agent` at `hands_off`. Merged hands-off');
  expect([gitlab.mentions.length, gitlab.quickActions]).toEqual([mentions, []]);

  gitlab.clearLog();
  expect(await world.deployed()).toMatchObject({ status: 'live', actions: [] });
  expect(await world.monitor()).toMatchObject({ status: 'healthy', actions: [] });
  expect(gitlab.writes()).toEqual([]);

  site.fail(502);
  expect(await run('monitor')).toMatchObject({ code: 2, stdout: expect.stringContaining('HTTP 502') });
  const held = await world.greenMr();
  expect((await world.sweep()).visited).toMatchObject([{ decision: 'needs_approval', merged: false }]);
  site.hangUp();
  await world.monitor();
  expect(await world.monitor()).toMatchObject({ status: 'incident', actions: [] });
  site.serve(world.base);
  expect(await world.deployed()).toMatchObject({ status: 'pending', actions: [] });
  expect(await world.monitor()).toMatchObject({ status: 'incident', last: { symptom: 'wrong_commit' } });
  site.serve(mr.landed!);
  expect(await world.monitor()).toMatchObject({ status: 'recovered', issue: { iid: 2 } });

  const [, incident, ...more] = world.project.issues;
  expect(more).toEqual([]);
  expect(incident).toMatchObject({ state: 'closed', description: expect.stringMatching(/From .* UTC: HTTP 502/) });
  expect(notesOn(incident!)).toEqual([
    expect.stringContaining('no answer'),
    expect.stringContaining('where the ledger names'),
    expect.stringContaining('Recovered'),
  ]);
  await world.sweep();
  expect(held.merged).toBe(true);
  expect(notesOn(asked)).toHaveLength(1);
  const board = await dashboard({ url: world.projectUrl, env: world.executorEnv, out: tempDir() });
  expect(board).toMatchObject({ openFrom: 'gitlab', waiting: 0, problems: [] });
  expect(readFileSync(board.index, 'utf8')).toMatch(/Deployments.*!1<.*Incidents.*HTTP 502.*Recovered.*Issue #2/s);
  expect(JSON.stringify(site.requests)).not.toMatch(new RegExp(`authorization|token|${world.token('executor')}`, 'i'));
});
