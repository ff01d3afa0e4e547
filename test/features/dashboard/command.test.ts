import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { dashboard } from '../../../src/features/dashboard/build.ts';
import { permit } from '../../kit/cli.ts';
import { bareRepo, buildLedger, busyHistory, entries, policyFile } from '../../kit/ledger.ts';
import { tempDir, writeFiles } from '../../kit/repo.ts';
import { scene } from '../ledger/scene.ts';

const policy = policyFile();
const read = (dir, name = 'index.html') => readFileSync(join(dir, name), 'utf8');
let repo;
beforeAll(async () => {
  repo = (await buildLedger([...busyHistory(240), entries.verification(900, { decision: 'needs_approval' })])).gitDir;
});
const build = (out, more = {}) => dashboard({ repo, policy, out, ...more });

it('builds from the command line, into a directory that it makes', async () => {
  const out = join(tempDir(), 'public/agents');
  const { code, stdout } = await permit(['dashboard', '--repo', repo, '--policy', policy, '--out', out]);
  expect(code).toBe(0);
  expect(stdout).toContain(
    `Wrote 10 pages from 241 records: ${out}/index.html\nWaiting for a person: 1, by the ledger`,
  );
  expect(readdirSync(out)).toEqual(
    expect.arrayContaining(['agent-coder.html', 'merge-requests.html', 'merge-requests-2.html']),
  );
  expect(read(out)).toContain('The hash chain, every signature and every commit.');
});

it('writes nothing in a dry run', async () => {
  const out = tempDir();
  const result = await permit(['dashboard', '--repo', repo, '--policy', policy, '--out', out, '--dry-run', '--json']);
  expect(result.json()).toMatchObject({ schema: 'permit-dashboard/1', dryRun: true, waiting: 1, checked: 'full' });
  expect(readdirSync(out)).toEqual([]);
});

it('tells a project with no ledger how to start', async () => {
  const out = tempDir();
  expect(await build(out, { repo: bareRepo().gitDir })).toMatchObject({ records: 0, tip: undefined });
  expect(read(out)).toContain('How to get the first record');
  expect(read(out)).not.toContain('No problem found');
});

it('shows a damaged ledger, and counts only the records before the damage', async () => {
  const damaged = await scene([entries.merge(1), entries.merge(2)]);
  const commit = await damaged.commit({ 'README.md': 'Hello' });
  const out = tempDir();
  const report = await build(out, { repo: damaged.remote.gitDir });
  expect(report).toMatchObject({ records: 2, problems: [{ code: 'foreign_commit', commit }] });
  expect(read(out)).toContain('Nothing merges until it is sound');
  expect(read(out)).toContain(commit.slice(0, 8));
});

it('says so when a shallow clone cannot be audited in full', async () => {
  const [clone, out] = [bareRepo(), tempDir()];
  clone.git('fetch', '--depth=1', `file://${repo}`, 'permit/ledger:permit/ledger');
  const report = await build(out, { repo: clone.gitDir });
  expect(report).toMatchObject({ records: 241, checked: 'chain', warnings: [expect.stringContaining('--unshallow')] });
  expect(read(out)).toContain('the newest signature of each key');
});

describe('the output directory', () => {
  it('loses its own old pages, and nothing else', async () => {
    const theirs = { 'about.html': 'Ours', 'merge-requests-7.html': 'Ours too', 'docs/index.html': 'Docs' };
    const out = tempDir(theirs);
    await build(out);
    const copies = { 'merge-requests-8.html': read(out, 'merge-requests-2.html'), 'before.html': read(out) };
    writeFiles(out, copies);

    expect(await build(out, { limit: 10 })).toMatchObject({ removed: ['merge-requests-2.html'] });
    for (const [name, text] of Object.entries({ ...theirs, ...copies })) expect(read(out, name)).toBe(text);
    expect(readdirSync(out)).toHaveLength(14);
    expect(read(out, 'merge-requests-1.html')).toContain('These pages hold 10 of 61');
  });

  it('is still its own after a checkout with CRLF', async () => {
    const out = tempDir();
    await build(out);
    writeFiles(out, { 'index.html': read(out).replaceAll('\n', '\r\n') });
    expect((await build(out)).written).toContain('index.html');
  });

  it.each([
    ['another site', (out) => writeFiles(out, { 'index.html': '<h1>Shop</h1>' })],
    ['the same name in another case', (out) => writeFiles(out, { 'Index.HTML': '<h1>Shop</h1>' })],
    ['a directory', (out) => mkdirSync(join(out, 'merge-requests-2.html'))],
    ['a link', (out) => symlinkSync(join(tempDir(), 'elsewhere'), join(out, 'index.html'))],
  ])('is left alone when it holds %s', async (_, fill) => {
    const out = tempDir();
    fill(out);
    const before = readdirSync(out);
    await expect(build(out)).rejects.toMatchObject({ code: 'USAGE', message: expect.stringContaining(before[0]) });
    expect(readdirSync(out)).toEqual(before);
  });

  it('keeps a page that a person has edited', async () => {
    const out = tempDir();
    await build(out);
    const edited = read(out).replace('Who may do what', 'Our agents');
    writeFiles(out, { 'index.html': edited });
    await expect(build(out)).rejects.toThrow('Nothing was written');
    expect(read(out)).toBe(edited);
  });

  it('must be a directory', async () => {
    await expect(build(join(tempDir({ public: 'A file' }), 'public'))).rejects.toThrow('it is not a directory');
    await expect(build('')).rejects.toThrow('--out is empty');
  });
});
