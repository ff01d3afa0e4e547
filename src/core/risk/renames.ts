import type { FileChange } from '../model/change.ts';
import { matchUp } from '../model/match-up.ts';
import { lineAmong } from '../syntax/spans.ts';
import { hunksOf } from './hunks.ts';

/** Gives a piece of test code with each name as it was before the change. */
export type WithOldNames = (code: string) => string;

const MAX_LINE_LENGTH = 500;
const STRING_OR_NAME = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\b[A-Za-z_]\w*/g;
const PATH_PART = /[\w-]+/g;
const LOOKS_LIKE_PATH = /\w\.[a-z]|\//i;
/**
 * Where a line brings names into being. A test's own parameters are left out: pytest picks its fixtures by them.
 * So is `name=value,`, an argument on a line of its own.
 */
const BINDINGS = [
  /^(?!.*,\s*$|\s*\$?\w+\[)((?:self\.|this\.|[^=(.'"])+)=(?![=>])/d,
  /\b(?:def|function|func|fn|fun|class|void|as|lambda|catch|let)\b[\s(:]*(\w+)/d,
  /\bfor\b([\w\s,()[\]]+?)(?:\bin\b|\bof\b|:)/d,
  /^(?!.*\bdef ).*?(\([^()]*\)|\b\w+)(?:\s*=>|\s->)/d,
  /(?:\bdo|\bmove|[{(,=])\s*\|([\w\s,]+)\|/d,
  /\b(?:def|function|func|fn|fun)\b(?! test)[^(]*\(([^()]*)\)/d,
];

/**
 * A name is renamed where the line that defines it has another in its place, and a file where git says so.
 * One that is changed only where it is used stands for something else.
 */
export function undoRenames(changes: readonly FileChange[]): WithOldNames {
  const [names, pathParts] = [oldByNew(changes.flatMap(renamedNames)), oldByNew(changes.flatMap(renamedPathParts))];
  if (names.size > 0) for (const change of changes) for (const name of takenNames(change, names)) names.delete(name);
  if (names.size + pathParts.size === 0) return (code) => code;
  const inString = (text: string): string =>
    LOOKS_LIKE_PATH.test(text) ? text.replace(PATH_PART, (part) => pathParts.get(part) ?? part) : text;
  const undo = (token: string): string => (isString(token) ? inString(token) : (names.get(token) ?? token));
  return (code) => code.replace(/^.*$/gm, (line) => (line.length > 2000 ? line : line.replace(STRING_OR_NAME, undo)));
}

/** Two that trade places are not renamed. */
function oldByNew(pairs: readonly [was: string, now: string][]): Map<string, string> {
  const changed = pairs.filter(([was, now]) => was !== now);
  const old = new Set(changed.map(([was]) => was));
  return new Map(changed.filter(([, now]) => !old.has(now)).map(([was, now]) => [now, was]));
}

/** The new names that already meant something where this change starts to use them: in that test, or outside all tests. */
function takenNames(change: FileChange, oldNames: ReadonlyMap<string, string>): string[] {
  const { before = '', syntax } = change;
  const scopes = syntax?.before?.scopes ?? [];
  const namesIn = (text: string): Set<string> => new Set(text.match(STRING_OR_NAME));
  const shared = namesIn(scopes.map(({ kind, body }) => (kind === 'test' ? '' : body)).join(' '));
  const tests = scopes.filter(({ kind, parent = 0 }) => kind === 'test' && scopes[parent]?.kind !== 'test');
  const [starts, lines] = [tests.map(({ line }) => line), before.split('\n')];
  const byTest = new Map<number, Set<string>>();
  const isInTest = (name: string, line: number): boolean => {
    const next = lineAmong(starts, line);
    const names =
      byTest.get(next) ?? namesIn(lines.slice((starts[next - 1] ?? 1) - 1, (starts[next] ?? Infinity) - 1).join('\n'));
    byTest.set(next, names);
    return names.has(name);
  };
  return hunksOf(change).flatMap(({ removed, added }) => {
    const gone = namesIn(removed.map(({ text }) => text).join('\n'));
    return [...namesIn(added.map(({ text }) => text).join('\n'))].filter(
      (name) =>
        gone.has(oldNames.get(name) ?? '') && (shared.has(name) || removed.some(({ line }) => isInTest(name, line))),
    );
  });
}

function renamedNames(change: FileChange): [string, string][] {
  if (!change.syntax || change.removed.length === 0) return [];
  return hunksOf(change).flatMap(({ removed, added }) =>
    matchUp(removed, added, ({ text }) => shapeOf(text)).pairs.flatMap(([was, now]) => {
      const spans = BINDINGS.flatMap((binding) => binding.exec(was.text)?.indices?.slice(1) ?? []);
      const newNames = now.text.match(STRING_OR_NAME) ?? [];
      return [...was.text.matchAll(STRING_OR_NAME)].flatMap(({ 0: name, index }, place): [string, string][] =>
        spans.some((span) => span && span[0] <= index && index < span[1]) ? [[name, newNames[place] ?? name]] : [],
      );
    }),
  );
}

function shapeOf(text: string): string {
  if (text.length > MAX_LINE_LENGTH) return '';
  return text.replace(STRING_OR_NAME, (token) => (isString(token) ? '""' : '_')).replace(/\s+/g, '');
}

function renamedPathParts({ path, oldPath }: FileChange): [string, string][] {
  const [was, now] = [oldPath.match(PATH_PART) ?? [], path.match(PATH_PART) ?? []];
  const { lost, gained } = matchUp<string>(was, now, (part) => part);
  return lost.length === gained.length ? lost.map((part, place) => [part, gained[place] ?? part]) : [];
}

function isString(token: string): boolean {
  return /^["']/.test(token);
}
