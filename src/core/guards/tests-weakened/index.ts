import type { FileChange } from '../../model/change.ts';
import { matchUp } from '../../model/match-up.ts';
import type { Disarming, Outline } from '../../model/outline.ts';
import { hasTestName, isFixturePath, isTestPath } from '../../policy/path-rules.ts';
import type { DiffFacts } from '../diff-facts.ts';
import { editedValues, rewrittenSnapshot } from './edited-values.ts';
import { type Weakening, weakening } from './finding.ts';
import { lostChecks } from './lost-checks.ts';
import { addedFocus, addedMarkers } from './markers.ts';
import { pairTests } from './pair-tests.ts';
import { isInInlineTest, type Scope, type TestFile, testFileOf } from './test-file.ts';
import { type BothSides, holdsChecks, isVouchedFor, whyUnread } from './unread.ts';

export type { Weakening };

type Facts = Pick<DiffFacts, 'changes' | 'categoryOf'> & BothSides;
type IsTest = (path: string) => boolean;

interface Sides {
  change: FileChange;
  before?: TestFile;
  after?: TestFile;
  unread?: string;
}

const NOT_PRODUCT = new Set(['permit', 'ci', 'docs', 'tests', 'dependencies']);
/** Set-up that the runners load, wherever it stands. */
const SET_UP =
  /(?:^|\/)(?:(?:jest|vitest|mocha|tests?)[.-]?setup[\w.-]*|setup[.-]?(?:tests?|jest|vitest)[\w.-]*|(?:spec|test|rails)_helper)\.\w+$/i;

/** With `strictExpectations`, a rewritten expected value counts even when product code changed too. */
export function testsWeakened(facts: Facts, options: { strictExpectations?: boolean } = {}): Weakening[] {
  const isTest: IsTest = (path) => isTestPath(path) || SET_UP.test(path) || facts.categoryOf(path) === 'tests';
  const all = facts.changes.map((change) => readSides(change, isTest));
  const withTests = all.filter(({ change, before }) => before ?? isTest(change.oldPath));
  const watchValues =
    withTests.length > 0 &&
    (options.strictExpectations || !all.some(({ change }) => changesProduct(change, facts, isTest)));

  const readable = all.filter(({ unread }) => !unread);
  const before = readable.flatMap((sides) => sides.before ?? []);
  const after = readable.flatMap((sides) => sides.after ?? []);
  const tests = pairTests(before.flatMap(holders), after.flatMap(holders));

  const findings = [
    ...addedFocus(before, after),
    ...addedMarkers(tests),
    ...all.flatMap(({ change, unread }) =>
      unread && !isVouchedFor(change, facts) ? [weakening(unread, change.path)] : [],
    ),
    ...readable.flatMap(({ change }) => wholeFileLoss(change)),
    ...newDisarmings(all, isTest),
    ...lostChecks(tests, after, watchValues),
    ...withTests.flatMap(({ change, after: file }) => {
      if (!file) return watchValues ? rewrittenSnapshot(change) : [];
      const runs = new Set(change.syntax?.executableLines);
      return editedValues(
        change,
        watchValues,
        (line) => runs.has(line) && (isTest(file.path) || isInInlineTest(file.outline, line)),
      );
    }),
  ];
  const seen = new Set<string>();
  return findings.filter(({ file, line, reason }) => {
    const place = `${file}:${line ?? reason}`;
    return !seen.has(place) && seen.add(place);
  });
}

/** A suite with no test of its own stands for those that it inherits, shares or has a macro write. */
function holders({ scopes }: TestFile): Scope[] {
  return scopes.filter((scope, index) => scope.kind !== 'suite' || scopes[index + 1]?.parent !== scope);
}

function readSides(change: FileChange, isTest: IsTest): Sides {
  const read = (path: string, outline: Outline | undefined): TestFile | undefined => {
    if (!outline || isFixturePath(path) || (!isTest(path) && outline.inlineTests.length === 0)) return undefined;
    return testFileOf(change.path, path, outline, isTest(path));
  };
  const { before, after } = change.syntax ?? {};
  return {
    change,
    before: read(change.oldPath, before),
    after: read(change.path, after),
    unread: whyUnread(change, isTest),
  };
}

/** Set-up that is new or edited. Set-up that only moved is neither. */
function newDisarmings(all: Sides[], isTest: IsTest): Weakening[] {
  const inFile = (file: TestFile | undefined): (Disarming & { path: string })[] =>
    file && isTest(file.path) ? file.outline.disarmings.map((found) => ({ ...found, path: file.path })) : [];
  const [before, after] = [all.flatMap((sides) => inFile(sides.before)), all.flatMap((sides) => inFile(sides.after))];
  const { gained } = matchUp(
    before,
    after,
    ({ path, key }) => `${path}\0${key}`,
    ({ key }) => key,
  );
  return gained.map(({ does, path, line }) => weakening(`test set-up ${does}`, path, line));
}

/** What can be told without comparing tests. */
function wholeFileLoss({ status, path, oldPath, before, syntax }: FileChange): Weakening[] {
  if (!hasTestName(oldPath) || isFixturePath(oldPath) || /\.snap$|conftest\.py$/.test(oldPath)) return [];
  if (status === 'renamed' && !hasTestName(path) && !/(?:^|\/)(?:__tests__\/|tests\/.*\.rs$)/.test(path))
    return [weakening('a test file was given a name that test runners may not collect', path)];
  if (status !== 'deleted') return [];
  // The tests that we can read are followed one by one, as they may have moved.
  const isFollowed = syntax?.before && syntax.readable && holdsChecks(syntax.before);
  const isEmpty = syntax?.before ? !syntax.before.runs : before?.trim() === '';
  return isFollowed || isEmpty ? [] : [weakening('a test file was deleted', path)];
}

/** A comment or a blank line in product code explains no new expected value. */
export function changesProduct(
  { path, syntax }: FileChange,
  facts: Pick<Facts, 'categoryOf'>,
  isTest: IsTest,
): boolean {
  if (isTest(path) || NOT_PRODUCT.has(facts.categoryOf(path)) || /(?:^|\/)\.[^/]*$/.test(path)) return false;
  return !syntax?.sameProduct;
}
