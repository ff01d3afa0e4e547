import { describe, expect, it, onTestFinished } from 'vitest';
import { startWorld } from '../kit/scenario.ts';

const TRAINS = { merge_pipelines_enabled: true, merge_trains_enabled: true };

/** Two requests from the same base, each with a green pipeline. */
async function start(settings: Record<string, unknown>, second = { 'b.md': 'B\n' } as Record<string, string>) {
  const world = await startWorld({ settings });
  onTestFinished(world.close);
  const [a, b] = [await world.openMr({ files: { 'a.md': 'A\n' } }), await world.openMr({ files: second })];
  for (const mr of [a, b]) await mr.runPipeline();
  const call = (method: string, path: string, body?: object) => world.api('executor', method, path, body);
  return { world, a, b, call };
}

describe('merge trains', () => {
  it('runs each car as whoever added it, on top of those ahead, and merges in order', async () => {
    const { world, a, b, call } = await start({ ...TRAINS, merge_method: 'ff' });
    expect((await call('POST', 'merge_trains/merge_requests/1', { sha: world.base })).status).toBe(409);
    expect((await world.api('agent', 'POST', 'merge_trains/merge_requests/1')).status).toBe(401);
    expect((await call('POST', 'merge_trains/merge_requests/1', { sha: a.sha })).status).toBe(201);
    await b.joinTrain();
    expect([a.car.pipeline.user.username, b.car.result.onto]).toEqual(['executor', a.car.result.commit]);
    await b.finishTrain();
    expect(b.merged).toBe(false);
    await a.finishTrain();
    expect([a.state.mergedBy.username, b.landed]).toEqual(['executor', world.tip()]);
    expect((await call('GET', 'merge_trains?scope=complete')).body).toHaveLength(2);
  });

  it('lets a plain merge jump the queue and restart it, unless trains are enforced', async () => {
    const { world, a, call } = await start({ ...TRAINS, merge_train_enforcement: 'enforce_for_all_users' });
    await a.joinTrain();
    const first = a.car.pipeline;
    const refused = await call('PUT', 'merge_requests/2/merge');
    expect([refused.status, refused.body.message]).toEqual([405, expect.stringContaining('merge train')]);
    world.project.settings.merge_train_enforcement = 'allow_bypass';
    expect((await call('PUT', 'merge_requests/2/merge')).status).toBe(200);
    expect([first.status, a.car.result.onto]).toEqual(['canceled', world.tip()]);
  });

  it('drops a car whose pipeline fails or whose branch moves, and ignores a label', async () => {
    const { world, a, b } = await start(TRAINS);
    for (const mr of [a, b]) await mr.joinTrain();
    await b.edit({ labels: ['do-not-merge'] });
    await a.finishTrain('failed');
    expect(a.systemNotes().at(-1).body).toContain('from the merge train because the pipeline did not succeed');
    expect(b.car.result.onto).toBe(world.base);
    await b.push({ 'c.md': 'C\n' });
    expect(b.car).toBeUndefined();
  });
});

it('requires `squash` in the call where the project requires squashing', async () => {
  const { a, call } = await start({ squash_option: 'always' });
  expect((await call('PUT', 'merge_requests/1/merge')).status).toBe(422);
  expect((await call('PUT', 'merge_requests/1/merge', { squash: true })).body.squash_commit_sha).toBe(
    a.state.squashCommit,
  );
});

it('names what an automatic rebase landed in no field, and runs the next pipeline as the merger', async () => {
  const { world, a, b, call } = await start({ merge_method: 'ff', automatic_rebase_enabled: true });
  await a.mergeByHand();
  const { body } = await call('PUT', 'merge_requests/2/merge');
  expect(body).toMatchObject({ state: 'merged', sha: b.sha, merge_commit_sha: null, squash_commit_sha: null });
  expect(await world.git('rev-list', 'main')).not.toContain(b.sha);
  expect((await world.runPipeline()).state.user.username).toBe('executor');
});

describe('a rebase', () => {
  const progress = 'merge_requests/2?include_rebase_in_progress=true';

  it('comes later, and its pipeline runs as the caller', async () => {
    const { world, a, b, call } = await start({ merge_method: 'ff' });
    await a.mergeByHand();
    world.gitlab.hold('rebase');
    expect((await world.api('reporter', 'PUT', 'merge_requests/2/rebase')).status).toBe(403);
    expect((await call('PUT', 'merge_requests/2/rebase')).status).toBe(202);
    expect((await call('GET', progress)).body).toMatchObject({
      rebase_in_progress: true,
      detailed_merge_status: 'need_rebase',
    });
    await world.gitlab.release('rebase');
    expect((await call('GET', progress)).body.detailed_merge_status).toBe('mergeable');
    expect((await b.runPipeline()).state.user.username).toBe('executor');
  });

  it('tells of a conflict only in `merge_error`', async () => {
    const { a, call } = await start({}, { 'a.md': 'Other\n' });
    await a.mergeByHand();
    expect((await call('PUT', 'merge_requests/2/rebase')).status).toBe(202);
    expect((await call('GET', progress)).body.merge_error).toMatch(/^Rebase failed/);
  });
});
