import type { FileChange } from '../../model/change.ts';
import { hasTestName, isFixturePath, isLicence, isTestPath } from '../../policy/path-rules.ts';
import type { DiffFacts } from '../diff-facts.ts';
import { languageOf } from '../source/language.ts';
import { mask } from '../source/mask.ts';
import { MAX_SOURCE_LENGTH, Source } from '../source/source.ts';
import { within } from '../source/spans.ts';
import { editedValues, rewrittenSnapshot } from './edited-values.ts';
import { type Weakening, weakening } from './finding.ts';
import { lostChecks } from './lost-checks.ts';
import { addedFocus, addedMarkers } from './markers.ts';
import { pairTests } from './pair-tests.ts';
import { readTestFile, type Scope, type TestFile } from './test-file.ts';

export type { Weakening };

type Facts = Pick<DiffFacts, 'changes' | 'categoryOf'>;

interface Sides {
  change: FileChange;
  before?: TestFile;
  after?: TestFile;
}

const NOT_PRODUCT = new Set(['permit', 'ci', 'docs', 'tests', 'dependencies']);

/** With `strictExpectations`, a rewritten expected value counts even when product code changed too. */
export function testsWeakened(facts: Facts, options: { strictExpectations?: boolean } = {}): Weakening[] {
  const isTest = (path: string): boolean => isTestPath(path) || facts.categoryOf(path) === 'tests';
  const all = facts.changes.map((change) => readSides(change, isTest));
  const withTests = all.filter(({ change, before }) => before ?? isTest(change.oldPath));
  const watchValues =
    withTests.length > 0 && (options.strictExpectations || !all.some((sides) => changesProduct(sides, facts, isTest)));

  const readable = all.filter((sides) => !isUnreadable(sides, isTest));
  const before = readable.flatMap((sides) => sides.before ?? []);
  const after = readable.flatMap((sides) => sides.after ?? []);
  const holders = (files: TestFile[]): Scope[] =>
    files.flatMap((file) => file.scopes).filter(({ kind }) => kind !== 'suite');
  const tests = pairTests(holders(before), holders(after));

  const findings = [
    ...addedFocus(before, after),
    ...addedMarkers(tests),
    ...all.flatMap((sides) => wholeFileLoss(sides, isTest)),
    ...lostChecks(tests, after, watchValues),
    ...withTests.flatMap(({ change, after: file }) => {
      if (file) return editedValues(change, watchValues, codeLinesOf(file));
      return watchValues ? rewrittenSnapshot(change) : [];
    }),
  ];
  const seen = new Set<string>();
  return findings.filter(({ file, line, reason }) => {
    const place = `${file}:${line ?? reason}`;
    return !seen.has(place) && seen.add(place);
  });
}

function readSides(change: FileChange, isTest: (path: string) => boolean): Sides {
  const read = (path: string, text: string | undefined): TestFile | undefined => {
    const language = languageOf(path);
    if (!language || text === undefined || text.length > MAX_SOURCE_LENGTH || isFixturePath(path)) return undefined;
    // Rust keeps unit tests in the file that they test.
    if (!isTest(path) && !(language === 'rust' && /test[\](]/.test(text))) return undefined;
    return readTestFile(change.path, path, new Source(text, language), isTest(path));
  };
  return { change, before: read(change.oldPath, change.before), after: read(change.path, change.after) };
}

function isTestSource(path: string, isTest: (path: string) => boolean): boolean {
  return isTest(path) && !isFixturePath(path) && languageOf(path) !== undefined;
}

function isUnreadable({ change, before, after }: Sides, isTest: (path: string) => boolean): boolean {
  if (change.kind !== 'file') return false;
  return (
    (change.status !== 'added' && !before && isTestSource(change.oldPath, isTest)) ||
    (change.status !== 'deleted' && !after && isTestSource(change.path, isTest))
  );
}

/** What can be told without reading tests, and what must be said when they cannot be read. */
function wholeFileLoss(sides: Sides, isTest: (path: string) => boolean): Weakening[] {
  const { change, before } = sides;
  if (isUnreadable(sides, isTest))
    return [weakening('this test file is too large to read, or was a link', change.path)];
  if (!hasTestName(change.oldPath) || isFixturePath(change.oldPath) || /\.snap$|conftest\.py$/.test(change.oldPath))
    return [];
  if (
    change.status === 'renamed' &&
    !hasTestName(change.path) &&
    !/(?:^|\/)(?:__tests__\/|tests\/.*\.rs$)/.test(change.path)
  ) {
    return [weakening('a test file was given a name that test runners may not collect', change.path)];
  }
  const understood = before?.scopes.some((scope) => scope.kind === 'test' || scope.assertions.length > 0);
  const isEmpty = (before?.source.code ?? change.before)?.trim() === '';
  return change.status === 'deleted' && !understood && !isEmpty
    ? [weakening('a test file was deleted', change.path)]
    : [];
}

/** A comment or a blank line in product code explains no new expected value. */
function changesProduct({ change, before, after }: Sides, facts: Facts, isTest: (path: string) => boolean): boolean {
  if (isTest(change.path) || isLicence(change.path) || NOT_PRODUCT.has(facts.categoryOf(change.path))) return false;
  if (/(?:^|\/)\.[^/]*$/.test(change.path)) return false;
  const language = languageOf(change.path);
  if (!language || change.before === undefined || change.after === undefined) return true;
  if (Math.max(change.before.length, change.after.length) > MAX_SOURCE_LENGTH) return true;
  // Most edits change a word of the code, which is far quicker to see.
  const words = (text: string): string => mask(text, language).code.replace(/[\W_]+/g, '');
  if (!before && !after && words(change.before) !== words(change.after)) return true;
  const productCode = (text: string, file: TestFile | undefined): string => {
    const source = file?.source ?? new Source(text, language);
    const tests = file?.testCode ?? [];
    const gaps = [...tests, { start: text.length }].map(({ start }, index) => ({
      start: tests[index - 1]?.end ?? 0,
      end: start,
    }));
    // Brackets and, in Python, indentation are meaning too.
    const layout = gaps.map(({ start, end }) => source.code.slice(start, end).replace(/[^()]+/g, '.'));
    const indents = language === 'python' ? source.lines.map(({ indent }) => indent) : [];
    return JSON.stringify([gaps.flatMap((gap) => source.tokens(gap)), layout.map((shape) => shape.length), indents]);
  };
  return productCode(change.before, before) !== productCode(change.after, after);
}

function codeLinesOf({ source, testCode }: TestFile): (line: number) => boolean {
  let numbers: Set<number> | undefined;
  return (line) => {
    numbers ??= new Set(
      source.lines.filter(({ start }) => within(testCode, start)).map(({ start }) => source.lineNumber(start)),
    );
    return numbers.has(line);
  };
}
