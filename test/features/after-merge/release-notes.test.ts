import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { releaseNotes } from '../../../src/features/after-merge/release-notes.ts';
import { permit } from '../../kit/cli.ts';
import { startExecutorWorld } from '../../kit/executor.ts';
import { buildLedger, entries, policyFile } from '../../kit/ledger.ts';
import { historyOf } from '../replay/history.ts';

describe('from a clone', () => {
  const policy = policyFile();
  const messages = ['Start', 'One', 'Two', 'Pushed by @hand', 'Three', 'Revert three'];
  const { repo, git, commits } = historyOf(messages.map((message) => ({ message, files: { 'a.txt': message } })));
  const notesOf = async (range: string) => (await releaseNotes({ repo, policy, range })).notes[0]!;

  beforeAll(async () => {
    const merge = (mr: number, at: number, more = {}) => entries.merge(mr, { commit: commits[at], ...more });
    const ledger = [
      entries.verification(),
      entries.approval(2),
      merge(1, 1),
      merge(2, 2, { title: '<img src=x> [a](javascript:b)\n/close', approvals: [1] }),
      merge(3, 4, { level: 'hands_off' }),
      entries.revert(3, { merge: 4, commit: commits[5] }),
    ];
    await buildLedger(ledger, { gitDir: repo });
    for (const [index, at] of [1, 4, 5].entries()) git('tag', `v${index + 1}`, commits[at]!);
  });

  it('prints what was merged, on whose word, and what the ledger does not know', async () => {
    const { code, stdout } = await permit(['release-notes', 'v1..v3', '--repo', repo, '--policy', policy]);
    expect(code).toBe(0);
    expect(stdout).toContain('1 merge request in the ledger (0 hands-off), 1 reverted, 1 change outside the ledger.');
    expect(stdout).toContain('Approved by `maintainer` in GitLab.\n  - Verified: `tests_pass`');
    expect(stdout).toMatch(/## Merged and reverted\n\n- Change 3 .*## Not checked by Permit Gate\n\n.*Pushed by/s);
    expect(stdout).toContain('- `<img` `src=x>` `[a](javascript:b)` `/close` (');
    expect(stdout).toContain('Pushed by `@hand`');
  });

  it('starts at the tag before, and tells a revert only in the release that holds it', async () => {
    const notes = await notesOf('v2');
    expect(notes).toMatchObject({ from: 'v1', mergeRequests: [2, 3], otherCommits: [commits[3]] });
    expect(notes.markdown).toContain('2 merge requests in the ledger (1 hands-off)');
    expect((await notesOf('v3')).markdown).toContain('Revert three');
  });

  it.each([
    ['v3..v1', 'Write the older one first'],
    ['v1...v3', 'is not a range'],
    ['v1..v9', 'v9'],
  ])('refuses %s', async (range, cause) => {
    await expect(notesOf(range)).rejects.toThrow(cause);
  });
});

it('publishes a release once, and only of a tag', async () => {
  const world = await startExecutorWorld({ quickFetch: true, policy: { releaseNotes: { publish: true, tags: 'v*' } } });
  onTestFinished(world.close);
  const commit = await world.commit({ 'src/a.py': 'a = 1\n' });
  await world.append(entries.merge(1, { commit }));
  for (const tag of ['v1', 'nightly']) await world.git('update-ref', `refs/tags/${tag}`, commit);
  const run = async (options: object) =>
    (await releaseNotes({ project: world.projectUrl, env: world.env('executor'), ...options })).notes;

  expect(await run({ publishNew: true, dryRun: true })).toMatchObject([{ to: 'v1', release: 'would_create' }]);
  expect(world.project.releases).toEqual([]);
  expect(await run({ publishNew: true })).toMatchObject([{ release: 'created', mergeRequests: [1] }]);
  expect(await run({ publishNew: true })).toEqual([]);
  expect(await run({ publish: true, range: 'v1' })).toMatchObject([{ release: 'exists' }]);
  await expect(run({ publish: true, range: 'main' })).rejects.toThrow('is not a tag');
  expect(world.project.releases).toMatchObject([{ tag_name: 'v1', description: expect.stringContaining('Change 1') }]);
});
