import { describe, expect, it } from 'vitest';
import { emptyChain, seal } from '../../../src/core/ledger/chain.ts';
import { LEDGER_REF, segmentPath } from '../../../src/core/ledger/layout.ts';
import { standingOf } from '../../../src/core/ledger/levels.ts';
import { hashLine, lineOf, signedBytes } from '../../../src/core/ledger/line.ts';
import { ledgerAudit } from '../../../src/features/ledger/audit.ts';
import { applyRepair, planRepair, type RepairOptions } from '../../../src/features/ledger/write-repair.ts';
import { readLedgerAt } from '../../../src/io/ledger/store.ts';
import { buildLedger, busyHistory, entries, fakeSha, PROJECT, policyFile, testKey } from '../../kit/ledger.ts';
import { scene } from './scene.ts';

type Scene = Awaited<ReturnType<typeof scene>>;
const [first, second] = [testKey(), testKey('second')];
const promoted = [1, 2, 3].map((mr) => entries.merge(mr));

async function repair(at: Scene, more: Partial<RepairOptions> = {}, signer = first.signer) {
  const options = { ...at.options(), reason: 'Test', ...more };
  return applyRepair(options, (await planRepair(options))!, signer);
}

const audit = (at: Scene, keys = first.keys) =>
  ledgerAudit({ repo: at.remote.gitDir, policy: policyFile({ trust: { keys } }) });
const level = async (at: Scene, keys = first.keys) =>
  standingOf((await at.read({ keys })).records).levelOf('coder', 'backend');
const edit = (at: Scene, seq: number, change: (text: string) => string | Buffer) =>
  at.commit({ [segmentPath(seq)]: change(at.segment(seq)) });

/** Appends a record that the writer would not make, signed all the same. */
function appendRaw(at: Scene, fields: object, signer = first.signer, files = {}) {
  const seq = Number(at.remote.git('rev-list', '--count', LEDGER_REF));
  const before = at.segment(seq - 1);
  const last = before.split('\n').at(-2)!;
  const record = {
    ...JSON.parse(last),
    seq,
    prev: hashLine(last),
    parents: [at.remote.tip()],
    keyId: signer.keyId,
    ...fields,
  };
  const line = lineOf({ ...record, sig: signer.sign(signedBytes(record)) });
  return at.commit(
    { [segmentPath(seq)]: `${before}${line}\n`, ...files },
    { message: `Record ${seq}: ${record.type}` },
  );
}

const DAMAGE: [string, (at: Scene) => Promise<string>, string][] = [
  [
    'a bad line',
    (at) => edit(at, 22, (text) => `${text}oops\n`),
    'line 4 of records/000000000/000000020.jsonl is not a record',
  ],
  ['a cut line', (at) => edit(at, 22, (text) => text.slice(0, -9)), 'is cut off'],
  ['an edited old record', (at) => edit(at, 0, (text) => text.replace('agent-1', 'agent-2')), 'does not follow'],
  [
    'an edited newest record',
    (at) => edit(at, 22, (text) => text.replace(/00:22:00/, '00:23:00')),
    'signature of record 22',
  ],
  ['a respelt newest record', (at) => edit(at, 22, (text) => text.replace(/}\n$/, ' }\n')), 'not in canonical form'],
  [
    'a padded signature',
    (at) => edit(at, 22, (text) => text.replace(/(?<="seq":22,"sig":"[\w-]+)"/, '=="')),
    'signature of',
  ],
  ['a dropped last line', (at) => edit(at, 22, (text) => text.replace(/[^\n]*\n$/, '')), 'signed for another commit'],
  ['a dropped middle line', (at) => edit(at, 0, (text) => text.replace(/[^\n]*\n$/, '')), 'lacks record 19'],
  ['CRLF', (at) => edit(at, 0, (text) => text.replaceAll('\n', '\r\n')), 'does not follow'],
  ['an empty commit', (at) => at.commit({}, { message: 'Record 22: merge_intent' }), 'signed for another commit'],
  ['an extra file', (at) => at.commit({ '.gitlab-ci.yml': 'job: {}' }), '.gitlab-ci.yml does not belong there'],
  ['an emptied tree', (at) => at.commit({}, { startFrom: null }), 'holds no records'],
  ["a stranger's record", (at) => appendRaw(at, entries.merge(9), second.signer), 'not in the policy'],
  ['a borrowed key id', (at) => appendRaw(at, { keyId: first.signer.keyId }, second.signer), 'is not valid'],
  ["another project's record", (at) => appendRaw(at, { project: 7 }), 'about project 7'],
  [
    'a merge that puts an old state first',
    (at) => at.commit({}, { parent: at.commits[3], otherParents: [at.remote.tip()] }),
    'signed for another commit',
  ],
];

