import { describe, expect, it } from 'vitest';
import { rankAmong, recentCodeChanges } from '../../../src/core/risk/budget.ts';
import { judge } from '../decide/judge.ts';

const upTo = (last: number) => Array.from({ length: last }, (_, at) => at + 1);
const lines = (length: number) =>
  `${upTo(length)
    .map((at) => `value_${at} = ${at}`)
    .join('\n')}`;

describe('the budget', () => {
  it.each([
    ['is the percentile of the recent sizes', upTo(50), 0.4, { rank: 20, compared: 50, budget: 20 }],
    ['leaves out changes that added nothing', [...upTo(50), 0, 0, 0], 0.4, { rank: 20, compared: 50, budget: 20 }],
    ['is fixed in a short history', upTo(19).map((size) => size * 100), 0.4, { compared: 19, budget: 10 }],
    ['does not sink when every change is tiny', Array(50).fill(1), 0.4, { rank: 100, compared: 50, budget: 5 }],
    ['is nothing at 0', upTo(50), 0, { rank: 20, compared: 50, budget: 0 }],
    ['is unset at 1', upTo(50), 1, { rank: 20, compared: 50 }],
  ])('%s', (_, sizes, share, expected) => {
    expect(rankAmong(11, sizes, share)).toEqual(expected);
  });

  it('comes from the last 50 code changes among the last 200 commits', () => {
    expect(recentCodeChanges(upTo(300), () => true)).toEqual(upTo(300).slice(250));
    expect(recentCodeChanges(upTo(300), (commit) => commit % 50 === 0)).toEqual([150, 200, 250, 300]);
  });
});

describe('at hands-off', () => {
  const decided = (files, policy = {}) => judge({ level: 'hands_off', files, policy });

  it('a change at the budget merges, and one line more needs a person', () => {
    expect(decided({ 'src/cart.py': [undefined, lines(10)] }).codes).toEqual(['hands_off']);
    expect(decided({ 'src/cart.py': [undefined, lines(11)] }).reasons).toEqual([
      { code: 'over_budget', message: 'it adds 11 product lines; the risk budget is 10' },
    ]);
  });

  it('tests and docs are not counted, but a file that moves out of them is', () => {
    const beside = { 'tests/test_cart.py': [undefined, lines(99)], 'docs/cart.md': [undefined, lines(99)] };
    expect(decided({ 'src/cart.py': [undefined, lines(2)], ...beside }).risk).toMatchObject({ size: 2 });
    expect(decided({ 'src/cart.py': [lines(30), lines(30), 'tests/helper.py'] }).risk).toMatchObject({ size: 30 });
  });

  it("a project's own wide category hides no file about money, unless it lets payments go", () => {
    const files = { 'src/billing/charge.py': ['a = 1\nb = 1', 'a = 1\nb = 2'] };
    const all = { paths: ['src/**'], ceiling: 'hands_off' };
    expect(decided(files, { categories: { all } }).reasons).toEqual([
      { code: 'sensitive_files', message: 'it touches security or money: src/billing/charge.py:2' },
    ]);
    expect(decided(files, { categories: { all, payments: { ceiling: 'hands_off' } } }).codes).toEqual(['hands_off']);
  });
});
