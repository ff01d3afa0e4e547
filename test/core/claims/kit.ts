import { verifySnapshot } from '../../../src/core/decide/verify.ts';
import { parseClaim } from '../../../src/core/formats/claim-item.ts';
import { present } from '../../../src/core/model/evidence.ts';
import { noReports } from '../../../src/core/model/snapshot.ts';
import { NO_RECORD } from '../../../src/core/model/standing.ts';
import { Policy } from '../../../src/core/policy/schema.ts';
import { factsOf } from '../guards/facts.ts';

export const HEAD = 'b'.repeat(40);
export const found = (value, commit = HEAD): any => present(value, commit, { name: 'job x', url: 'https://ci.test/1' });
export const lost = (state): any => ({ state, detail: `it is ${state}` });

export function job(name, status = 'passed', more = {}) {
  const group = name.replace(/ \d\/\d$|: \[.*/, '');
  return { name, group, status, detail: status, allowFailure: false, failedAttempts: 0, reports: [], ...more };
}

export const pipeline = (jobs, more = {}) => found({ status: 'passed', jobs, rerun: false, ...more });

/** `a` passed; `a:failed` did not. */
export function tests(names: string, more = {}, suiteErrors: string[] = []) {
  const cases = (names.match(/\S+/g) ?? []).map((text) => text.split(':'));
  return found({
    cases: cases.map(([name, status = 'passed']) => ({ suite: '', classname: 'cart', name, status, ...more })),
    suiteErrors,
  });
}

/** Each path as a file whose code was edited. */
export const touching = (...paths: string[]): any =>
  Object.fromEntries(paths.map((path) => [path, ['a = 1', 'a = 2']]));

export interface Scene {
  edits?: any;
  /** Reports by kind, and `pipeline`. With no pipeline it is a local repository. */
  head?: any;
  base?: any;
  verdicts?: any;
  policy?: any;
  /** The head's other files. */
  paths?: string[];
}

/** One claim, as an agent writes it, judged on these facts. */
export function judged(
  claim: string,
  { edits = touching('src/a.js'), head, base, verdicts = {}, policy, paths }: Scene = {},
) {
  const side = ({ pipeline, otherFailures, ...reports }: any = {}) => ({
    pipeline,
    otherFailures,
    reports: { ...noReports(String), ...reports },
  });
  const snapshot = {
    ...factsOf(edits),
    base: 'a'.repeat(40),
    head: HEAD,
    dirty: false,
    claims: [parseClaim(claim)],
    verdicts,
    notices: [],
    onHead: { ...side(head), paths },
    onBase: side(base),
  };
  return verifySnapshot(snapshot, Policy.parse(policy ?? {}), NO_RECORD, 0).verification.claims[0]!;
}

/** The verdict, with `excused` for a contradiction that does not demote. */
export function outcome(claim: string, scene?: Scene) {
  const { verdict, excuse } = judged(claim, scene);
  return excuse ? 'excused' : verdict;
}
