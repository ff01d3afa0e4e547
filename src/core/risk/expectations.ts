import type { DiffFacts } from '../guards/diff-facts.ts';
import {
  LITERAL_VALUE,
  NAMES_EXPECTATION,
  RECORDED_OUTPUT,
  TABLE_ROW,
} from '../guards/tests-weakened/edited-values.ts';
import { changesProduct } from '../guards/tests-weakened/index.ts';
import { pairTests } from '../guards/tests-weakened/pair-tests.ts';
import { isInInlineTest, type Scope, testFileOf } from '../guards/tests-weakened/test-file.ts';
import type { DiffLine, FileChange } from '../model/change.ts';
import { matchUp } from '../model/match-up.ts';
import type { Excerpt, Outline } from '../model/outline.ts';
import type { RiskSpot } from '../model/risk.ts';
import { isFixturePath, isTestPath } from '../policy/path-rules.ts';
import { hunksOf } from './hunks.ts';
import { overriddenInputs } from './overridden-inputs.ts';
import { undoRenames, type WithOldNames } from './renames.ts';
import { MAX_MATCHED_LENGTH, squeezed } from './squeezed.ts';
import { swapsInput, wordsChangedIn } from './swapped-inputs.ts';
import { inTestData } from './test-data.ts';

/** What tells a rename from another input. */
interface Names {
  withOldNames: WithOldNames;
  isInProductChange(word: string): boolean;
}

