import type { Language } from '../source/language.ts';
import type { Source } from '../source/source.ts';
import { lastStartingBy, merged, type Span } from '../source/spans.ts';
import { type Assertion, readAssertions } from './assertions.ts';
import { amountOf, type Block, type Dialect, type Marker } from './languages/dialect.ts';
import { go } from './languages/go.ts';
import { java } from './languages/java.ts';
import { javascript } from './languages/javascript.ts';
import { python } from './languages/python.ts';
import { ruby } from './languages/ruby.ts';
import { rust } from './languages/rust.ts';
import { functionAround } from './surroundings.ts';

const DIALECTS: Record<Language, Dialect> = { javascript, python, go, java, ruby, rust };

/** One side of one changed file. */
export interface TestFile {
  /** The path at head on both sides, so that a renamed file pairs with itself. */
  id: string;
  path: string;
  source: Source;
  /** The file itself first, then its suites and tests in order. */
  scopes: Scope[];
  /** All of a test file; the test modules of a Rust source file. */
  testCode: Span[];
}

export interface Scope extends Omit<Block, 'kind'> {
  kind: Block['kind'] | 'file';
  file: TestFile;
  parent?: Scope;
  /** The names of the suites around it. */
  suite: string;
  /** What holds for it, from its own markers or a suite's. */
  inForce: Partial<Record<Marker['kind'], Marker>>;
  /** The parts of it that no inner scope holds. */
  own: Span[];
  assertions: Assertion[];
  /** How many cases its tables list. */
  rows: number;
}

const OPENS_FUNCTION =
  /=>|->|\b(?:function|func|def|lambda|fn|void)\b|\|[\w, ]*\| *\{?$|\bdo$|^(?!if|for|while|switch|catch)\w+\(.*\) \{$/;

const MAX_CHECKS = 20_000;

/** Undefined when the file holds more tests and assertions than we are willing to compare. */
export function readTestFile(id: string, path: string, source: Source, wholeFile: boolean): TestFile | undefined {
  const dialect = DIALECTS[source.language];
  const blocks = dialect.blocks(source).sort((a, b) => a.start - b.start || b.end - a.end);
  if (blocks.length + (source.code.match(dialect.assertion)?.length ?? 0) > MAX_CHECKS) return undefined;
  const everything = { start: 0, end: source.code.length };
  const file: TestFile = { id, path, source, scopes: [], testCode: wholeFile ? [everything] : merged(blocks) };
  const scopeAt = nest(file, [{ ...everything, kind: 'file', name: '', body: 0, markers: [] }, ...blocks]);
  const holderAt = (at: number): Scope | undefined => {
    const scope = scopeAt(at);
    return wholeFile || scope?.kind !== 'file' ? scope : undefined;
  };

  for (const assertion of readAssertions(source, dialect)) {
    const scope = holderAt(assertion.start);
    // Helpers and hooks belong to the file, wherever they stand.
    if (scope) (scope.kind === 'test' ? scope : file.scopes[0])?.assertions.push(assertion);
  }
  for (const { 0: text, index } of dialect.table ? source.code.matchAll(dialect.table) : []) {
    const scope = holderAt(index);
    if (scope) scope.rows += source.items(index + text.length - 1).length;
  }
  for (const [kind, pattern] of dialect.statements) {
    for (const match of source.code.matchAll(pattern)) {
      const scope = holderAt(match.index);
      if (!scope || (kind === 'exit' && !leavesEarly(scope, match))) continue;
      // A helper among the tests skips only those that call it.
      const inHelper = scope.kind !== 'test' && (functionAround(source, match.index) ?? 'hook') !== 'hook';
      if (inHelper && blocks.length > 0) continue;
      scope.markers.push({ kind, at: match.index, amount: amountOf(match[1]), conditional: !alwaysRuns(scope, match) });
    }
  }
  for (const scope of file.scopes) {
    scope.inForce = { ...scope.parent?.inForce, exit: undefined };
    for (const marker of scope.markers) {
      const known = scope.inForce[marker.kind];
      if (!known || known.conditional || marker.amount !== undefined) scope.inForce[marker.kind] = marker;
    }
  }
  return file;
}

/** Fills `file.scopes`, and returns a look-up of the innermost scope at a place. */
function nest(
  file: TestFile,
  blocks: (Omit<Block, 'kind'> & Pick<Scope, 'kind'>)[],
): (at: number) => Scope | undefined {
  const open: Scope[] = [];
  const parts: (Span & { scope: Scope })[] = [];
  let done = 0;
  const advance = (to: number): void => {
    const scope = open.at(-1);
    if (!scope || to <= done) return;
    scope.own.push({ start: done, end: to });
    parts.push({ start: done, end: to, scope });
    done = to;
  };
  const closeBefore = (at: number): void => {
    for (let last = open.at(-1); last && last.end <= at; last = open.at(-1)) {
      advance(last.end);
      open.pop();
    }
  };
  for (const { kind, name, start, end, body, markers } of blocks) {
    closeBefore(start);
    advance(start);
    const parent = open.at(-1);
    const suite = `${parent?.suite ?? ''}${parent?.name ? `/${parent.name}` : ''}`.slice(-300);
    // Spreading the block here is slow enough to show in a replay.
    const scope: Scope = {
      kind,
      name,
      start,
      end,
      body,
      markers,
      file,
      parent,
      suite,
      inForce: {},
      own: [],
      assertions: [],
      rows: 0,
    };
    file.scopes.push(scope);
    open.push(scope);
  }
  closeBefore(Infinity);
  return (at) => parts[lastStartingBy(parts, at)]?.scope;
}

/** A statement of the test itself, under no condition and after no `return`. */
function alwaysRuns(scope: Scope, match: RegExpExecArray): boolean {
  const { source } = scope.file;
  const line = source.lineAt(match.index);
  const statement = source.peek({ start: match.index, end: line.end });
  if (scope.kind !== 'test' || match.index - scope.body > 5000) return false;
  const takesCondition =
    /^(?:assume(?!True\(false|False\(true)|pytest\.importorskip|(?:test|ctx|context)\.\w+\((?![)"]))/;
  if (takesCondition.test(statement) || /\b(?:if|unless)\b/.test(statement)) return false;
  const lead = source.code.slice(scope.body, match.index);
  if (/^\s*(?:return )?$/.test(lead)) return true;
  const level = source.lineAt(source.skipBlank(scope.body)).indent;
  const underCondition = /\b(?:return|if|unless|case|switch|catch|except|rescue)\b/.test(
    lead.replace(/\bif err != nil/g, ''),
  );
  return line.start === match.index && line.indent === level && !underCondition;
}

/** It leaves the test, not a callback in it, and an assertion is still to come. */
function leavesEarly(scope: Scope, match: RegExpExecArray): boolean {
  if (scope.kind !== 'test') return false;
  if ((scope.assertions.at(-1)?.start ?? 0) < match.index) return false;
  if (/exit/i.test(match[0])) return true;
  const { source } = scope.file;
  let line = source.lineAt(match.index);
  // Leaving after a failure has been reported hides nothing.
  const previous = scope.assertions[lastStartingBy(scope.assertions, match.index)];
  if (previous && line.parent && line.parent.start > scope.body && previous.start > line.parent.start) return false;
  for (let depth = 0; depth < 20 && line.end > scope.body; depth++) {
    const header = source.peek({ start: Math.max(line.start, scope.body), end: Math.min(line.end, match.index) });
    if (OPENS_FUNCTION.test(header) && !header.startsWith('t.Run(')) return false;
    if (!line.parent) break;
    line = line.parent;
  }
  return true;
}
