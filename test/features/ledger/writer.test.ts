import { join } from 'node:path';
import { build } from 'esbuild';
import { describe, expect, it } from 'vitest';
import { generateKey, loadSigner } from '../../../src/core/ledger/keys.ts';
import { standingOf } from '../../../src/core/ledger/levels.ts';
import { ofType } from '../../../src/core/model/record.ts';
import { fetchLedger, readLedgerAt } from '../../../src/io/ledger/store.ts';
import { runProgram } from '../../../src/io/system/process.ts';
import { bareRepo, busyHistory, entries, PROJECT, testKey } from '../../kit/ledger.ts';
import { makeRepo, tempDir } from '../../kit/repo.ts';
import { scene } from './scene.ts';

describe('keys', () => {
  it('are one line that GitLab can mask, and survive pasting', () => {
    const { privateKey, publicKey } = generateKey();
    expect(privateKey).toMatch(/^[a-zA-Z0-9_+=/@:.~-]{8,}$/);
    expect(publicKey).toMatch(/^ed25519:[\w-]{43}$/);
    expect(loadSigner(`\uFEFF ${privateKey}\r\n`).publicKey).toBe(publicKey);
    expect(generateKey().privateKey).not.toBe(privateKey);
  });

  it('are refused without being echoed', () => {
    const { privateKey, publicKey } = generateKey();
    expect(() => loadSigner(publicKey)).toThrow('holds a public key');
    expect(() => loadSigner(privateKey.slice(0, -1))).toThrow('is not a signing key');
    expect(() => loadSigner(privateKey.slice(0, -1))).not.toThrow(privateKey.slice(-20, -1));
  });
});

