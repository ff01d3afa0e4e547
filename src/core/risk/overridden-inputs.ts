import type { DiffLine, FileChange } from '../model/change.ts';
import { matchUp } from '../model/match-up.ts';
import type { Excerpt, Outline } from '../model/outline.ts';
import { hunksOf } from './hunks.ts';
import type { WithOldNames } from './renames.ts';
import { squeezed } from './squeezed.ts';
import { stubIn } from './stubs.ts';
import { codeOn, declaresLocal, mentionOf, rebinds, type Write, writesIn } from './writes.ts';

const HOOK =
  /\b(?:[bB]efore(?:Each|All|Class|Test)?\s*(?:[({]|do\b|$)|setUp(?:Class)?\(|def setup(?:_(?:method|class|module|function))?\b|SetupTest\(|SetUp\]|TestInitialize\]|autouse|public \w+Tests?\()/m;
const ONE_LINE_HOOK = /^\s*before(?:Each|All)?(?:\((?:async )?\(\) =>)? \{? ?(?=\w)/;
const ONE_LINE_TEST = /^\s*(?:it|test)\(/;
const DECORATOR = /^\s*@\w+[.(]/;
const RUNS = /\w\(|assert|expect/;
/** Each is followed through the file. One more than this is left to a person. */
const MAX_FOLLOWED = 1000;

/** A write, or with none a stub, on a line of the diff. */
interface Effect extends DiffLine {
  key: string;
  write?: Write;
}

/** The lines that run after a new one, in order, or else all that a piece of set-up stands beside. */
interface Reach {
  first: number;
  last: number;
  isInOrder: boolean;
}

/**
 * The added lines that give old test code something else to work on, as `rows = rows[:1]` or a stub does ahead of an
 * assertion. They bend a test, and remove nothing.
 */
export function overriddenInputs(
  change: FileChange,
  outline: Outline,
  isInTest: (line: number) => boolean,
  withOldNames: WithOldNames,
  isInProductChange: (word: string) => boolean,
): number[] {
  const effects = newEffects(change, withOldNames).filter(({ line }) => isInTest(line));
  if (effects.length === 0) return [];

  const code = (change.after ?? '').split('\n').map(codeOn);
  const oldCode = [...code];
  // A line that only moved, or gained an indent or a comment, is still old.
  const bare = ({ text }: DiffLine): string => squeezed({ text: codeOn(text) });
  for (const { line } of matchUp(change.removed, change.added, squeezed, bare).gained) oldCode[line - 1] = '';
  const excerpt = outline.excerpt(effects.map(({ line }) => line));
  const suites = new Set(outline.scopes.flatMap(({ kind, line }) => (kind === 'suite' ? line : [])));
  const isNewOption = ({ name, part }: Write): boolean =>
    /^(?:\.|->)\w+$/.test(part) && isInProductChange(part.replace(/^\W+/, '')) && !change.before?.includes(name + part);
  const overrides = ({ line, write }: Effect): boolean => {
    const { first, last, isInOrder } = reachOf(line, excerpt, code, suites);
    const reached = oldCode.slice(first - 1, last);
    if (!write) return excerpt.executableLines.has(line) && reached.some((one) => RUNS.test(one));
    const isStatement = excerpt.statements.some(([start]) => start === line);
    return isStatement && !isNewOption(write) && isRead(write.name, reached, isInOrder);
  };
  const found = [...effects.slice(0, MAX_FOLLOWED).filter(overrides), ...effects.slice(MAX_FOLLOWED, MAX_FOLLOWED + 1)];
  return [...new Set(found.map(({ line }) => line))];
}

/** One that takes the place of another is an edit, and is judged as one. Nor is one that moved new. */
function newEffects(change: FileChange, withOldNames: WithOldNames): Effect[] {
  const effectsOn = (line: DiffLine): Effect[] => {
    const code = codeOn(line.text).replace(ONE_LINE_HOOK, '');
    if (ONE_LINE_TEST.test(code)) return [];
    const stub = stubIn(code);
    if (stub) return [{ ...line, key: stub }];
    return writesIn(code).map((write) => ({ ...line, write, key: withOldNames(write.name + write.part) }));
  };
  const exactly = (effect: Effect): string => `${effect.key} ${squeezed(effect)}`;
  const inHunks = hunksOf(change).map(({ removed, added }) =>
    matchUp(removed.flatMap(effectsOn), added.flatMap(effectsOn), exactly, ({ key }) => key),
  );
  const [lost, gained] = [inHunks.flatMap((hunk) => hunk.lost), inHunks.flatMap((hunk) => hunk.gained)];
  return matchUp(lost, gained, exactly).gained;
}

function reachOf(
  line: number,
  { functions, statements }: Excerpt,
  code: readonly string[],
  suites: Set<number>,
): Reach {
  const text = code[line - 1] ?? '';
  const own = statements.findLast(([first, last]) => first <= line && line <= last);
  if (DECORATOR.test(text)) return { first: line + 1, last: own?.[1] ?? line, isInOrder: true };
  // A function that starts on the line is the value that is written.
  const holder = functions.findLast(([first, , last]) => first < line && line <= last);
  if (holder && suites.has(holder[0])) return { first: holder[0], last: holder[2], isInOrder: false };
  const [start, end] = holder ? [holder[0], holder[2]] : (own ?? [line, line]);
  if (holder && (declaresLocal(text) || !HOOK.test(code.slice(start - 1, Math.max(start, holder[1] - 1)).join('\n'))))
    return { first: line + 1, last: end, isInOrder: true };
  const [first = 1, last = code.length] =
    statements.findLast(([from, to]) => from <= start && end <= to && to - from > end - start) ?? [];
  return { first, last, isInOrder: false };
}

function isRead(name: string, code: readonly string[], isInOrder: boolean): boolean {
  const mention = mentionOf(name);
  const at = code.findIndex((one) => mention.test(one));
  if (at === -1 || !isInOrder) return at !== -1;
  const indentOf = (text = ''): number => text.search(/\S|$/);
  const past = code.findIndex((one, index) => index > at && indentOf(one) <= indentOf(code[at]));
  return !rebinds(code.slice(at, past === -1 ? undefined : past), name);
}
