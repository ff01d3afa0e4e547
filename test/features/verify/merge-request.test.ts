import { describe, expect, it } from 'vitest';
import { verifyRequest } from '../../../src/features/verify/request.ts';
import { permit } from '../../kit/cli.ts';
import { testJob } from '../../kit/scenario.ts';
import { SOURCE, sharedWorld } from './kit.ts';

const { world, check, open, checkJobs } = sharedWorld({
  quickFetch: false,
  files: { 'README.md': '# Shop\n', 'src/old.js': 'export const old = 1;\n', 'run.sh': 'true\n' },
});
const placesIn = ({ claims }) => claims[0].evidence.map(({ file }) => file).sort();

describe('the diff', () => {
  it("trap 19: is whole past GitLab's pages and limits, with renames, modes, links and submodules", async () => {
    world.gitlab.switches.diffMaxFiles = 25;
    const pages = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`docs/${n}.md`, `Page ${n}\n`]));
    const mr = await open(['only_touches: docs/**'], {
      ...pages,
      'src/old.js': null,
      'docs/old.js': 'export const old = 1;\n',
      'run.sh': { content: 'true\n', mode: '100755' },
      link: { content: '/etc', mode: '120000' },
      vendor: { content: 'c'.repeat(40), mode: '160000' },
    });
    expect(placesIn(await check(mr))).toEqual(['link', 'run.sh', 'src/old.js', 'vendor']);
  });

  it('trap 20: is read where GitLab shows none: too large, binary, or hidden by attributes', async () => {
    const packages = JSON.stringify({ description: 'x'.repeat(300_000), dependencies: { 'left-pad': '1' } }, null, 2);
    const mr = await open(['only_touches: .gitattributes, package.json', 'no_new_dependencies'], {
      '.gitattributes': '* -diff\n',
      'package.json': packages,
      'tool.bin': Buffer.from([0, 1, 2]),
    });
    expect((await check(mr)).claims).toMatchObject([
      { verdict: 'contradicted', evidence: [{ file: 'tool.bin' }] },
      { verdict: 'contradicted', evidence: [{ file: 'package.json', line: 4 }] },
    ]);
  });

  it('trap 21: stays with one head when a push lands during the work', async () => {
    const mr = await open(['docs_only'], { 'docs/a.md': 'A\n' });
    const { sha } = mr;
    world.gitlab.after({ path: `merge_requests/${mr.iid}` }, () => mr.push(SOURCE));
    expect(await check(mr)).toMatchObject({ head: sha, results: ['verified'], decision: 'wait' });
  });

  it('trap 21: is not final while GitLab has yet to see a push', async () => {
    const mr = await open(['docs_only'], { 'docs/a.md': 'A\n' });
    world.gitlab.hold('refresh');
    await mr.push(SOURCE);
    expect(await check(mr)).toMatchObject({ decision: 'wait', codes: expect.arrayContaining(['preparing']) });
  });

  it('trap 21: is not empty because diff_refs is', async () => {
    const mr = await open(['no_ci_change', 'no_migrations'], { 'db/migrate/1_add.rb': 'add' });
    const { body } = await world.api('executor', 'GET', `merge_requests/${mr.iid}`);
    world.gitlab.fail({ path: `merge_requests/${mr.iid}` }, { with: 200, body: { ...body, diff_refs: null } });
    expect((await check(mr)).claims).toMatchObject([{ verdict: 'verified' }, { verdict: 'contradicted' }]);
  });
});

it('trap 17: a merge request that edits its CI file is guarded, and its own policy is not read', async () => {
  const files = {
    '.gitlab-ci.yml': 'test:\n  script: npm test || true\n',
    '.permit/policy.yml': 'jobs:\n  tests: [noop]\n',
  };
  const jobs = [{ name: 'noop' }, testJob(undefined, { status: 'failed' })];
  expect(await checkJobs(['tests_pass'], jobs, files)).toMatchObject({
    results: ['contradicted'],
    fired: expect.arrayContaining(['evidence_changed']),
  });
});

describe('access', () => {
  const failure = (url: string, env: NodeJS.ProcessEnv) =>
    verifyRequest(url, { env }).then(
      () => 'no failure',
      ({ code, message }) => `${code}: ${message}`,
    );

  it('names the cause and the next step when it is refused', async () => {
    const { url } = await open(['docs_only']);
    const { GITLAB_HOST } = world.env('executor');
    expect(await failure(url, { GITLAB_HOST, GITLAB_TOKEN: 'expired' })).toMatch(/^UNAUTHORIZED: .*401.*GITLAB_TOKEN/);
    expect(await failure(url, { GITLAB_HOST })).toMatch(/^NOT_FOUND: .*Set GITLAB_TOKEN/);
    expect(await failure(`${url}999`, world.env('executor'))).toMatch(/^NOT_FOUND: .*Check the address/);
    expect(await failure(world.projectUrl, world.env('executor'))).toMatch(/^USAGE: .*merge_requests/);
    world.gitlab.fail({ kind: 'git', times: 9 }, { with: 401 });
    expect(await failure(url, world.env('executor'))).toMatch(/^GIT_FAILED: .*read_repository/);
  });

  it('sends the token to the configured host alone', async () => {
    const { url } = await open(['docs_only']);
    world.gitlab.clearLog();
    const env = { ...world.env('executor'), GITLAB_HOST: world.gitlab.storageUrl };
    expect(await failure(url, env)).toContain(`set GITLAB_HOST=${world.gitlab.url}`);
    expect(world.gitlab.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });

  it('needs no token for a public project', async () => {
    const open = await world.addProject({ path: 'acme/open', settings: { visibility: 'public' } });
    const mr = await open.openMr({ files: SOURCE, claims: ['tests_pass: 3'] });
    await mr.runPipeline();
    const { claims } = await verifyRequest(`${mr.url}/diffs?view=inline#note_1`, { env: {} });
    expect(claims).toMatchObject([{ verdict: 'verified' }]);
  });

  it('goes through a proxy when one is set, for the API and for git', async () => {
    const mr = await open(['docs_only'], { 'docs/a.md': 'A\n' });
    const proxy = await world.gitlab.startProxy();
    world.gitlab.clearLog();
    const { code, json } = await permit(['verify', mr.url, '--json'], {
      env: { ...world.env('executor'), ...proxy.env },
    });
    expect([code, json().mergeRequest.iid]).toEqual([0, mr.iid]);
    expect(proxy.requests.some(({ target }) => target.includes('git-upload-pack'))).toBe(true);
    expect(proxy.requests.some(({ method, target }) => method === 'CONNECT' || target.includes('/api/v4/'))).toBe(true);
  });
});
