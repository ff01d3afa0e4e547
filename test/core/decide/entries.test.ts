import { expect, it } from 'vitest';
import { verificationEntry } from '../../../src/core/decide/entries.ts';
import { knownFlakes } from '../../../src/core/decide/withdrawals.ts';
import { standingOf } from '../../../src/core/ledger/levels.ts';
import { judge, OLD_HEAD } from './judge.ts';

/** The records of one commit, judged once for each of these states. */
function recorded(...states: object[]) {
  const records: any[] = [];
  for (const state of states) {
    const judgement = judge(state);
    records.push({ seq: records.length + 10, ...verificationEntry(judgement, judgement.policy, records) });
  }
  return records;
}

const earned = {
  seq: 0,
  type: 'merge',
  body: {
    mr: 9,
    agent: 'agent',
    clean: true,
    promoteAfter: 1,
    categories: [{ name: 'backend', ceiling: 'hands_off' }],
  },
};
const levelAfter = (...states: object[]) => standingOf([earned, ...recorded(...states)]).levelOf('agent', 'backend');

it('withdraws a contradiction when a retry of the same commit is green', () => {
  expect(levelAfter({ pipeline: 'failed' })).toBe('assisted');
  expect(levelAfter({ pipeline: 'failed' }, { pipeline: 'running' }, {})).toBe('supervised');
});

it('keeps a contradiction that a retry cannot answer, or whose claim was edited away', () => {
  const claims = ['tests_pass', 'docs_only'];
  expect(levelAfter({ pipeline: 'failed', claims }, { claims })).toBe('assisted');
  expect(levelAfter({ claims }, {})).toBe('assisted');
});

it('withdraws it after a rebase only when the patch is the same', () => {
  const rebased = (patchId) => {
    const [failed] = recorded({ pipeline: 'failed', request: { patchId: 'one' } });
    failed.body.head = OLD_HEAD;
    const green = judge({ request: { patchId } });
    return verificationEntry(green, green.policy, [failed]).body.withdraws;
  };
  expect([rebased('one'), rebased('mended'), rebased(undefined)]).toEqual([[10], undefined, undefined]);
});

it('withdraws it, once, when the base turns out to fail in the same way', () => {
  const both = { pipeline: 'failed', basePipeline: 'failed' };
  expect(levelAfter({ pipeline: 'failed' }, both)).toBe('supervised');
  expect(recorded({ pipeline: 'failed' }, both, both).map(({ body }) => body.withdraws)).toEqual([
    undefined,
    [10],
    [10],
  ]);
});

it.each<[string, boolean, object[], number, string[]]>([
  ['passed in a retry', false, [{ pipeline: 'failed' }, {}], 29, ['adds']],
  ['passed in a retry long ago', true, [{ pipeline: 'failed' }, {}], 31, ['adds']],
  ['passed in a retry, beside one that never failed', true, [{ pipeline: 'failed' }, {}], 0, ['adds', 'pays']],
  ['failed before and never passed', true, [{ pipeline: 'failed' }], 0, ['adds']],
  ['passed once the base was mended', true, [{ pipeline: 'failed', basePipeline: 'failed' }, {}], 0, ['adds']],
])('a failure of a test that %s demotes: %s', (_, demotes, earlier, days, tests) => {
  const records = recorded(...earlier).map((record) => ({ ...record, time: new Date(0).toISOString() }));
  const flakes = knownFlakes(records, days * 24 * 60 * 60_000);
  expect(judge({ pipeline: 'failed', tests, request: { flakes } })).toMatchObject({ decision: 'blocked', demotes });
});

it('never demotes for a count of tests', () => {
  expect(levelAfter({ claims: ['tests_pass: 1'] }, { claims: ['tests_pass: 9'] })).toBe('supervised');
});

it('holds hands-off work whose tests have nothing to be compared with', () => {
  const held = judge({ level: 'hands_off', basePipeline: 'missing' });
  expect(held).toMatchObject({ decision: 'needs_approval', codes: ['tests_uncompared'], demotes: false });
  expect(judge({ level: 'hands_off' }).decision).toBe('ready');
});

it('demotes once for one false claim, and again for another', () => {
  const states = [['docs_only'], ['docs_only', 'tests_pass'], ['only_touches: docs/**']].map((claims) => ({ claims }));
  expect(recorded(...states).map(({ body }) => body.demotes)).toEqual(['everywhere', undefined, 'everywhere']);
});

it('demotes only in the categories touched when the policy says so', () => {
  const lie = { files: { 'docs/a.md': ['a', 'b'] }, claims: ['only_touches: src/**'] };
  expect(levelAfter(lie)).toBe('assisted');
  expect(levelAfter({ ...lie, policy: { promotion: { demotion: 'touched' } } })).toBe('supervised');
});
