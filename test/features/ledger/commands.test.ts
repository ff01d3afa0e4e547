import { describe, expect, it, onTestFinished } from 'vitest';
import { loadSigner } from '../../../src/core/ledger/keys.ts';
import { ledgerAudit } from '../../../src/features/ledger/audit.ts';
import { readLevels } from '../../../src/features/ledger/levels.ts';
import { ledgerLog } from '../../../src/features/ledger/log.ts';
import { renderLog } from '../../../src/features/ledger/render/log.ts';
import { repairLedger } from '../../../src/features/ledger/repair.ts';
import { openLedgerWriter } from '../../../src/io/ledger/writer.ts';
import { permit } from '../../kit/cli.ts';
import { bareRepo, entries, policyFile, testKey } from '../../kit/ledger.ts';
import { makeRepo } from '../../kit/repo.ts';
import { startWorld } from '../../kit/scenario.ts';
import { scene } from './scene.ts';

const { privateKey, publicKey, keys, signer } = testKey();
const POLICY = `agents:\n  coder:\n    accounts: coder-bot\ntrust:\n  keys:\n    - publicKey: ${publicKey}\n`;
const promoted = [1, 2, 3].map((mr) => entries.merge(mr));

describe('in a clone', () => {
  it('reads offline, reports damage and repairs it on origin', async () => {
    const at = await scene(promoted);
    const clone = makeRepo({ '.permit/policy.yml': POLICY });
    clone.git('remote', 'add', 'origin', at.remote.gitDir);
    const foreign = await at.commit({ 'README.md': 'Hello' });
    clone.git('fetch', 'origin');
    clone.branch();
    clone.commit({ '.permit/policy.yml': 'mode: not the default branch' });
    const run = (...args: string[]) => permit(args, { cwd: clone.dir, env: { PERMIT_SIGNING_KEY: privateKey } });

    const [shown, audit, plan] = await Promise.all([
      run('levels'),
      run('ledger', 'audit', '--json'),
      run('ledger', 'repair', '--dry-run'),
    ]);
    expect(shown.stdout).toMatch(/coder +backend +supervised +hands_off +0 of 3 +!1 #0, !2 #1, !3 #2\n/);
    expect(shown.stdout).toMatch(/coder +\(the rest\) +assisted\n/);
    expect((await run('levels', '--all')).stdout).toMatch(/coder +auth +assisted +supervised +0 of 3\n/);
    expect(shown.stdout).toContain('Nothing merges');
    expect(audit.json().problems).toMatchObject([{ commit: foreign }]);
    expect(plan.stdout).toContain('Nothing was written');
    expect([shown.code, audit.code, plan.code, at.remote.tip()]).toEqual([2, 2, 0, foreign]);

    expect((await run('ledger', 'repair', '--reason', 'Stray file')).stdout).toContain('Kept: 3 records');
    const log = await run('ledger', 'log', '--limit', '1');
    expect([log.code, log.stdout]).toEqual([0, expect.stringMatching(/^#3 .* repair +1 problem; Stray file\n3 older/)]);
  });

  it('filters the log, and shows foreign text', async () => {
    const { remote } = await scene([...promoted, entries.merge(4, { agent: 'other', title: 'a\u001b[2Jb\n#9\u202e' })]);
    const log = (filter: object) => ledgerLog({ repo: remote.gitDir, policy: policyFile(), ...filter });
    expect((await log({ mr: 2 })).records.map(({ seq }) => seq)).toEqual([1]);
    expect((await log({ type: 'merge', limit: 0 })).records).toHaveLength(4);
    expect(renderLog(await log({ agent: 'other' }))).toMatch(/^#3 .*; a\uFFFD\[2Jb #9\uFFFD$/);
    await expect(log({ type: 'merges' })).rejects.toMatchObject({ code: 'USAGE' });
  });

  it('says what is missing', async () => {
    const repo = makeRepo({ '.permit/policy.yml': POLICY }).dir;
    expect(await readLevels({ repo })).toMatchObject({ tip: undefined, problems: [] });
    await expect(readLevels({ repo, agent: 'codr' })).rejects.toThrow('know: coder');
    await expect(readLevels({ repo, expect: 'abc123' })).rejects.toThrow('full id');
    await expect(readLevels({ repo: bareRepo().gitDir })).rejects.toThrow('Pass --policy');
    await expect(readLevels({ repo, policy: policyFile({ ledger: { project: 'acme/ledger' } }) })).rejects.toThrow(
      'in acme/ledger',
    );
    await expect(repairLedger({ repo, env: {} })).rejects.toThrow('Set PERMIT_SIGNING_KEY');
    await expect(repairLedger({ repo, env: { PERMIT_SIGNING_KEY: testKey('other').privateKey } })).rejects.toThrow(
      'does not list',
    );
  });

  it('makes a key', async () => {
    const key = (await permit(['ledger', 'keygen', '--json'])).json();
    expect(loadSigner(key.privateKey)).toMatchObject({ publicKey: key.publicKey, keyId: key.keyId });
  });
});

describe('on GitLab', () => {
  async function project(policy = POLICY, remoteOf = (url: string) => url) {
    const world = await startWorld({ files: { '.permit/policy.yml': policy } });
    onTestFinished(world.close);
    const open = () =>
      openLedgerWriter({
        repo: bareRepo(),
        remote: remoteOf(world.remote('executor')),
        keys,
        signer,
        project: world.project.id,
      });
    const options = { url: world.projectUrl, env: { ...world.env('maintainer'), PERMIT_SIGNING_KEY: privateKey } };
    return { world, open, options };
  }

  it('finds a rewind in the push events and restores what was cut off', async () => {
    const { world, open, options } = await project();
    const writer = await open();
    await writer.append(entries.merge(1, { promoteAfter: 1 }));
    const before = writer.tip!;
    await writer.append(entries.contradiction(2));
    await world.setBranch('permit/ledger', before, 'maintainer');
    expect(await ledgerAudit(options)).toMatchObject({
      rewindChecked: true,
      problems: [{ code: 'rewind', commit: writer.tip }],
    });

    expect((await repairLedger(options)).repair).toMatchObject({ restored: 1, lost: [] });
    const { rows, problems } = await readLevels(options);
    expect([problems, rows.find(({ category }) => category === 'backend')?.level]).toEqual([[], 'assisted']);
  });

  it('reads a ledger that another project holds', async () => {
    const elsewhere = (url: string) => url.replace('acme/shop', 'acme/ledger');
    const { world, open, options } = await project(`${POLICY}ledger:\n  project: acme/ledger\n`, elsewhere);
    await world.addProject({ path: 'acme/ledger' });
    await (await open()).append(entries.merge(1));
    expect(await ledgerAudit(options)).toMatchObject({ checked: 1, rewindChecked: true, problems: [] });
  });

  it.each([{ with: 502, when: 'after' }, { with: 'drop', when: 'after' }, { with: 429 }] as const)(
    'appends once through $with',
    async (fault) => {
      const { world, open, options } = await project();
      const rule = world.gitlab.fail({ write: true }, fault);
      await (await open()).append(entries.revoke());
      expect([rule.hits, (await ledgerLog(options)).total]).toEqual([1, 1]);
    },
  );
});
