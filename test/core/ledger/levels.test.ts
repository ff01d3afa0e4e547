import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { addSegment, emptyChain, seal } from '../../../src/core/ledger/chain.ts';
import { makeKeyring } from '../../../src/core/ledger/keyring.ts';
import { levelTable, standingContradictions, standingOf } from '../../../src/core/ledger/levels.ts';
import { findRepeat } from '../../../src/core/ledger/repeats.ts';
import { commitFault, countRecords } from '../../../src/core/ledger/trust.ts';
import { LEVELS } from '../../../src/core/model/level.ts';
import type { Entry } from '../../../src/core/model/record.ts';
import { Policy } from '../../../src/core/policy/schema.ts';
import { asRecords, entries, PROJECT, testKey, timeOf } from '../../kit/ledger.ts';

const { merge, contradiction, verification, revert, revoke, pardon, freeze, incident, recovery } = entries;
const merges = (from: number, to: number, body = {}) =>
  Array.from({ length: to - from + 1 }, (_, n) => merge(from + n, body));
const graded = (name: string, ceiling = 'hands_off') => ({ categories: [{ name, ceiling }] });
const both = merges(1, 3, { categories: ['backend', 'docs'].map((name) => ({ name, ceiling: 'hands_off' })) });
const policyOf = (more = {}) => Policy.parse({ agents: { coder: { accounts: 'coder-bot' } }, ...more });

describe('the fold', () => {
  it.each<[string, Entry[], string, string?]>([
    ['nothing', [], 'assisted'],
    ['two clean merges', merges(1, 2), 'assisted'],
    ['three', merges(1, 3), 'supervised'],
    ['five', merges(1, 5), 'supervised'],
    ['six', merges(1, 6), 'hands_off'],
    ['merges that touch two categories', both, 'supervised', 'supervised'],
    ['an unclean merge in the streak', [...merges(1, 2), merge(3, { clean: false }), merge(4)], 'supervised'],
    ['unclean merges, as into a side branch', merges(1, 6, { clean: false, target: 'side' }), 'assisted'],
    ["nobody's merges", merges(1, 3, { agent: undefined }), 'assisted'],
    ["another agent's merges", merges(1, 3, { agent: 'other' }), 'assisted'],
    ['one merge request three times', [merge(1), merge(1), merge(1)], 'assisted'],
    ["the record's own count", merges(1, 2, { promoteAfter: 1 }), 'hands_off'],
    ["the record's own ceiling", merges(1, 9, graded('backend', 'supervised')), 'supervised'],
    [
      'nothing banked at a ceiling',
      [...merges(1, 9, graded('backend', 'supervised')), ...merges(10, 11)],
      'supervised',
    ],
    ['a contradiction', [...both, contradiction(9)], 'assisted', 'assisted'],
    [
      'one that demotes where it touched',
      [...both, contradiction(9, { demotes: 'touched' })],
      'assisted',
      'supervised',
    ],
    ['an excused one', [...both, contradiction(9, { demotes: undefined })], 'supervised', 'supervised'],
    ["another agent's", [...both, contradiction(9, { agent: 'other' })], 'supervised', 'supervised'],
    ['a broken streak', [...merges(1, 2), contradiction(9), ...merges(3, 4)], 'assisted'],
    ['a claim edited afterwards', [...both, contradiction(9), verification(9)], 'assisted', 'assisted'],
    ['the merge of what was contradicted', [contradiction(1, { demotes: undefined }), ...merges(1, 3)], 'assisted'],
    ['a green retry', [contradiction(1), verification(1, { withdraws: [0] }), ...merges(1, 3)], 'supervised'],
    [
      'a pardon',
      [...both, contradiction(4), ...merges(4, 6), pardon(0, { withdraws: [3] })],
      'hands_off',
      'supervised',
    ],
    [
      'a withdrawn pardon',
      [...both, contradiction(4), pardon(0, { withdraws: [3] }), pardon(0, { withdraws: [4] })],
      'assisted',
    ],
    ['a pardon in advance', [...both, pardon(0, { withdraws: [4] }), contradiction(4)], 'assisted'],
    ['a revert', [...both, revert(1)], 'assisted', 'supervised'],
    ['a revoke', [...both, revoke()], 'assisted', 'assisted'],
    ['a revoke of one category', [...both, revoke(0, { categories: ['docs'] })], 'supervised', 'assisted'],
  ])('%s', (_name, list, backend, docs = 'assisted') => {
    const { levelOf } = standingOf(asRecords(list));
    expect([levelOf('coder', 'backend'), levelOf('coder', 'docs')]).toEqual([backend, docs]);
  });

  it('holds merges from a freeze until it is lifted, and from an incident until its recovery', () => {
    const holds = (...list: Entry[]) => {
      const { frozen, incident } = standingOf(asRecords(list));
      return { frozen, incident };
    };
    expect(holds(freeze())).toEqual({ frozen: 'Asked for (by maintainer)' });
    expect(holds(freeze(), freeze(0, { lifted: true }))).toEqual({});
    expect(holds(incident(0), recovery())).toEqual({});
    expect(holds(incident(0), incident(0, { environment: 'staging' }), recovery()).incident).toContain('staging');
  });

  it('lists the contradictions that stand', () => {
    const records = asRecords([
      contradiction(1),
      contradiction(2),
      contradiction(1),
      verification(1, { withdraws: [0] }),
    ]);
    expect(standingContradictions(records, 1).map(({ seq }) => seq)).toEqual([2]);
  });

  it("explains a level, and caps it with today's policy", () => {
    const records = asRecords([...merges(1, 3), contradiction(4), ...merges(5, 8)]);
    const row = (policy: Policy) => levelTable(records, policy).rows.find(({ category }) => category === 'backend')!;
    expect(row(policyOf())).toMatchObject({
      level: 'supervised',
      ceiling: 'hands_off',
      progress: { cleanMerges: 1, needed: 3 },
    });
    expect(row(policyOf()).records.map(({ seq }) => seq)).toEqual([3, 4, 5, 6, 7]);
    expect(row(policyOf()).changes.map(({ seq, to }) => `${seq} ${to}`)).toEqual([
      '2 supervised',
      '3 assisted',
      '6 supervised',
    ]);
    for (const capping of [{ categories: { backend: { ceiling: 'assisted' } } }, { agents: {} }]) {
      expect(row(policyOf(capping))).toMatchObject({ level: 'assisted', earned: 'supervised', progress: undefined });
    }
  });
});