describe('the writer', () => {
  it('starts a ledger, with one commit for each record', async () => {
    const { open, read, remote } = await scene();
    const writer = await open();
    const written = await Promise.all([writer.append(entries.verification(1)), writer.append(entries.merge(1))]);
    expect(written.map(({ seq, type }) => `${seq} ${type}`)).toEqual(['0 verification', '1 merge']);
    expect(await read()).toEqual({ tip: writer.tip, records: written, problems: [] });
    expect(writer.records).toEqual(written);
    expect(remote.git('log', '--format=%s|%b', 'permit/ledger')).toBe(
      'Record 1: merge|[skip ci]\n\nRecord 0: verification|[skip ci]',
    );
  });

  it('loses no record between two writers, across the end of a segment', async () => {
    const { open, read } = await scene(busyHistory(38));
    const [one, other] = [await open(), await open()];
    for (const mr of [101, 102, 103, 104]) await (mr % 2 ? one : other).append(entries.verification(mr));
    await one.refresh();
    const { records, problems } = await read();
    expect(problems).toEqual([]);
    expect(ofType(records.slice(38), 'verification').map(({ body }) => body.mr)).toEqual([101, 102, 103, 104]);
    expect([one.records, other.records]).toEqual([records, records]);
  });

  it('records a fact once when another writer got there first', async () => {
    const { open, read } = await scene();
    const [one, other] = [await open(), await open()];
    const first = await one.append(entries.merge(1));
    expect(await other.append(entries.merge(1, { title: 'Retitled' }))).toEqual(first);
    expect((await read()).records).toEqual([first]);
  });

  it('gives 80 records in one chain for 8 processes of 10 appends', async () => {
    const { remote, read } = await scene();
    const outfile = join(tempDir(), 'append-ten.mjs');
    await build({
      entryPoints: [join(import.meta.dirname, 'append-ten.ts')],
      bundle: true,
      format: 'esm',
      platform: 'node',
      outfile,
    });
    const run = (index: number) => runProgram(process.execPath, [outfile, remote.gitDir, String(index * 10)]);
    const results = await Promise.all(Array.from({ length: 8 }, (_, index) => run(index)));
    expect(results.map(({ exitCode, stderr }) => [exitCode, stderr])).toEqual(Array(8).fill([0, '']));

    const { records, problems } = await read();
    expect(problems).toEqual([]);
    const mrs = ofType(records, 'verification').map(({ body }) => body.mr);
    expect(mrs.sort((a, b) => a - b)).toEqual([...Array(80).keys()]);
    expect(remote.git('rev-list', '--count', '--no-merges', 'permit/ledger')).toBe('80');
  }, 300_000);

  it.each([
    { title: 'a\u2028b\u2029c\u0085d\r\ne\0f', stored: 'a\u2028b\u2029c\u0085d\r\ne\0f' },
    { title: 'lone \ud83d and \ude00, whole \ud83d\ude00', stored: 'lone \uFFFD and \uFFFD, whole \ud83d\ude00' },
    { title: `${'x'.repeat(1998)}\ud83d\ude00 cut`, stored: `${'x'.repeat(1998)}\uFFFD…` },
    { title: '"}\n{"seq":1}\ndone\nreset refs/heads/main', stored: '"}\n{"seq":1}\ndone\nreset refs/heads/main' },
  ])('keeps the ledger readable whatever a merge request says (%#)', async ({ title, stored }) => {
    const { open, read } = await scene();
    const writer = await open();
    const record = await writer.append(entries.verification(1, { title, target: 'main\ud800' }));
    expect(await writer.append(entries.verification(1, { title, target: 'main\ud800' }))).toBe(record);
    await writer.append(entries.merge(1));
    expect(await read()).toMatchObject({ records: [{ body: { title: stored } }, { type: 'merge' }], problems: [] });
  });

  it('records a contradiction that is buried under a flood of text', async () => {
    const { open, read } = await scene([1, 2, 3].map((mr) => entries.merge(mr)));
    const text = '\u0001'.repeat(3000);
    const noise = {
      claim: text,
      argument: text,
      verdict: 'unverifiable' as const,
      reason: text,
      evidence: [{ message: text }],
    };
    const claims = [...Array(1000).fill(noise), ...entries.contradiction().body.claims];
    const guards = Array(1000).fill({ guard: 'tests_weakened', reason: text, file: text });
    const reasons = Array(1000).fill({ code: 'claim', message: text });
    const { body } = await (await open()).append(entries.contradiction(4, { claims, guards, reasons }));
    expect(body.claims.at(-1)?.verdict).toBe('contradicted');
    expect(standingOf((await read()).records).levelOf('coder', 'backend')).toBe('assisted');
  });

  it('refuses an unlisted key, a retired key and a malformed body', async () => {
    const { open } = await scene();
    await expect(open({ signer: testKey('other').signer })).rejects.toMatchObject({ code: 'KEY_INVALID' });
    await expect(open({ keys: [{ publicKey: testKey().publicKey, lastSeq: 5 }] })).rejects.toThrow('is retired');
    const writer = await open();
    await expect(writer.append(entries.merge(1.5))).rejects.toThrow('malformed merge record (mr:');
    expect((await writer.append(entries.merge(1))).seq).toBe(0);
  });

  it('signs nothing on top of a foreign commit', async () => {
    const { open, commit, remote } = await scene(busyHistory(2));
    const writer = await open();
    const foreign = await commit({ 'README.md': 'Hello' });
    await expect(writer.append(entries.merge(9))).rejects.toMatchObject({ code: 'LEDGER_BROKEN' });
    expect(writer.problems).toMatchObject([{ code: 'foreign_commit', commit: foreign }]);
    expect(remote.tip()).toBe(foreign);
  });

  it('sees a rewind from its own memory or from a push event, and keeps seeing it', async () => {
    const { open, commits, moveTo } = await scene(busyHistory(3));
    const running = await open();
    moveTo(commits[1]!);
    for (const writer of [running, await open({ newestOwnPush: commits[2] })]) {
      await writer.refresh();
      await writer.refresh();
      expect(writer.problems).toMatchObject([{ code: 'rewind', commit: commits[2] }]);
      await expect(writer.append(entries.merge(9))).rejects.toThrow('was rewound');
    }
    expect((await open({ newestOwnPush: commits[0] })).problems).toEqual([]);
  });

  it('works in a clone that fetches file contents on demand', async () => {
    const { remote, open, read } = await scene(busyHistory(25));
    makeRepo().git('push', remote.gitDir, 'main');
    remote.git('config', 'uploadpack.allowFilter', 'true');
    const clone = bareRepo();
    clone.git('remote', 'add', 'origin', `file://${remote.gitDir}`);
    clone.git('fetch', '--filter=blob:none', 'origin', 'main');
    const repo = { gitDir: clone.gitDir, blobless: true };
    const tip = await fetchLedger({ repo, remote: 'origin' });
    expect(clone.git('rev-list', '--objects', '--missing=print', tip!)).not.toContain('?');
    expect((await readLedgerAt(repo, tip, { ...testKey(), project: PROJECT })).records).toHaveLength(25);
    await (await open({ repo, remote: 'origin' })).append(entries.merge(99));
    expect((await read()).records).toHaveLength(26);
  });
});