describe('a foreign commit', () => {
  it.each(DAMAGE)('%s is named and changes no record', async (_name, damage, cause) => {
    const at = await scene(busyHistory(23));
    const commit = await damage(at);
    const broken = await at.read();
    expect(broken.problems).toEqual([{ code: 'foreign_commit', commit, message: expect.stringContaining(cause) }]);
    expect(broken.records).toEqual(at.records);
  });

  it.each(DAMAGE.filter(([name]) => /bad line|old record|old state/.test(name)))(
    '%s is repaired with the history kept',
    async (_name, damage) => {
      const at = await scene(busyHistory(23));
      const commit = await damage(at);
      const { record } = await repair(at);
      expect(record).toMatchObject({ seq: 23, parents: [commit], body: { base: at.commits[22], lost: [] } });
      expect(await audit(at)).toMatchObject({ checked: 24, repairs: [23], problems: [] });
    },
  );

  it('shows even after it was undone, and appends go on after the repair', async () => {
    const at = await scene(promoted);
    const original = at.segment(0);
    const commits = [await edit(at, 0, () => 'gone\n'), await edit(at, 0, () => original)];
    expect((await audit(at)).problems.map(({ commit }) => commit)).toEqual(commits);
    const writer = await at.open();
    await repair(at);
    await writer.refresh();
    await writer.append(entries.merge(4));
    expect(await audit(at)).toMatchObject({ checked: 5, problems: [] });
    expect(await level(at)).toBe('supervised');
    expect(await planRepair({ ...at.options(), reason: '' })).toBeUndefined();
  });

  it('is not repaired into an empty ledger unless asked', async () => {
    const at = await scene(busyHistory(8), { signer: second.signer });
    expect((await at.read()).records).toEqual([]);
    expect((await at.read()).problems.at(-1)?.message).toContain('3 more commits');
    await expect(repair(at)).rejects.toThrow('would keep no record');
    await repair(at, { startOver: true });
    expect(await audit(at)).toMatchObject({ checked: 1, problems: [] });
  });
});

describe('a rewind', () => {
  const history = [...promoted, entries.contradiction(4)];

  it.each(['reset', 'deleted', 'reset and built on'])('is undone when the branch was %s', async (how) => {
    const at = await scene(history);
    const newestOwnPush = at.commits[3];
    if (how === 'deleted') at.remote.git('update-ref', '-d', LEDGER_REF);
    else at.moveTo(at.commits[2]!);
    if (how === 'reset and built on') await at.commit({ 'README.md': 'Hello' });
    expect((await at.open({ newestOwnPush })).problems.at(-1)).toMatchObject({ code: 'rewind', commit: newestOwnPush });

    const { record } = await repair(at, { newestOwnPush });
    expect(record.body).toMatchObject({ restored: how === 'deleted' ? 4 : 1, lost: [] });
    expect(await at.read({ newestOwnPush })).toMatchObject({ records: [...at.records, record], problems: [] });
    expect((await audit(at)).problems).toEqual([]);
  });

  it('returns every agent to assisted when the commit is gone, until a pardon', async () => {
    const at = await scene(promoted);
    const newestOwnPush = fakeSha('pruned');
    const { record } = await repair(at, { newestOwnPush });
    expect(record.body.lost).toEqual([newestOwnPush]);
    expect(await level(at)).toBe('assisted');
    await (await at.open({ newestOwnPush })).append(entries.pardon(0, { withdraws: [record.seq] }));
    expect(await level(at)).toBe('supervised');
    expect((await at.read({ newestOwnPush })).problems).toEqual([]);
  });

  it('keeps the branch when other records took the place of those cut off', async () => {
    const at = await scene([...history, entries.merge(5), entries.merge(6), entries.merge(7)]);
    at.moveTo(at.commits[2]!);
    await (await at.open()).append(entries.approval(9));
    const { record } = await repair(at, { newestOwnPush: at.commits[6] });
    expect(record).toMatchObject({ seq: 4, body: { restored: 0, lost: [at.commits[6]] } });
    await at.commit({ 'README.md': 'Hello' });
    expect((await at.read()).records.at(-1)).toEqual(record);
  });
});