describe('a repeated fact', () => {
  const { approval, intent, abandoned, deployment, inboxLost } = entries;
  const guards = [{ guard: 'tests_weakened', reason: 'A test was deleted' }];
  it.each<[string, Entry[], Entry, number?]>([
    [
      'a verification, reworded',
      [verification(1), verification(2)],
      verification(1, { title: 'New', withdraws: [] }),
      0,
    ],
    ['one that another has followed', [verification(1), contradiction(1)], verification(1)],
    ['one of another head', [verification(1)], verification(1, { head: 'other' })],
    ['one for another target', [verification(1)], verification(1, { target: 'side' })],
    ['one with a new guard', [verification(1)], verification(1, { guards })],
    ['one with another decision', [verification(1)], verification(1, { decision: 'wait' })],
    ['one that withdraws', [verification(1)], verification(1, { withdraws: [0] })],
    ['one from a new inbox entry', [verification(1)], verification(1, { inbox: 'a' })],
    ["one that the inbox's already says", [verification(1, { inbox: 'a' })], verification(1), 0],
    [
      'an admitted inbox entry',
      [verification(1, { inbox: 'a' }), contradiction(1)],
      verification(1, { inbox: 'a' }),
      0,
    ],
    ['an admitted order', [revoke(0, { inbox: 'a' })], revoke(0, { inbox: 'a' }), 0],
    ['a second order', [revoke(0, { inbox: 'a' })], revoke(0, { inbox: 'b' })],
    ['a lost inbox entry', [inboxLost(1)], inboxLost(1), 0],
    ['an approval', [approval(1), approval(2)], approval(1), 0],
    ['a later one', [approval(1)], approval(1, { at: timeOf(99) })],
    ['an open intent', [intent(1)], intent(1), 0],
    ['an abandoned one', [intent(1), abandoned(1)], intent(1)],
    ['a finished one', [intent(1), merge(1)], intent(1)],
    ['an abandonment', [intent(1), abandoned(1)], abandoned(1, { reason: 'Other' }), 1],
    ['a merge', [merge(1)], merge(1, { by: 'person' }), 0],
    ['a revert', [revert(1)], revert(1, { commit: 'other' }), 0],
    ['a deployment', [deployment(1), deployment(2, { environment: 'staging' })], deployment(1), 0],
    ['a rollback', [deployment(1), deployment(2)], deployment(1)],
    ['an open incident', [incident(1)], incident(2), 0],
    ['one after a recovery', [incident(1), recovery()], incident(2)],
    ['a recovery', [incident(1), recovery()], recovery(), 1],
  ])('%s', (_name, earlier, entry, seq) => {
    expect(findRepeat(asRecords(earlier), entry)?.seq).toBe(seq);
  });
});

