import { readdirSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { Verification } from '../../../src/core/model/verification.ts';
import { verifyLocal } from '../../../src/features/verify/local.ts';
import { permit } from '../../kit/cli.ts';
import { type Files, makeRepo, tempDir } from '../../kit/repo.ts';
import { BASE_TESTS, failing, junit } from '../../kit/scenario.ts';
import { listen } from '../../stand-in/server/dispatch.ts';

const claiming = (...claims: string[]) => `Change\n\n## Claims\n\n${claims.map((claim) => `- ${claim}\n`).join('')}`;
const reportsOf = (xml: string) => tempDir({ 'junit.xml': xml });
const GREEN = junit(BASE_TESTS);

function branchWith(files: Files, message: string, onMain: Files = {}) {
  const repo = makeRepo({ 'src/cart.js': 'export const total = 1;\n', ...onMain });
  repo.branch();
  return { ...repo, head: repo.commit(files, message) };
}

/** No test changes this one. */
const shop = branchWith({ 'src/cart.js': 'export const total = 2;\n' }, claiming('tests_pass', 'only_touches: src/**'));
const verify = (args: string[], input?: string) => permit(['verify', ...args], { cwd: shop.dir, input });

describe('the command', () => {
  it('prints each claim with its evidence, then the decision and the next step, with no colour in a pipe', async () => {
    const reports = reportsOf(GREEN);
    const { code, stdout } = await permit(['verify', '--reports', reports], { cwd: join(shop.dir, 'src') });
    expect(stdout.split('\n')).toEqual([
      `${shop.base.slice(0, 8)}..${shop.head.slice(0, 8)} · backend`,
      '',
      '✓ verified     tests_pass            3 tests passed, none failed',
      `    report: ${reports}`,
      '✓ verified     only_touches: src/**  1 changed path, none outside',
      '',
      'The reports are taken on your word: nothing ties them to these commits.',
      '',
      'Decision: needs_approval',
      '  - an agent with no record is assisted',
      'Where to look:',
      '  - it adds 1 product line',
      `  - tests are not shown to exercise it: ${reports} holds no coverage report`,
      'Next: A person has to review the change and approve it.',
      '',
    ]);
    expect(code).toBe(0);
  });

  it('exits 2 on a contradiction, and its JSON keeps to the schema', async () => {
    const { code, json } = await verify(['--json', '--reports', reportsOf(junit([failing('pays')]))]);
    expect(Verification.parse(json())).toEqual(json());
    expect([code, json()]).toMatchObject([2, { base: shop.base, head: shop.head, dirty: false, decision: 'blocked' }]);
  });

  it('exits 6 when all is verified and a guard fired', async () => {
    const reports = ['--reports', reportsOf(junit(BASE_TESTS.slice(1))), '--base-reports', reportsOf(GREEN)];
    const { code, json } = await verify(['--json', '--claims', '-', ...reports], claiming('tests_pass: 2'));
    expect([code, json().guards]).toMatchObject([6, [{ guard: 'tests_vanished' }]]);
  });

  it('judges uncommitted work, less its own inputs, and writes nothing', async () => {
    const { dir, write } = branchWith({ 'docs/a.md': 'A\n' }, 'Add a page');
    write({ 'src/new.js': 'new', 'out/junit.xml': GREEN, 'claims.md': claiming('docs_only') });
    const stored = () => readdirSync(join(dir, '.git'), { recursive: true }).sort();
    const before = stored();
    const { json } = await permit(['verify', '--json', '--claims', 'claims.md', '--reports', 'out'], { cwd: dir });
    expect(json()).toMatchObject({
      dirty: true,
      claims: [{ verdict: 'contradicted', evidence: [{ file: 'src/new.js' }] }],
    });
    expect(stored()).toEqual(before);
  });
});

describe('what is compared', () => {
  it('is the merge base and the head, under the policy of the default branch', async () => {
    const { dir, git, commit, write, base } = branchWith(
      { 'src/pay.js': 'pay', '.permit/policy.yml': 'categories: { mine: { paths: src } }' },
      claiming('no_migrations'),
    );
    git('switch', 'main');
    commit({ 'db/migrate/1_add.rb': 'add', '.permit/policy.yml': 'categories: { billing: { paths: src/pay.js } }' });
    write({ 'db/migrate/2_add.rb': 'not committed' });
    expect(await verifyLocal({ repo: dir, head: 'work' })).toMatchObject({
      base,
      dirty: false,
      categories: ['permit', 'billing'],
      claims: [{ verdict: 'verified' }],
    });
  });

  it("takes the newest commit's word, and adds up the paths that the commits name", async () => {
    const { dir, commit } = branchWith({ 'src/a.js': 'a' }, claiming('tests_pass: 2', 'only_touches: src'));
    commit({ 'docs/a.md': 'A' }, claiming('tests_pass: 3', 'only_touches: docs'));
    expect((await verifyLocal({ repo: dir, reports: reportsOf(GREEN) })).claims).toMatchObject([
      { argument: '3', verdict: 'verified' },
      { argument: 'docs, src', verdict: 'verified' },
    ]);
  });

  it('is said when it is nothing', async () => {
    expect(await verifyLocal({ repo: shop.dir, base: 'HEAD', claims: claiming('no_migrations') })).toMatchObject({
      claims: [{ verdict: 'unverifiable' }],
      notices: [expect.stringContaining('--base')],
    });
  });
});

describe('bad input', () => {
  const expectFailure = ({ code, stdout, stderr }, exit: number, message: RegExp) => {
    expect({ code, stdout, stderr }).toEqual({
      code: exit,
      stdout: '',
      stderr: expect.stringMatching(/^permit: .*\n$/),
    });
    expect(stderr).toMatch(message);
  };

  it('no Claims section is no pass', async () => {
    const { code, stdout } = await verify(['--claims', '-'], 'Rounds the total.');
    expect([code, stdout]).toEqual([3, expect.stringMatching(/there is no Claims section.*Next: .*heading Claims/s)]);
  });

  it('a cut-off report is no pass, even beside a whole one', async () => {
    const { code, stdout } = await verify(['--reports', tempDir({ 'a.xml': GREEN, 'b.xml': GREEN.slice(0, -20) })]);
    expect([code, stdout]).toEqual([3, expect.stringMatching(/unverifiable tests_pass .*b\.xml.*cut off\. Generate/)]);
  });

  it.each([
    [['--base', 'mian'], 1, /Revision mian names no commit.*spelling/],
    [['--reports', 'nowhere'], 1, /no file or directory nowhere.*--reports/],
    [['--claims', 'nowhere.md'], 1, /Cannot read nowhere\.md.*Check the path/],
    [['https://gitlab.example.com/a/b/-/merge_requests/1', '--base-reports', 'x'], 1, /--base-reports is for a local/],
  ])('%j exits %i', async (args, exit, message) => expectFailure(await verify(args), exit, message));

  it('a shallow clone is told how to deepen', async () => {
    const { git } = makeRepo();
    const clone = (...more: string[]) => {
      const dir = tempDir();
      git('clone', '--depth=1', ...more, pathToFileURL(shop.dir).href, dir);
      return dir;
    };
    expectFailure(await verify(['--repo', clone(), '--base', 'HEAD~1']), 5, /shallow clone.*git fetch --unshallow/);
    await expect(verifyLocal({ repo: clone('--no-single-branch'), base: 'origin/main' })).rejects.toThrow(
      /lacks the merge base.*--unshallow/,
    );
    const inCi = clone();
    git('-C', inCi, 'remote', 'set-head', 'origin', '--delete');
    await expect(verifyLocal({ repo: inCi })).rejects.toThrow(/lacks the default branch.*--unshallow/);
  });

  it('a 401, and then no network, name the cause and never the token', async () => {
    const { server, url, close } = await listen();
    server.on('request', (_, response) => response.writeHead(401).end());
    const env = { GITLAB_HOST: url, GITLAB_TOKEN: 'the-token' };
    const run = () => permit(['verify', `${url}/a/b/-/merge_requests/1`], { env });
    const refused = await run();
    await close();
    const unreached = await run();
    expectFailure(refused, 5, /answered 401.*GITLAB_TOKEN is valid/);
    expectFailure(unreached, 5, /Could not reach .*ECONNREFUSED.*Check the address/);
    expect(refused.stderr + unreached.stderr).not.toContain('the-token');
  });

  it.each([
    ['no repository', () => ({ repo: tempDir() }), /not in a git repository.*--repo/],
    ['an option for a revision', () => ({ head: '--all' }), /names no commit/],
    ['a wrong policy', () => ({ policy: join(tempDir({ p: '\nmod: observe' }), 'p') }), /p:2: mod: .*nearest: mode/],
  ])('%s is refused', async (_, options, message) => {
    await expect(verifyLocal({ repo: shop.dir, ...options() })).rejects.toThrow(message);
  });

  it('a report over the size limit is refused unread', async () => {
    const reports = reportsOf(GREEN);
    truncateSync(join(reports, 'junit.xml'), 201 * 2 ** 20);
    await expect(verifyLocal({ repo: shop.dir, reports })).rejects.toThrow(/junit\.xml is over the limit of 200 MB/);
  });

  it.each([
    ['nests too deep', `${'<testsuite>'.repeat(100_000)}`, /limit of 200 levels/],
    ['is empty', '', /is empty/],
    ['expands entities', '<!DOCTYPE t [<!ENTITY a "b">]><testsuite name="&a;"/>', /entity of its own/],
    ['hides failures in its header', GREEN.replace('tests="3"', 'failures="1"'), /counts failures/],
  ])('a report that %s settles nothing', async (_, xml, reason) => {
    const { claims } = await verifyLocal({ repo: shop.dir, reports: reportsOf(xml) });
    expect(claims[0]).toMatchObject({ verdict: 'unverifiable', reason: expect.stringMatching(reason) });
  });

  it('claims over the limit are not read in part', async () => {
    const { claims, reasons } = await verifyLocal({
      repo: shop.dir,
      claims: claiming(...Array(101).fill('docs_only')),
    });
    expect([claims, reasons[0]]).toMatchObject([[], { code: 'no_claims', message: expect.stringContaining('limit') }]);
  });
});
