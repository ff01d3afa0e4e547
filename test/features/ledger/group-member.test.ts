import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { dashboard } from '../../../src/features/dashboard/build.ts';
import { ledgerAudit } from '../../../src/features/ledger/audit.ts';
import { readLevels } from '../../../src/features/ledger/levels.ts';
import { ledgerLog } from '../../../src/features/ledger/log.ts';
import { renderAudit } from '../../../src/features/ledger/render/audit.ts';
import { renderLevels } from '../../../src/features/ledger/render/levels.ts';
import { buildLedger, entries, policyFile, testKey } from '../../kit/ledger.ts';
import { makeRepo, tempDir } from '../../kit/repo.ts';

const [group, alone] = [testKey(), testKey('second')];
const retired = [{ publicKey: alone.publicKey, lastSeq: 0 }];
const groupPolicy = (line: unknown) => policyFile({ group: { projects: ['acme/site', line] } });
const ADVICE = "its key is in the group's policy: pass --policy";

/** A clone of acme/shop, where two merges have earned hands-off. */
async function clone(own?: object, signers = [group, group]) {
  const made = makeRepo(own ? { '.permit/policy.yml': JSON.stringify(own) } : { 'README.md': 'Shop\n' });
  made.git('remote', 'add', 'origin', 'git@gitlab.example.com:Acme/shop.git');
  const merges = [1, 2].map((mr) => entries.merge(mr, { promoteAfter: 1 }));
  await buildLedger(merges, { gitDir: join(made.dir, '.git'), signer: (seq) => signers[seq]!.signer });
  return { git: made.git, repo: made.dir };
}

async function backend(options: object) {
  const { rows, problems } = await readLevels(options);
  return [rows.find(({ category }) => category === 'backend')?.level, problems];
}

it("says that the key is the group's, and reads the ledger with the group's policy", async () => {
  const { repo } = await clone();
  for (const read of [readLevels, ledgerLog, ledgerAudit, dashboard])
    await expect(read({ repo, out: tempDir() })).rejects.toThrow(ADVICE);
  expect(await backend({ repo, policy: groupPolicy('acme/shop') })).toEqual(['hands_off', []]);
});

it("keeps the project's own lower ceiling, and the records of its retired key", async () => {
  const { repo, git } = await clone({ categories: { backend: { ceiling: 'supervised' } } }, [alone, group]);
  const policy = groupPolicy({ path: 'acme/shop', keys: retired });
  expect(await backend({ repo, policy })).toEqual(['supervised', []]);
  expect(await ledgerAudit({ repo, policy })).toMatchObject({ checked: 2, problems: [] });

  git('remote', 'set-url', 'origin', 'https://gitlab.example.com/acme/site');
  expect(await backend({ repo, policy })).toMatchObject(['supervised', [{ code: 'untrusted_key' }]]);
  git('remote', 'remove', 'origin');
  await expect(readLevels({ repo, policy })).rejects.toThrow("Set origin to the project's URL");
});

it("names the group as a cause while the project's own policy still lists its old key", async () => {
  const own = { trust: { keys: alone.keys } };
  const { repo } = await clone(own, [alone, group]);
  const { index, problems } = await dashboard({ repo, out: tempDir() });
  expect(problems).toMatchObject([{ code: 'foreign_commit' }]);
  const shown = [renderLevels(await readLevels({ repo })), renderAudit(await ledgerAudit({ repo }))];
  for (const text of [...shown, readFileSync(index, 'utf8')]) expect(text).toContain(ADVICE);

  const rewound = await ledgerAudit({ ...(await clone(own, [alone, alone])), expect: 'a'.repeat(40) });
  expect(renderAudit(rewound)).toMatch(/was rewound(?!.*group)/s);
});
