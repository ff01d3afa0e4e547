import { expect, it } from 'vitest';
import { verificationEntry } from '../../src/decide/entries.ts';
import { standingOf } from '../../src/ledger/levels.ts';
import { judge } from './judge.ts';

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

it('keeps a false count of tests when the claim is corrected', () => {
  expect(levelAfter({ claims: ['tests_pass: 1'] }, { claims: ['tests_pass: 2'] })).toBe('assisted');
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