describe('key rotation', () => {
  const signer = (seq: number) => (seq < 3 ? first : second).signer;
  const retiredAt = (lastSeq: number) => [{ publicKey: first.publicKey, lastSeq }, ...second.keys];

  it("keeps a retired key's records", async () => {
    const at = await scene([...promoted, entries.merge(4)], { signer });
    expect(await audit(at, retiredAt(2))).toMatchObject({ problems: [], keys: [{ newestSeq: 2 }, { newestSeq: 3 }] });
    expect(await level(at, retiredAt(2))).toBe('supervised');
  });

  it.each([{ keys: retiredAt(0) }, { keys: second.keys }])(
    'counts none that the policy does not cover (%#)',
    async ({ keys }) => {
      const at = await scene([...promoted, entries.merge(4)], { signer });
      expect((await at.read({ keys })).problems).toMatchObject([{ code: 'untrusted_key' }]);
      expect(await level(at, keys)).toBe('assisted');
      await repair(at, { keys }, second.signer);
      expect((await audit(at, keys)).problems).toEqual([]);
    },
  );

  it('drops what a leaked key signed after its lastSeq, and trusts no level that it might have lowered', async () => {
    const at = await scene([...promoted, entries.contradiction(4)]);
    const keys = retiredAt(2);
    expect((await at.read({ keys })).problems).toMatchObject([{ commit: at.commits[3] }]);
    expect((await repair(at, { keys }, second.signer)).record).toMatchObject({
      seq: 3,
      body: { lost: [at.commits[3]] },
    });
    expect(await level(at, keys)).toBe('assisted');
  });

  it.each([3, 5])('does not let a retired key replace a ledger of %i records without force', async (length) => {
    const at = await scene(busyHistory(length), { signer });
    const chain = emptyChain();
    for (const entry of promoted) {
      const sealed = seal(chain, entry, {
        project: PROJECT,
        time: '',
        parents: [at.remote.tip()],
        signer: first.signer,
      });
      Object.assign(chain, { records: [...chain.records, sealed.record], hash: sealed.hash, tail: sealed.tail });
      await at.commit(sealed.files, { startFrom: null, message: sealed.message });
    }
    const { records, problems } = await at.read({ keys: retiredAt(2) });
    expect(records).toEqual(at.records);
    expect(problems.map(({ message }) => message)).toEqual(Array(3).fill(expect.stringContaining('retired key')));
  });

  it('does not let one key vouch for a record in the name of another', async () => {
    const at = await scene(promoted);
    await appendRaw(at, { keyId: second.signer.keyId });
    await appendRaw(at, {});
    expect((await at.read({ keys: [...first.keys, ...second.keys] })).records).toEqual(at.records);
  });
});

describe('a later release', () => {
  it.each([
    { fields: { type: 'holiday', critical: false }, records: 4, stops: false },
    { fields: { type: 'constructor', critical: false }, records: 4, stops: false },
    { fields: { witness: 'x', body: { ...entries.merge(9).body, by: 'train', extra: 1 } }, records: 5, stops: false },
    { fields: { type: 'embargo', critical: true }, records: 4, stops: true },
    { fields: { v: 2, critical: false }, records: 4, stops: true },
  ])('wrote $fields', async ({ fields, records, stops }) => {
    const at = await scene(promoted);
    const commit = await appendRaw(at, fields);
    await appendRaw(at, { v: 1, ...entries.merge(10) });
    expect((await at.read()).records).toHaveLength(records);
    expect((await audit(at)).problems).toMatchObject(stops ? [{ code: 'newer_release', commit }] : []);
    if (stops) await expect(repair(at)).rejects.toThrow('needs a newer Permit Gate');
  });
});

describe('the audit', () => {
  it.each<[string, (at: Scene) => Promise<string>, string]>([
    ['a bad signature', (at) => appendRaw(at, { keyId: first.signer.keyId }, second.signer), 'signature of record 3'],
    ['a malformed body', (at) => appendRaw(at, { body: { mr: 'one' } }), 'malformed mr'],
    ['wrong parents', (at) => appendRaw(at, { parents: [at.remote.tip(), at.commits[0]] }), 'not just the append'],
    ['an extra file', (at) => appendRaw(at, {}, first.signer, { 'notes.txt': '' }), 'not just the append'],
  ])('finds %s that a key holder signed over', async (_name, damage, cause) => {
    const at = await scene(promoted);
    const commit = await damage(at);
    const signedOver = await appendRaw(at, entries.merge(10));
    const files = { [segmentPath(0)]: at.segment(0) };
    const tip = await at.commit(files, { parent: commit, startFrom: null, message: `Record 4: merge ${signedOver}` });
    expect((await readLedgerAt(at.remote, tip, { keys: first.keys, project: PROJECT })).problems).toEqual([]);
    expect((await audit(at)).problems[0]).toEqual({
      code: 'bad_record',
      commit,
      message: expect.stringContaining(cause),
    });
  });

  it('blames the commits that add and remove a stray file, and none that only took it over', async () => {
    const at = await scene(promoted);
    const adds = await appendRaw(at, {}, first.signer, { 'notes.txt': '' });
    await appendRaw(at, entries.merge(10));
    const keeps = await appendRaw(at, entries.merge(11));
    await appendRaw(at, entries.merge(12));
    const removes = await at.commit({ [segmentPath(0)]: at.segment(0) }, { parent: keeps, startFrom: null });
    await appendRaw(at, entries.merge(13));
    expect((await audit(at)).problems.map(({ commit }) => commit)).toEqual([adds, removes]);
  });

  it('finds nothing in a ledger that fills more than one folder', async () => {
    const { gitDir } = await buildLedger(busyHistory(1025));
    expect(await ledgerAudit({ repo: gitDir, policy: policyFile() })).toMatchObject({ checked: 1025, problems: [] });
  });
});