describe('over random histories', () => {
  const level = fc.constantFrom(...LEVELS);
  const agent = fc.constantFrom('coder', 'other');
  const name = fc.constantFrom('backend', 'auth', 'ci');
  const mr = fc.nat(200);
  const entry: fc.Arbitrary<Entry> = fc.oneof(
    {
      weight: 12,
      arbitrary: fc
        .tuple(mr, agent, name, level, fc.integer({ min: 1, max: 2 }))
        .map(([mr, agent, name, ceiling, promoteAfter]) =>
          merge(mr, { agent, categories: [{ name, ceiling }], promoteAfter }),
        ),
    },
    fc.tuple(mr, agent).map(([mr, agent]) => contradiction(mr, { agent })),
    fc.tuple(mr, agent, name).map(([mr, agent, name]) => revert(mr, { agent, categories: [name] })),
    fc.nat(20).map((seq) => pardon(0, { withdraws: [seq] })),
  );
  const rank = (word: string) => LEVELS.indexOf(word as never);

  it("no level exceeds today's ceiling, or the highest that its merges were judged by", () => {
    const seen = new Set<string>();
    const history = fc.array(entry, { minLength: 20, maxLength: 80 });
    const property = fc.property(history, level, level, (list, agentCeiling, backend) => {
      const agents = { coder: { accounts: 'coder-bot', ceiling: agentCeiling } };
      const policy = policyOf({ agents, categories: { backend: { ceiling: backend }, ci: { ceiling: 'hands_off' } } });
      for (const row of levelTable(asRecords(list), policy).rows) {
        const today = [row.agent === 'coder' ? rank(agentCeiling) : 0, row.category === 'backend' ? rank(backend) : 1];
        const then = list.flatMap(({ type, body }) =>
          type === 'merge' && body.agent === row.agent ? body.categories : [],
        );
        const judged = then.filter(({ name }) => name === row.category).map(({ ceiling }) => rank(ceiling));
        expect(rank(row.level)).toBeLessThanOrEqual(Math.min(...today));
        expect(rank(row.earned)).toBeLessThanOrEqual(Math.max(0, ...judged));
        seen.add(row.level);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
    expect(seen).toEqual(new Set(LEVELS));
  });

  it('only records that a listed key signed move a level', () => {
    const [listed, retired, stranger] = [testKey(), testKey('retired'), testKey('stranger')];
    const impostor = { ...stranger.signer, keyId: listed.signer.keyId };
    const signed = fc.tuple(entry, fc.constantFrom(listed.signer, listed.signer, retired.signer, stranger.signer));
    const last = fc.tuple(entry, fc.constantFrom(listed.signer, stranger.signer, impostor));
    const outcomes = new Set<string>();
    const property = fc.property(
      fc.array(signed, { minLength: 8, maxLength: 19 }),
      last,
      fc.nat(18),
      (start, end, lastSeq) => {
        const history = [...start, end];
        const keyring = makeKeyring([...listed.keys, { publicKey: retired.publicKey, lastSeq }]);
        const written = emptyChain();
        for (const [seq, [entry, signer]] of history.entries()) {
          const { record, hash, tail } = seal(written, entry, {
            project: PROJECT,
            time: timeOf(seq),
            parents: [],
            signer,
          });
          Object.assign(written, { records: [...written.records, record], hash, tail });
        }
        const chain = emptyChain();
        expect(addSegment(chain, Buffer.from(written.tail))).toBeUndefined();
        const sound = commitFault(chain, [], { keyring, project: PROJECT }) === undefined;
        expect(sound).toBe(end[1] === listed.signer);
        if (!sound) return;

        const counts = (seq: number) =>
          history[seq]![1] === listed.signer || (history[seq]![1] === retired.signer && seq <= lastSeq);
        const all = asRecords(history.map(([entry]) => entry));
        const table = levelTable(countRecords(chain, 'tip', keyring).records, policyOf());
        expect(table).toEqual(
          levelTable(
            all.filter(({ seq }) => counts(seq)),
            policyOf(),
          ),
        );
        outcomes.add(
          JSON.stringify(table) === JSON.stringify(levelTable(all, policyOf())) ? 'same' : 'would have moved',
        );
      },
    );
    fc.assert(property, { seed: 2, numRuns: 120 });
    expect(outcomes).toContain('would have moved');
  });
});
