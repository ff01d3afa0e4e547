import { expect, it } from 'vitest';
import { lostSinceAncestor } from '../../../src/core/guards/tests-vanished.ts';
import { Policy } from '../../../src/core/policy/schema.ts';
import { tests } from '../claims/kit.ts';
import { factsOf } from './facts.ts';

const suite = (...titles) => titles.map((title) => `it('${title}', () => {});\n`).join('');
const ALL = suite('adds', 'pays', 'ships');

it.each([
  ['nothing but docs changed', { 'README.md': ['a', 'b'] }, 'pays ships', ''],
  ['product code changed', { 'src/cart.js': ['a', 'b'] }, 'pays ships', ''],
  ['the target removed both', { 'test/cart.test.js': [ALL, suite('adds')] }, '', ''],
  ['the target removed one', { 'test/cart.test.js': [ALL, suite('adds', 'ships')] }, '', 'ships'],
  ['the target removed their namesakes', { 'test/till.test.js': [ALL, suite('adds')] }, '', 'pays ships'],
  ['the target changed its CI', { '.gitlab-ci.yml': ['a: 1', 'a: 2'] }, '', 'pays ships'],
  ['the target removed one from a product file', { 'src/cart.rs': ['fn pays() {}', ''] }, 'ships', 'pays'],
])('a head that ran one test of three, when %s since the last report', (_, edits, certain, doubtful) => {
  const { changes, categoryOf } = factsOf(edits);
  const ancestor = { commit: 'c', cases: tests('adds pays ships').value.cases, changesSince: changes };
  const facts: any = { onBase: { ancestor }, onHead: { reports: { tests: tests('adds') } }, categoryOf };
  const lost = lostSinceAncestor(facts, Policy.parse({}));
  const names = (cases) => cases.map(({ name }) => name).join(' ');
  expect([names(lost.certain), names(lost.doubtful)]).toEqual([certain, doubtful]);
});