/** Each entry of a Jest, Vitest or syrupy file belongs to one test, so a new entry changes no expectation. */
const SNAPSHOT_ENTRY = /^(?=exports\[`|# name: )/m;
const VALUE_CHANGED = 'a value in an existing test was changed';
/** A literal with its sign, or a constant. */
const VALUE = new RegExp(`(?<![\\w)\\]])-\\d[\\d_.]*|${LITERAL_VALUE.source}|\\b[A-Z][A-Z\\d_]+\\b`, 'g');
const TOKEN = new RegExp(`${VALUE.source}|\\w+`, 'g');
const ASSIGNS_EXPECTATION = /^\s*(?:\w+ ){0,2}\$?(?:expected|want)\w*\s*(?::[^=]{0,80})?=(?!=)/i;
/** A doctest, the output of a Go example, and an assertion in Rust's documentation. */
const EXAMPLE =
  /^[ \t]*(?:>>> .*(?:\r?\n[ \t]*(?!"""|''')\S.*)*|\/\/ (?:Unordered o|O)utput:.*(?:\r?\n[ \t]*\/\/.*)*|\/\/[/!] +assert.*)/gm;

const MAY_HOLD_EXAMPLE = />>> |\/\/(?: (?:Unordered o|O)utput:|[/!] +assert)/;

/**
 * Where a change edits what the existing tests are given or expect. Beside a change to the product, a green run then
 * shows only that the two agree. Alone, the edit may have made a test easy, and no run can show that.
 */
export function changedExpectations(facts: Pick<DiffFacts, 'changes' | 'categoryOf'>): RiskSpot[] {
  const { changes, categoryOf } = facts;
  const isTest = (path: string): boolean => isTestPath(path) || categoryOf(path) === 'tests';
  const holdsTests = ({ oldPath, syntax }: FileChange): boolean =>
    isTest(oldPath) || Boolean(syntax?.before?.inlineTests.length);
  const names: Names = {
    withOldNames: undoRenames(changes.filter(holdsTests)),
    isInProductChange: wordsChangedIn(changes.filter((change) => changesProduct(change, facts, isTest))),
  };

  const inFiles = changes.flatMap((change) => {
    const { status, oldPath, syntax } = change;
    if (status === 'added' || change.kind === 'submodule' || /^(?:docs|dependencies)$/.test(categoryOf(oldPath)))
      return [];
    const { before, after } = syntax ?? {};
    if (
      RECORDED_OUTPUT.test(oldPath) &&
      (isTest(oldPath) ? !syntax || isFixturePath(oldPath) : categoryOf(oldPath) === 'other')
    )
      return inRecordedOutput(change);
    // Deleted test code may have moved, which the guard `tests_weakened` follows.
    if (!holdsTests(change) || (status === 'deleted' && syntax && !isFixturePath(oldPath))) return [];
    if (!before || !after || !syntax?.readable || isFixturePath(oldPath))
      return isTest(oldPath) ? inTestData(change) : [];
    if (syntax.cosmetic) return [];
    return inTestCode(change, before, after, isTest(oldPath), names);
  });
  const spots = [...inFiles, ...inAssertions(changes, isTest, names), ...changes.flatMap(inExamples)];
  return [...new Map(spots.map((spot) => [`${spot.file}:${spot.line}`, spot])).values()];
}

function inRecordedOutput(change: FileChange): RiskSpot[] {
  const { path: file, status, before = '', after = '', binary } = change;
  if (status === 'deleted') return [{ message: 'recorded output was deleted', file }];
  const hunks = hunksOf(change);
  if (hunks.length === 0 && !(binary && (status === 'modified' || before !== after))) return [];
  const entriesOf = (text: string): string[] => text.split(SNAPSHOT_ENTRY).map((entry) => entry.trim());
  const { lost } = matchUp(entriesOf(before), entriesOf(after), (entry) => entry);
  if (SNAPSHOT_ENTRY.test(before) && lost.every((entry) => entry === '')) return [];
  const { line } = hunks.find(({ removed }) => removed.length > 0) ?? hunks[0] ?? {};
  return [{ message: 'recorded output was rewritten', file, line }];
}

/** Over all files at once, since a test can be bent on its way to another. */
function inAssertions(
  changes: readonly FileChange[],
  isTest: (path: string) => boolean,
  { withOldNames }: Names,
): RiskSpot[] {
  const holders = (id: string, path: string, outline?: Outline): Scope[] =>
    outline && !isFixturePath(path) && (isTest(path) || outline.inlineTests.length > 0)
      ? testFileOf(id, path, outline, isTest(path)).scopes.filter(({ kind }) => kind !== 'suite')
      : [];
  const readable = changes.filter(({ syntax }) => syntax?.readable && !syntax.cosmetic);
  const { pairs } = pairTests(
    readable.flatMap(({ path, oldPath, syntax }) => holders(path, oldPath, syntax?.before)),
    readable.flatMap(({ path, syntax }) => holders(path, path, syntax?.after)),
  );
  return pairs.flatMap(([was, now]) => {
    const file = now.file.id;
    const { lost, gained } = matchUp(was.assertions, now.assertions, ({ key }) => withOldNames(key));
    const rewritten = matchUp(
      lost,
      gained,
      ({ subject }) => withOldNames(subject),
      () => 'any',
    ).pairs.map(([, { line }]) => ({ message: 'an existing assertion was rewritten', file, line }));
    // No hunk holds both sides of a moved test.
    const valuesIn = ({ body = '' }: Scope): string[] => literalsIn(withOldNames(body));
    const isBent = was.file.id !== file && losesValue(valuesIn(was), valuesIn(now));
    return rewritten.length === 0 && isBent ? [{ message: VALUE_CHANGED, file, line: now.line }] : rewritten;
  });
}

function inExamples(change: FileChange): RiskSpot[] {
  const { path: file, syntax, before = '', after } = change;
  if (!syntax || after === undefined || !MAY_HOLD_EXAMPLE.test(before)) return [];
  const linesOf = (text: string): string[] =>
    (text.match(EXAMPLE) ?? []).flatMap((example) => example.split('\n').map((line) => line.trim()));
  const lost = new Set(matchUp(linesOf(before), linesOf(after), (line) => line).lost);
  const hunk = hunksOf(change).find(({ removed }) => removed.some(({ text }) => lost.has(text.trim())));
  return hunk ? [{ message: 'an example that is run as a test was rewritten', file, line: hunk.line }] : [];
}

function inTestCode(change: FileChange, before: Outline, after: Outline, wholeFile: boolean, names: Names): RiskSpot[] {
  const { path: file } = change;
  const { withOldNames, isInProductChange } = names;
  // An expected value can stand anywhere in a test, and a changed input bends it just as well.
  const titles = new Set(before.scopes.slice(1).map(({ line }) => line));
  const checks = new Set(before.scopes.flatMap((scope) => scope.assertions.map(({ line }) => line)));
  const excerpt = before.excerpt(change.removed.map(({ line }) => line));
  const inText = linesInsideStrings(excerpt, change.before ?? '');
  const counts = ({ line, text }: DiffLine): boolean =>
    excerpt.executableLines.has(line) &&
    !checks.has(line) &&
    !(titles.has(line) && !/\b(?:each|parametrize)\b/.test(text)) &&
    !/\brequire(?:_relative)?[ (]['"]/.test(text) &&
    (wholeFile || isInInlineTest(before, line));
  const unrenamed = (lines: DiffLine[]): DiffLine[] => lines.map((one) => ({ ...one, text: withOldNames(one.text) }));
  const lines = { removed: unrenamed(change.removed), added: unrenamed(change.added) };
  const arrived = new Set(lines.added.map(squeezed));
  const values = hunksOf(lines).flatMap(({ removed, added, line }) => {
    const isMoved = (one: DiffLine): boolean => added.length === 0 && arrived.has(squeezed(one));
    const { lost: edited, gained } = matchUp(
      removed.filter((one) => !isMoved(one)),
      added,
      squeezed,
    );
    const lost = edited.filter(counts);
    const isTextLost = lost.some((one) => inText.has(one.line) && squeezed(one) !== '');
    const isValueLost = losesValue(lost.flatMap(valuesOn), gained.flatMap(tokensOn));
    const written = lost.length > 0 ? gained.map(squeezed) : [];
    const isAdjusted = lost.map(squeezed).some((old) => written.some((text) => gainsArithmetic(old, text)));
    const isSwapped = swapsInput(lost, gained, isInProductChange);
    return isTextLost || isValueLost || isAdjusted || isSwapped ? [gained[0]?.line ?? line] : [];
  });
  const named = matchUp(namedExpectations(change.before, before), namedExpectations(change.after, after), ({ text }) =>
    squeezed({ text: withOldNames(text) }),
  );
  const isInTest = (line: number): boolean => wholeFile || isInInlineTest(after, line);
  const grown = matchUp(named.lost, named.gained, ({ text }) => text.replace(/[:=].*/s, ''))
    .pairs.map(([, now]) => now)
    .filter(({ line, last }) => isInTest(line) && !values.some((at) => at >= line && at <= last))
    .map(({ line }) => line);
  const overrides = overriddenInputs(change, after, isInTest, withOldNames, isInProductChange).map((line) => ({
    message: 'a new line changes what an existing test works on',
    file,
    line,
  }));
  return [...overrides, ...[...values, ...grown].map((line) => ({ message: VALUE_CHANGED, file, line }))].sort(
    (a, b) => a.line - b.line,
  );
}

/** Statements such as `expected = {…}`, which expect something else when they only gain a field. */
function namedExpectations(text = '', outline: Outline): (DiffLine & { last: number })[] {
  const lines = /expected|want/i.test(text) ? text.split('\n') : [];
  const assigning = new Set(lines.flatMap((line, index) => (ASSIGNS_EXPECTATION.test(line) ? index + 1 : [])));
  return outline.excerpt([...assigning]).statements.flatMap(([line, last]) => {
    if (!assigning.has(line)) return [];
    const code = lines.slice(line - 1, last).map((one) => one.replace(/(?:^|\s)(?:#|\/\/) .*/, '').trim());
    return { line, last, text: code.join('').replace(/,(?=[\])}])/g, '') };
  });
}

/** `total = charge(100) + 20` keeps every value of `total = charge(100)`. */
function gainsArithmetic(old: string, text: string): boolean {
  return old !== '' && text.startsWith(old) && /^(?:[-+*%]|\/(?![/*]))/.test(text.slice(old.length));
}

/** Unless the old values all remain, in their order. */
function losesValue(was: readonly string[], is: readonly string[]): boolean {
  let next = 0;
  return was.some((value) => {
    next = is.indexOf(value, next) + 1;
    return next === 0;
  });
}

/** In `want: StatusOK`, and in a row of a table, a name is a value too. */
function valuesOn(line: DiffLine): string[] {
  const { text } = line;
  if (text.length > MAX_MATCHED_LENGTH || NAMES_EXPECTATION.test(text) || TABLE_ROW.test(text)) return tokensOn(line);
  return literalsIn(text);
}

function tokensOn({ text }: DiffLine): string[] {
  if (text.length > MAX_MATCHED_LENGTH) return [text.trim()];
  return matchesIn(text, TOKEN);
}

function literalsIn(text: string): string[] {
  return matchesIn(text, VALUE);
}

function matchesIn(text: string, pattern: RegExp): string[] {
  return (text.match(pattern) ?? []).map((found) => found.replaceAll("'", '"'));
}

/** The lines of strings that span several, such as a heredoc of expected output. */
function linesInsideStrings({ strings }: Excerpt, text: string): Set<number> {
  const lines = new Set<number>();
  let [line, end] = [1, text.indexOf('\n')];
  for (const string of strings) {
    for (; end !== -1 && end < string.end - 1; end = text.indexOf('\n', end + 1)) {
      if (end >= string.start) lines.add(line).add(line + 1);
      line++;
    }
  }
  return lines;
}
