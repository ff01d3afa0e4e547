import { expect, it } from 'vitest';
import { newRisks } from '../../../src/core/guards/new-risks.ts';
import { found, lost } from '../claims/kit.ts';
import { factsOf } from './facts.ts';

const finding = (severity, file = 'src/a.js') => ({
  rule: 'r',
  message: 'm',
  severity,
  file,
  line: 1,
  fingerprints: [],
});
const scan = (...value) => found({ value, parts: ['scan'] });
const [HIGH, ELSEWHERE] = [finding('high'), finding('critical', 'src/old.js')];

it.each<[string, string, any, any, string[]]>([
  ['a new secret of any severity', 'secrets', scan(), scan(finding('low')), ['new_secret']],
  ['a secret with no scan of the base', 'secrets', lost('missing'), scan(ELSEWHERE), ['new_secret']],
  ['a secret that the base has', 'secrets', scan(HIGH), scan({ ...HIGH, line: 9 }), []],
  ['a new high finding', 'vulnerabilities', scan(), scan(HIGH), ['new_vulnerability']],
  ['a new critical one outside the change', 'vulnerabilities', scan(), scan(ELSEWHERE), ['new_vulnerability']],
  ['a new medium one', 'vulnerabilities', scan(), scan(finding('medium')), []],
  ['an old high one', 'vulnerabilities', scan(HIGH), scan(HIGH), []],
  ['one in the change, with no base', 'vulnerabilities', lost('expired'), scan(HIGH), ['new_vulnerability']],
  ['one outside the change, with no base', 'vulnerabilities', lost('expired'), scan(ELSEWHERE), []],
])('%s', (_, kind, base, head, guards) => {
  const side = (report) => ({
    reports: { secrets: lost('missing'), vulnerabilities: lost('missing'), [kind]: report },
  });
  const facts = { ...factsOf({ 'src/a.js': ['a', 'b'] }), onBase: side(base), onHead: side(head) };
  expect(newRisks(facts).map(({ guard }) => guard)).toEqual(guards);
});
