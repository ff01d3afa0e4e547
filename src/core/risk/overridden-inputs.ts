import type { DiffLine, FileChange } from '../model/change.ts';
import { matchUp } from '../model/match-up.ts';
import type { Excerpt, Outline } from '../model/outline.ts';
import { hunksOf } from './hunks.ts';
import type { WithOldNames } from './renames.ts';
import { squeezed } from './squeezed.ts';
import { codeOn, mentions, type Write, writesOn } from './writes.ts';

const STUBS =
  /\b(?:monkeypatch\.set(?:attr|item)|(?:mock|mocker)\.(?:patch|method)|^\s*(?:@|with )patch|(?:jest|vi)\.(?:mock|doMock)|sinon\.(?:stub|replace))\b|^\s*@patch\b|\.(?:mock(?:ReturnValue|ResolvedValue|Implementation)\w*|thenReturn|and_return|willReturn|returns?Value|stubs?)\b/;
const HOOK = /\b(?:before_?(?:each|all|class)?\s*(?:[({]|do\b|$)|set_?up\w*\s*(?:[({\]]|do\b)|autouse)/im;
const RUNS = /\w\(|assert|expect/;
/** Each is followed through the file. One more than this is left to a person. */
const MAX_FOLLOWED = 1000;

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
  withOldNames: WithOldNames,
  isInProductChange: (word: string) => boolean,
): number[] {
  const effectOf = ({ text }: DiffLine): string =>
    STUBS.exec(codeOn(text))?.[0] ??
    writesOn(withOldNames(text))
      .map(({ name, part }) => name + part)
      .join();
  const hasEffect = (line: DiffLine): boolean => effectOf(line) !== '';
  // One that takes the place of another is an edit, and is judged as one. Nor is one that moved new.
  const inHunks = hunksOf(change).map(({ removed, added }) =>
    matchUp(removed.filter(hasEffect), added.filter(hasEffect), squeezed, effectOf),
  );
  const { gained } = matchUp(
    inHunks.flatMap(({ lost }) => lost),
    inHunks.flatMap((hunk) => hunk.gained),
    squeezed,
  );
  if (gained.length === 0) return [];

  const code = (change.after ?? '').split('\n').map(codeOn);
  const oldCode = [...code];
  for (const { line } of change.added) oldCode[line - 1] = '';
  const excerpt = outline.excerpt(gained.map(({ line }) => line));
  const isNewOption = ({ name, part }: Write): boolean =>
    /^(?:\.|->)\w+$/.test(part) && isInProductChange(part.replace(/^\W+/, '')) && !change.before?.includes(name + part);
  const overrides = ({ line, text }: DiffLine): boolean => {
    const { first, last, isInOrder } = reachOf(line, excerpt, code);
    const reached = oldCode.slice(first - 1, last);
    if (STUBS.test(codeOn(text))) return excerpt.executableLines.has(line) && reached.some((one) => RUNS.test(one));
    const isStatement = excerpt.statements.some(([start]) => start === line);
    return isStatement && writesOn(text).some((write) => !isNewOption(write) && isRead(write.name, reached, isInOrder));
  };
  return [...gained.slice(0, MAX_FOLLOWED).filter(overrides), ...gained.slice(MAX_FOLLOWED, MAX_FOLLOWED + 1)].map(
    ({ line }) => line,
  );
}

function reachOf(line: number, { functions, statements }: Excerpt, code: readonly string[]): Reach {
  // A function that starts on the line is the value that is written, unless the line decorates it.
  const latest = /^\s*@\w+[.(]/.test(code[line - 1] ?? '') ? line : line - 1;
  const holder = functions.findLast(([first, , last]) => first <= latest && line <= last);
  const [start, end] = holder
    ? [holder[0], holder[2]]
    : (statements.findLast(([first]) => first === line) ?? [line, line]);
  if (holder && !HOOK.test(code.slice(start - 1, Math.max(start, holder[1] - 1)).join('\n')))
    return { first: line + 1, last: end, isInOrder: true };
  const [first = 1, last = code.length] =
    statements.findLast(([from, to]) => from <= start && end <= to && to - from > end - start) ?? [];
  return { first, last, isInOrder: false };
}

function isRead(name: string, code: readonly string[], isInOrder: boolean): boolean {
  const next = code.find((one) => mentions(one, name));
  return next !== undefined && !(isInOrder && writesOn(next).some((write) => write.name === name && write.isFresh));
}
