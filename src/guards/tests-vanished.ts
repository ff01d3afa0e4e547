import { isPresent } from '../model/evidence.ts';
import type { GuardFinding } from '../model/guard.ts';
import { matchUp } from '../model/match-up.ts';
import type { TestCase } from '../model/reports.ts';
import type { Snapshot } from '../model/snapshot.ts';
import { count, listOf } from '../model/words.ts';
import type { Policy } from '../policy/schema.ts';
import { casesNotIn, didRun, testIdentity, testLabel } from './test-identity.ts';

export function testsVanished({ onBase, onHead }: Pick<Snapshot, 'onBase' | 'onHead'>, policy: Policy): GuardFinding[] {
  const [base, head] = [onBase.reports.tests, onHead.reports.tests];
  if (!isPresent(base) || !isPresent(head)) return [];
  const gone = casesNotIn(base.value.cases.filter(didRun), head.value.cases.filter(didRun));
  const stillListed = new Set(head.value.cases.map(testIdentity));
  const skipped = gone.filter((test) => stillListed.has(testIdentity(test)));
  const unlisted = gone.filter((test) => !stillListed.has(testIdentity(test)));
  const lost = [
    ...skipped,
    ...(policy.tests.partialRuns ? [] : notRenamed(unlisted, base.value.cases, head.value.cases)),
  ];
  if (lost.length === 0) return [];
  const reason = `${count(lost.length, 'test')} ran on base and not on head: ${listOf(lost.map(testLabel))}`;
  return [{ guard: 'tests_vanished', reason, file: lost[0]?.file }];
}

/** A rename keeps the name or the class. */
function notRenamed(gone: TestCase[], base: readonly TestCase[], head: readonly TestCase[]): TestCase[] {
  return matchUp(
    gone,
    casesNotIn(head.filter(didRun), base),
    (test) => test.name,
    (test) => test.classname,
    // Jest repeats the title as the class, so there only the file or the describe block stays.
    (test) => (test.classname === test.name && (test.file ?? test.name.trim().split(' ')[0])) || '',
  ).lost;
}
