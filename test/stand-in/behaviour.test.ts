import { gunzipSync } from 'node:zlib';
import { describe, expect, it, onTestFinished } from 'vitest';
import { tempDir } from '../kit/repo.ts';
import { BASE_TESTS, failing, junit, startWorld, testJob } from '../kit/scenario.ts';
import { runGit } from './git.ts';

async function start(options?: Parameters<typeof startWorld>[0]) {
  const world = await startWorld(options);
  onTestFinished(world.close);
  return world;
}

async function clone(remote: string, env = {}) {
  const dir = tempDir();
  const git = (...args: string[]) =>
    runGit(dir, ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...args], '', {
      GIT_TERMINAL_PROMPT: '0',
      ...env,
    });
  return { git, cloned: await git('clone', '--filter=blob:none', remote, '.') };
}

const files = { 'docs/a.md': 'A\n' };

describe('git over HTTP', () => {
  it('turns a push into an event, a version and a note, and keeps the old head', async () => {
    const world = await start();
    const mr = await world.openMr({ files });
    const first = mr.sha;
    const { git } = await clone(world.remote('reviewer'));
    await git('commit', '--allow-empty', '-m', 'Replace');
    expect((await git('push', '--force', 'origin', `HEAD:${mr.branch}`)).code).toBe(0);

    const [event] = (await world.api('executor', 'GET', 'events?action=pushed')).body;
    expect(event).toMatchObject({
      author_username: 'reviewer',
      action_name: 'pushed to',
      push_data: { commit_from: first, commit_to: mr.sha },
    });
    expect(
      (await world.api('flow', 'GET', 'merge_requests/1/versions')).body.map((v: any) => v.head_commit_sha),
    ).toEqual([mr.sha, first]);
    expect(mr.systemNotes()[0]!.body).toMatch(/^added 1 commit\n\n<ul><li>\w{8} - Replace<\/li><\/ul>\n\n\[Compare/);
    expect((await git('fetch', 'origin', first, 'refs/merge-requests/1/head')).code).toBe(0);
    expect(world.gitlab.writes()).toMatchObject([{ kind: 'git', user: 'reviewer' }]);
  });

  it('enforces protection and hidden refs, and makes one event of four new refs', async () => {
    const world = await start();
    await world.commit(files);
    const [developer, maintainer] = [await clone(world.remote('flow')), await clone(world.remote('maintainer'))];
    await developer.git('commit', '--allow-empty', '-m', 'More');
    expect((await developer.git('push')).stderr).toContain('not allowed to push code to protected branches');
    expect((await developer.git('push', 'origin', 'HEAD:refs/merge-requests/1/head')).stderr).toContain('hidden ref');
    expect((await maintainer.git('push', '--force', 'origin', 'HEAD~:main')).stderr).toContain(
      'not allowed to force push',
    );
    await maintainer.git('commit', '--allow-empty', '-m', 'Onward');
    expect((await maintainer.git('push')).code).toBe(0);

    world.gitlab.hold('events');
    await developer.git('push', 'origin', ...['a', 'b', 'c', 'd'].map((name) => `HEAD:refs/heads/${name}`));
    expect(world.project.events).toHaveLength(3);
    await world.gitlab.release('events');
    expect(world.project.events.slice(3)).toMatchObject([
      { push_data: { ref: null, commit_to: null, commit_count: 0, ref_count: 4 } },
    ]);
    expect((await clone(world.repoUrl)).cloned.code).toBe(128);
  });
});

describe('merging', () => {
  it('answers with each status code', async () => {
    const world = await start();
    const mr = await world.openMr({ files, draft: true });
    const rival = await world.openMr({ files: { 'docs/a.md': 'B\n' } });
    const put = async (who: string, iid: number, sha: string) =>
      (await world.api(who, 'PUT', `merge_requests/${iid}/merge`, { sha })).status;
    expect([await put('executor', 9, mr.sha), await put('flow', 1, mr.sha), await put('reviewer', 1, mr.sha)]).toEqual([
      404, 403, 401,
    ]);
    expect([await put('executor', 1, world.base), await put('executor', 1, mr.sha)]).toEqual([409, 405]);
    await mr.markReady();
    mr.state.failNextMerge = 'A hook refused it';
    expect([
      await put('executor', 1, mr.sha),
      await put('executor', 1, mr.sha),
      await put('executor', 1, mr.sha),
    ]).toEqual([422, 200, 405]);
    expect(await world.git('log', '-1', '--format=%P', 'main')).toBe(`${world.base} ${mr.sha}`);
    expect((await world.api('flow', 'GET', `merge_requests/${rival.iid}`)).body.detailed_merge_status).toBe('conflict');

    await world.revert(mr);
    expect(await world.readFile('docs/a.md')).toBeUndefined();
    expect(await world.git('log', '-1', '--format=%b', 'main')).toBe('This reverts merge request !1');
  });

  it('fast-forwards only after a rebase, and squashes', async () => {
    const world = await start({ settings: { merge_method: 'ff' } });
    const mr = await world.openMr({ files });
    await mr.push({ 'docs/b.md': 'B\n' });
    const tip = await world.commit({ 'c.txt': 'C\n' });
    await expect(mr.mergeByHand()).rejects.toThrow('405');
    await mr.rebase();
    await mr.mergeByHand('maintainer', { squash: true });
    expect([mr.state.mergeCommit, mr.landed]).toEqual([undefined, world.tip()]);
    expect(await world.git('log', '-1', '--format=%P', 'main')).toBe(tip);
    expect(await world.git('ls-tree', '-r', '--name-only', 'main')).toBe('README.md\nc.txt\ndocs/a.md\ndocs/b.md');
  });

  it('auto-merges at once with no pipeline, and otherwise when it passes', async () => {
    const world = await start();
    const [bare, waiting] = [await world.openMr({ files }), await world.openMr({ files: { b: 'B' }, fork: true })];
    const pipeline = await waiting.runPipeline({ kind: 'merged_results', jobs: [{ name: 'test', status: 'running' }] });
    expect(await world.git('log', '-1', '--format=%P', pipeline.sha)).toBe(`${world.base} ${waiting.sha}`);
    for (const { iid } of [bare, waiting])
      await world.api('executor', 'PUT', `merge_requests/${iid}/merge`, { auto_merge: true });
    expect([bare.merged, waiting.merged]).toEqual([true, false]);
    await pipeline.finish();
    expect(waiting.merged).toBe(true);
  });
});

describe('notes', () => {
  it('runs quick actions and records mentions, outside code and quotes only', async () => {
    const world = await start();
    const mr = await world.openMr({ files });
    const post = (who: string, body: string) => world.api(who, 'POST', 'merge_requests/1/notes', { body });
    await post('executor', '```\n/close\n@owner\n```\n\n> /close\n\n`@owner` a@example.com');
    expect([world.gitlab.quickActions, world.gitlab.mentions]).toEqual([[], []]);
    expect((await post('flow', 'Hi\n/approve')).status).toBe(403);
    expect((await post('flow', '/label ~ready')).status).toBe(202);
    expect((await post('executor', 'Hi @owner\n/CL\rOSE')).body.body).toBe('Hi @owner');
    expect(mr.state).toMatchObject({ state: 'closed', labels: ['ready'] });
    expect(world.gitlab.mentions).toMatchObject([{ username: 'owner', by: 'executor' }]);
  });

  it('leaves the system notes that GitLab does', async () => {
    const world = await start();
    const mr = await world.openMr({ files, draft: true, description: '- [ ] one' });
    await world.setBranch('side', world.base);
    await mr.edit({ description: '- [x] one\n\nAnd more.' });
    await mr.edit({ claims: ['docs_only'] });
    await mr.retarget('side');
    await mr.markReady();
    await mr.approve();
    await mr.unapprove();
    expect(mr.systemNotes().map((note) => note.body)).toEqual([
      'marked the checklist item **one** as completed',
      'changed the description',
      'changed target branch from `main` to `side`',
      'marked this merge request as **ready**',
      'approved this merge request',
      'unapproved this merge request',
    ]);
  });
});

describe('evidence', () => {
  it('builds the test report from the last attempts, shards and children, until they expire', async () => {
    const world = await start();
    const mr = await world.openMr({ files });
    const pipeline = await mr.runPipeline({
      jobs: [
        testJob([failing('pays')]),
        { name: 'unit', parallel: [{ reports: { junit: junit(['a', 'a']) } }, { reports: { junit: junit(['b']) } }] },
        { name: 'cut', reports: { junit: [junit([failing('c')]), '<testsuite>'] } },
        { name: 'more', child: [testJob(['d'], { name: 'e2e' })] },
      ],
    });
    expect(pipeline.state.status).toBe('failed');
    await mr.retryJob('test', testJob());
    const get = async (path: string) => (await world.api('flow', 'GET', `pipelines/${pipeline.id}${path}`)).body;
    const suites = (await get('/test_report')).test_suites.map((suite: any) => [
      suite.name,
      suite.total_count,
      !!suite.suite_error,
    ]);
    expect(suites).toEqual([
      ['unit', 2, false],
      ['cut', 0, true],
      ['test', BASE_TESTS.length, false],
      ['e2e', 1, false],
    ]);
    expect([
      (await get('')).status,
      (await get('/jobs')).length,
      (await get('/jobs?include_retried=true')).length,
    ]).toEqual(['success', 4, 5]);
    pipeline.expireArtifacts();
    expect([(await get('/test_report')).total_count, (await get('/test_report_summary')).total.count]).toEqual([0, 6]);
  });

  it('serves artifacts through object storage, and logs as a runner writes them', async () => {
    const world = await start({
      baseJobs: [
        { name: 'j', paths: { 'out/a.txt': 'A' }, reports: { junit: ['<a/>', '<b/>'] }, log: `${'x'.repeat(9000)}\n` },
      ],
    });
    const get = (path: string, who = 'executor') =>
      world.api(who, 'GET', `jobs/${world.basePipeline.job('j').id}/${path}`);
    expect(gunzipSync((await get('artifacts?file_type=junit')).bytes).toString()).toBe('<a/><b/>');
    expect(world.gitlab.storageRequests).toHaveLength(1);
    expect((await get('artifacts/out/a.txt')).body).toBe('A');
    expect((await get('artifacts', 'flow')).body.error).toBe('insufficient_scope');
    world.gitlab.switches.honoursFileType = false;
    expect((await get('artifacts?file_type=junit')).body).toMatch(/^PK/);
    expect((await get('trace')).body).toMatch(/\n[\dT:.-]{26}Z 01O x{8192}\n[\dT:.-]{26}Z 01O\+x{808}\n/);
  });

  it('drops the files past the diff limit, and pages with links that keep the filters', async () => {
    const world = await start({ switches: { diffMaxFiles: 2 } });
    await world.openMr({ files: { a: 'a\n', b: 'b\n', c: 'c\n' } });
    await world.openManyMrs(120, (index) => ({ files: { [`docs/${index}.md`]: 'A\n' } }));
    expect((await world.api('flow', 'GET', 'merge_requests/1')).body.changes_count).toBe('2+');
    expect((await world.api('flow', 'GET', 'merge_requests/121/diffs')).body).toMatchObject([
      { new_path: 'docs/119.md', diff: '@@ -0,0 +1 @@\n+A\n' },
    ]);
    const { body, headers } = await world.api('flow', 'GET', 'merge_requests?state=opened&per_page=500');
    expect([body.length, body[0].iid, headers.get('x-total')]).toEqual([100, 121, '121']);
    expect(headers.get('link')).toContain('state=opened&per_page=100&page=2>; rel="next"');
  });
});

describe('control', () => {
  it('fails the nth write before or after it takes effect', async () => {
    const world = await start();
    const mr = await world.openMr({ files });
    const post = (body: string) => world.api('executor', 'POST', 'merge_requests/1/notes', { body });
    world.gitlab.fail({ write: true, nth: 1 }, { with: 429, retryAfter: 7 });
    world.gitlab.fail({ write: true, nth: 2 }, { with: 502, when: 'after' });
    world.gitlab.fail({ write: true, nth: 3 }, { with: 'drop', when: 'after' });
    expect((await post('one')).headers.get('retry-after')).toBe('7');
    expect((await post('two')).status).toBe(502);
    await expect(post('three')).rejects.toThrow('fetch failed');
    expect(mr.notes().map((note) => note.body)).toEqual(['two', 'three']);

    const sha = mr.sha;
    world.gitlab.before({ path: '/merge' }, () => mr.push({ late: 'x' }));
    expect((await world.api('executor', 'PUT', 'merge_requests/1/merge', { sha })).status).toBe(409);
  });

  it('lets an MR trail its branch, and dates things in the past', async () => {
    const world = await start();
    const mr = await world.gitlab.clock.backdate(3_600_000, () => world.openMr({ files }));
    expect(Date.now() - Date.parse(mr.state.createdAt)).toBeGreaterThan(3_500_000);
    world.gitlab.hold('refresh');
    const pushed = await mr.push({ b: 'B' });
    expect(mr.sha).not.toBe(pushed);
    await world.gitlab.release('refresh');
    expect(mr.sha).toBe(pushed);
  });

  it('proxies to itself and to no other server', async () => {
    const [world, other] = [await start(), await start()];
    const proxy = await world.gitlab.startProxy();
    expect((await clone(world.remote('agent'), proxy.env)).cloned.code).toBe(0);
    expect((await clone(other.remote('agent'), proxy.env)).cloned.code).toBe(128);
    expect([proxy.requests[0]!.allowed, other.gitlab.requests]).toEqual([true, []]);
  });
});

describe('tokens and set-up', () => {
  it('lets each kind of token through only where GitLab does', async () => {
    const world = await start({ settings: { visibility: 'public' } });
    await world.openMr({ files });
    const offers = [
      { authorization: `Bearer ${world.flowToken()}` },
      { 'job-token': world.jobToken() },
      {},
      { 'private-token': world.token('reporter', ['read_api']) },
      { 'private-token': 'expired' },
    ];
    const statuses = (path: string) =>
      Promise.all(
        offers.map(
          async (headers) =>
            (await fetch(`${world.gitlab.url}/api/v4/projects/acme%2Fshop/${path}`, { headers })).status,
        ),
      );
    expect(await statuses('merge_requests/1/versions')).toEqual([200, 401, 401, 200, 401]);
    expect(await statuses('merge_requests/1/notes')).toEqual([200, 200, 401, 200, 401]);
    expect(await statuses('events')).toEqual([403, 200, 200, 200, 401]);
    expect(await statuses('variables')).toEqual([403, 401, 401, 403, 401]);
    world.project.settings.visibility = 'private';
    expect(await statuses('events')).toEqual([403, 404, 404, 200, 401]);
  });

  it('keeps variables, schedules, triggers and webhooks by their rules', async () => {
    const world = await start();
    const call = (method: string, path: string, body?: object) => world.api('maintainer', method, path, body);
    const variable = { key: 'KEY', masked: true, environment_scope: 'merge' };
    expect((await call('POST', 'variables', { ...variable, value: 'two\nlong lines' })).status).toBe(400);
    expect((await call('POST', 'variables', { ...variable, value: 'one-long-line' })).status).toBe(201);
    expect((await call('POST', 'variables', { ...variable, value: 'one-long-line' })).status).toBe(400);
    const role = async (value: string) =>
      (await call('PUT', '', { ci_pipeline_variables_minimum_override_role: value })).status;
    expect([await role('no_one_allowed'), await role('developer')]).toEqual([200, 400]);

    const schedule = (
      await call('POST', 'pipeline_schedules', { description: 'Hourly', ref: 'main', cron: '0 * * * *' })
    ).body;
    await call('POST', `pipeline_schedules/${schedule.id}/play`);
    const { token } = (await call('POST', 'triggers', { description: 'Wake' })).body;
    const pull = async (body: object) =>
      (await world.api(null, 'POST', `ref/main/trigger/pipeline?token=${token}`, body)).status;
    expect([await pull({ variables: { A: 'b' } }), await pull({})]).toEqual([400, 201]);
    expect(world.project.pipelines.map(({ source }) => source)).toEqual(['push', 'schedule', 'trigger']);

    await call('POST', 'hooks', { url: world.projectUrl, merge_requests_events: true });
    await world.openMr({ files });
    expect(world.gitlab.deliveries.map(({ event }) => event)).toEqual(['push_events', 'merge_requests_events']);
  });

  it('commits through the API, names the Duo session, and makes an external pipeline of a lone status', async () => {
    const world = await start();
    const mr = await world.openMr({ files, by: 'flow', author: 'requester', duoSession: 'developer/v1' });
    const create = {
      branch: mr.branch,
      commit_message: 'Add',
      actions: [{ action: 'create', file_path: 'b', content: 'B' }],
    };
    const commit = async () => (await world.api('flow', 'POST', 'repository/commits', create)).status;
    expect([await commit(), await commit(), await world.readFile('b', mr.sha)]).toEqual([201, 400, 'B']);
    await world.api('agent', 'POST', `statuses/${mr.sha}`, { state: 'success' });
    expect(mr.state.headPipeline).toMatchObject({ source: 'external', status: 'success' });

    const query =
      'query($p: ID!) { project(fullPath: $p) { mergeRequest(iid: "1") { duoWorkflowLinks { nodes { linkType } } } } }';
    const answer = await fetch(`${world.gitlab.url}/api/graphql`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', authorization: `Bearer ${world.token('executor')}` },
      body: JSON.stringify({ query, variables: { p: 'acme/shop' } }),
    });
    expect((await answer.json()).data.project.mergeRequest.duoWorkflowLinks.nodes).toMatchObject([
      { linkType: 'CREATED' },
    ]);
  });
});
