import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { commitFiles, pushRef } from '../../../src/io/git/commit-files.ts';
import { fetchLedger } from '../../../src/io/ledger/store.ts';
import { bareRepo, busyHistory, entries } from '../../kit/ledger.ts';
import { writeFiles } from '../../kit/repo.ts';
import { scene } from './scene.ts';

const ref = 'refs/heads/work';

function hook({ gitDir }: { gitDir: string }, name: string, script: string) {
  writeFiles(gitDir, { [`hooks/${name}`]: `#!/bin/sh\n${script}\n` });
  chmodSync(join(gitDir, 'hooks', name), 0o755);
}

/** A hook's parent is the server's end of this one push. */
const HANG_UP_ONCE = '[ -e hung-up ] || { touch hung-up; kill -9 $PPID; }';

describe('commitFiles', () => {
  it("keeps the parent's files, takes any name and bytes, and leaves no ref", async () => {
    const repo = bareRepo();
    const odd = 'a dir/"é"\\\n.txt';
    const parent = await commitFiles(repo, { files: { kept: 'é', changed: '1' }, message: 'Première' });
    const commit = await commitFiles(repo, {
      parent,
      files: { changed: new Uint8Array([0, 255]), [odd]: '' },
      message: 'Next',
    });
    expect(repo.git('ls-tree', '-rz', '--format=%(objectsize)', commit).split('\0')).toEqual(['0', '2', '2', '']);
    expect(repo.git('cat-file', '-t', `${commit}:${odd}`)).toBe('blob');
    expect(repo.git('log', '--format=%s', commit)).toBe('Next\nPremière');
    expect(repo.git('for-each-ref')).toBe('');
  });
});

describe('pushRef', () => {
  it('replaces or deletes only what the lease names', async () => {
    const [repo, server] = [bareRepo(), bareRepo()];
    const orphan = (message: string) => commitFiles(repo, { files: {}, message });
    const [one, other] = [await orphan('One'), await orphan('Other')];
    const push = (commit: string | undefined, lease?: string) =>
      pushRef(repo, { remote: server.gitDir, ref, commit, lease });
    expect([await push(one, ''), await push(other), await push(other, ''), await push(undefined, other)]).toEqual([
      'pushed',
      ...Array(3).fill('rejected'),
    ]);
    expect([await push(other, one), await push(undefined, other)]).toEqual(['pushed', 'pushed']);
    expect(server.git('for-each-ref')).toBe('');
  });

  it("passes on the server's reason for a refusal", async () => {
    const { remote, open } = await scene();
    hook(remote, 'pre-receive', 'echo "GitLab: You are not allowed to push code to protected branches."; exit 1');
    await expect((await open()).append(entries.merge(1))).rejects.toMatchObject({
      code: 'FORBIDDEN',
      message: expect.stringContaining('not allowed to push code'),
    });
  });

  it('tells a missing repository from a missing ledger', async () => {
    const repo = bareRepo();
    expect(await fetchLedger({ repo, remote: bareRepo().gitDir })).toBeUndefined();
    await expect(fetchLedger({ repo, remote: join(repo.gitDir, 'none') })).rejects.toMatchObject({ code: 'NOT_FOUND' });
  });
});

describe('an append whose answer is lost', () => {
  it.each([
    ['a hang-up before it lands', 'pre-receive', HANG_UP_ONCE, undefined],
    ['a hang-up after it landed', 'reference-transaction', `[ "$1" != committed ] || ${HANG_UP_ONCE}`, undefined],
    ['a timeout after it landed', 'post-receive', 'sleep 4', 1500],
  ])('is recorded once: %s', async (_name, name, script, pushTimeoutMs) => {
    const { remote, open, read } = await scene(busyHistory(2));
    hook(remote, name, script);
    // A revoke with no inbox id is never taken for a repeat.
    const record = await (await open({ pushTimeoutMs })).append(entries.revoke());
    expect((await read()).records.slice(2)).toEqual([record]);
  });

  it('is found under a later commit', async () => {
    const [repo, server] = [bareRepo(), bareRepo()];
    const next = `git -c user.name=T -c user.email=t@example.com commit-tree -p ${ref} -m Next '${ref}^{tree}'`;
    const script = `[ "$1" != committed ] || [ -e hung-up ] || { touch hung-up; git update-ref ${ref} $(${next}); kill -9 $PPID; }`;
    hook(server, 'reference-transaction', script);
    const commit = await commitFiles(repo, { files: {}, message: 'Mine' });
    expect(await pushRef(repo, { remote: server.gitDir, ref, commit })).toBe('pushed');
    expect(server.git('log', '--format=%s', ref)).toBe('Next\nMine');
  });

  it('fails when the server never answers', async () => {
    const { remote, open, read } = await scene(busyHistory(2));
    hook(remote, 'pre-receive', 'kill -9 $PPID');
    const writer = await open();
    await expect(writer.append(entries.revoke())).rejects.toMatchObject({ code: 'NETWORK' });
    expect([writer.records.length, (await read()).records.length]).toEqual([2, 2]);
  });
});
