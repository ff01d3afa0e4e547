import { expect, it } from 'vitest';
import { entries } from '../../kit/ledger.ts';
import { notesOn, startWatchedWorld } from './kit.ts';

it('tells an issue once across a lost answer, and records a rollback only when a person names it', async () => {
  const world = await startWatchedWorld();
  const { site, gitlab } = world;
  const asked = world.openIssue('Round the totals');
  const mr = await world.openMr({ files: { 'src/total.py': 'total = 1\n' }, description: `Closes #${asked.iid}` });
  await mr.mergeByHand();
  await world.append(entries.verification(mr.iid));
  await world.append(entries.approval(mr.iid));
  await world.append(entries.merge(mr.iid, { commit: mr.landed, approvals: [1], mergedAt: new Date().toISOString() }));
  site.serve(mr.landed!);

  gitlab.clearLog();
  expect((await world.deployed({ dryRun: true })).actions).toMatchObject([{ action: 'note' }, { action: 'record' }]);
  expect(gitlab.writes()).toEqual([]);

  gitlab.fail({ method: 'POST', path: '/notes' }, { with: 'drop', when: 'after' });
  await expect(world.deployed()).rejects.toMatchObject({ code: 'NETWORK' });
  expect(await world.deployed()).toMatchObject({ status: 'live', actions: [{ mergeRequests: [mr.iid] }] });
  expect(notesOn(asked)).toEqual([expect.stringContaining('Approved by `maintainer` in GitLab')]);

  site.serve(world.base);
  expect(await world.deployed({ expected: mr.landed })).toMatchObject({ status: 'missed', actions: [] });
  expect(await world.deployed({ expected: world.base })).toMatchObject({ actions: [{ commit: world.base }] });
});

it('calls neither a deployment nor a blip an incident, and keeps to one issue where it may not close it', async () => {
  const world = await startWatchedWorld({ deployTimeout: '20m' });
  const { site, gitlab, project } = world;
  site.fail(503);
  expect(await world.monitor()).toMatchObject({ status: 'deploying', actions: [] });

  await world.setPolicy({ production: { ...world.production, deployTimeout: '0s', incidentAfter: '1m' } });
  site.answerWith((response) => {
    response.destroy();
    site.serve(world.base);
  });
  expect(await world.monitor()).toMatchObject({ status: 'healthy', actions: [] });

  await world.setPolicy({ production: { ...world.production, deployTimeout: '0s' } });
  site.fail(503);
  gitlab.fail({ method: 'POST', path: '/issues' }, { with: 'drop', when: 'after' });
  await expect(world.monitor()).rejects.toMatchObject({ code: 'NETWORK' });
  expect(await world.bodies('incident')).toMatchObject([{ seen: 'HTTP 503' }]);

  site.serve(world.base);
  gitlab.fail({ method: 'PUT', path: '/issues/1' }, { with: 403 });
  expect(await world.monitor()).toMatchObject({ status: 'recovered', warnings: [expect.stringContaining('close')] });
  expect(project.issues).toMatchObject([{ state: 'opened' }]);
  expect(notesOn(project.issues[0]!)).toEqual([expect.stringContaining('Recovered')]);
});
