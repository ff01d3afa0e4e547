import { type FileChange, touchedPaths } from '../model/change.ts';
import { isPresent } from '../model/evidence.ts';
import type { GuardFinding } from '../model/guard.ts';
import { matchUp } from '../model/match-up.ts';
import type { TestCase } from '../model/reports.ts';
import type { Snapshot } from '../model/snapshot.ts';
import { count, listOf, shortSha } from '../model/words.ts';
import type { Policy } from '../policy/schema.ts';
import type { DiffFacts } from './diff-facts.ts';
import { casesNotIn, didRun, testIdentity, testLabel } from './test-identity.ts';

type RunFacts = Pick<Snapshot, 'onBase' | 'onHead'> & Pick<DiffFacts, 'categoryOf'>;

export function testsVanished(facts: RunFacts, policy: Policy): GuardFinding[] {
  const { reports, ancestor } = facts.onBase;
  const [base, head] = [reports.tests, facts.onHead.reports.tests];
  if (!isPresent(head)) return [];
  const lost = isPresent(base)
    ? lostTests(base.value.cases, head.value.cases, policy)
    : lostSinceAncestor(facts, policy).certain;
  if (lost.length === 0) return [];
  const where = ancestor ? shortSha(ancestor.commit) : 'base';
  const reason = `${count(lost.length, 'test')} ran on ${where} and not on head: ${listOf(lost.map(testLabel))}`;
  return [{ guard: 'tests_vanished', reason, file: lost[0]?.file }];
}

/**
 * Against an ancestor's report, less the tests that the target removed on the way to the base. The rest are
 * `doubtful` if the target changed tests or CI on that way, since that can drop a test without naming it.
 */
export function lostSinceAncestor(
  { onBase: { ancestor }, onHead, categoryOf }: RunFacts,
  policy: Policy,
): { certain: TestCase[]; doubtful: TestCase[] } {
  const head = onHead.reports.tests;
  if (!ancestor || !isPresent(head)) return { certain: [], doubtful: [] };
  const { cases, changesSince } = ancestor;
  const paths = touchedPaths(changesSince);
  const lost = lostTests(cases, head.value.cases, policy);
  const holdsTests = (path: string): boolean => categoryOf(path) === 'tests' || lost.some(({ file }) => file === path);
  const testChanges = changesSince.filter(({ oldPath }) => holdsTests(oldPath));
  const left = lost.filter((test) => !testChanges.some((change) => removes(change, test)));
  const mayExplain = (path: string): boolean => holdsTests(path) || ['ci', 'dependencies'].includes(categoryOf(path));
  const named = (test: TestCase): boolean =>
    changesSince.some(({ removed }) => removed.some(({ text }) => text.includes(test.name.split('::').at(-1) ?? '')));
  if (paths.some(mayExplain)) return { certain: [], doubtful: left };
  // Some tests live in product files.
  return { certain: left.filter((test) => !named(test)), doubtful: left.filter(named) };
}

function removes(
  { status, oldPath, before = '', after = '' }: FileChange,
  { name, classname, file }: TestCase,
): boolean {
  const path = file?.replace(/^\.\//, '') ?? (/\.[cm]?[jt]sx?$/.test(classname) ? classname : undefined);
  const owner = classname.split(' ')[0]?.split(/[./]/).at(-1) ?? '';
  if (!(path ? oldPath.endsWith(path) : oldPath.includes(owner) || before.includes(owner))) return false;
  if (path && status === 'deleted') return true;
  // A report puts the enclosing blocks before a title, and the parameters after it.
  const words = name.replace(/(\[.*\]|\(\))$/, '').split(/ |::/);
  const spellings = words
    .map((_, start) => words.slice(start).join(' '))
    .flatMap((title) => [`'${title}'`, `"${title}"`, `\`${title}\``, ` ${title}(`]);
  const written = spellings.find((spelling) => before.includes(spelling));
  return written !== undefined && !after.includes(written);
}

function lostTests(base: readonly TestCase[], head: readonly TestCase[], policy: Policy): TestCase[] {
  const gone = casesNotIn(base.filter(didRun), head.filter(didRun));
  const stillListed = new Set(head.map(testIdentity));
  const skipped = gone.filter((test) => stillListed.has(testIdentity(test)));
  const unlisted = gone.filter((test) => !stillListed.has(testIdentity(test)));
  return [...skipped, ...(policy.tests.partialRuns ? [] : notRenamed(unlisted, base, head))];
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
