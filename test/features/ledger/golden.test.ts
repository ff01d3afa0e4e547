import { createHash, createPublicKey, verify } from 'node:crypto';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ledgerAudit } from '../../../src/features/ledger/audit.ts';
import { readLevels } from '../../../src/features/ledger/levels.ts';
import { loadPolicyFile } from '../../../src/io/gather/policy.ts';
import { openLedgerWriter } from '../../../src/io/ledger/writer.ts';
import { bareRepo, entries, PROJECT, testKey } from '../../kit/ledger.ts';

// Written by the first release, with every record type, a key rotation and a repair. Every later release must open it:
// never regenerate it, and add a new one beside it when the format grows.
const TIP = 'b14e8c9ceeafd36244e11d67d8a00a4eae0f6c84';
const policy = join(import.meta.dirname, 'golden/v1-policy.yml');

function golden() {
  const repo = bareRepo();
  repo.git('fetch', join(import.meta.dirname, 'golden/v1.bundle'), 'permit/ledger:permit/ledger');
  return repo;
}

it('audits clean and gives the same levels', async () => {
  const options = { repo: golden().gitDir, policy };
  expect(await ledgerAudit(options)).toMatchObject({ tip: TIP, checked: 23, repairs: [21], problems: [] });
  const { rows, frozen, incident } = await readLevels(options);
  const earned = rows.filter(({ records }) => records.length > 0);
  expect(earned.map((row) => [row.category, row.earned, row.records.map(({ seq }) => seq)])).toEqual([
    ['docs', 'hands_off', [11, 12, 13]],
    ['tests', 'assisted', [14]],
    ['backend', 'supervised', [5, 6, 7, 22]],
  ]);
  expect([frozen, incident]).toEqual([undefined, undefined]);
});

it('can be appended to', async () => {
  const { gitDir } = golden();
  const { keys } = (await loadPolicyFile(policy)).trust;
  const { signer } = testKey('second');
  const writer = await openLedgerWriter({ repo: bareRepo(), remote: gitDir, keys, signer, project: PROJECT });
  expect((await writer.append(entries.merge(1))).seq).toBe(5);
  await writer.append(entries.merge(10));
  expect(await ledgerAudit({ repo: gitDir, policy })).toMatchObject({ checked: 24, problems: [] });
});

it('verifies by the rules of docs/ledger.md alone', async () => {
  const repo = golden();
  const sha256 = (data: string | Buffer) => createHash('sha256').update(data).digest('hex');
  const keys = (await loadPolicyFile(policy)).trust.keys.map(({ publicKey }) => publicKey.replace('ed25519:', ''));
  const files = ['records/000000000/000000000.jsonl', 'records/000000000/000000020.jsonl'];
  const lines = files.flatMap((file) => repo.git('show', `${TIP}:${file}`).split('\n'));
  expect(lines).toHaveLength(23);
  expect(lines[0]).toContain('\u2028');
  for (const [seq, line] of lines.entries()) {
    const { sig, keyId, ...record } = JSON.parse(line);
    expect(record).toMatchObject({ seq, prev: seq === 0 ? null : sha256(lines[seq - 1]!) });
    const x = keys.find((key) => sha256(Buffer.from(key, 'base64url')).slice(0, 16) === keyId);
    const key = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x } });
    const signed = `permit-ledger\n${line.replace(`"sig":"${sig}",`, '')}`;
    expect(verify(null, Buffer.from(signed), key, Buffer.from(sig, 'base64url'))).toBe(true);
  }
});
