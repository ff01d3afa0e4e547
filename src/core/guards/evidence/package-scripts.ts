import * as z from 'zod';
import { readJsonAs } from '../../formats/json.ts';
import { fits } from './pipeline/place.ts';

const Package = z.lazy(() => z.looseObject({ scripts: z.record(z.string(), z.unknown()).catch({}) }));
type Package = z.infer<typeof Package>;

const MAKES_EVIDENCE =
  /^(?:pre|post)?build$|(?:^|[:_.-])(?:pre|post)?(?:tests?|unit|e2e|spec|lint|eslint|cov|coverage|check|typecheck|tsc|ci|verify|validate|audit)(?:$|[:_.-])/;
/** For use at a desk, never in a pipeline. */
const INTERACTIVE = /[:_-](?:watch|fix|debug|ui|dev|update)$/;
const TOOL_KEYS = [
  'jest',
  'mocha',
  'ava',
  'tap',
  'nyc',
  'c8',
  'eslintConfig',
  'eslintIgnore',
  'xo',
  'standard',
  'stylelint',
  'tsd',
];

/** The first script or tool setting of a package.json or composer.json that no longer does what it did. */
export function changedScript(beforeText: string, afterText: string): string | undefined {
  return firstChanged(beforeText, afterText, TOOL_KEYS, (name) => MAKES_EVIDENCE.test(name) && !INTERACTIVE.test(name));
}

/** The first that changed of the scripts with these names, or of those that they call. */
export function changedScriptAmong(
  beforeText: string,
  afterText: string,
  names: readonly string[],
): string | undefined {
  return firstChanged(beforeText, afterText, [], calledBy(names));
}

export function scriptsOf(text: string | undefined): Package['scripts'] {
  return readJsonAs(Package, text)?.scripts ?? {};
}

/** The commands of the scripts with these names, and of their hooks. */
export function scriptsCalled(scripts: Package['scripts'], names: readonly string[]): string[] {
  const isCalled = calledBy(names);
  return Object.entries(scripts)
    .flatMap(([name, script]) => (isCalled(name) ? commandsOf(script) : []))
    .map((command) => command.replace(/^@(?=php |composer )/, '').replace(/^@/, 'composer '));
}

function calledBy(names: readonly string[]): (script: string) => boolean {
  return (script) => names.some((name) => fits(name, script) || fits(name, script.replace(/^(?:pre|post)/, '')));
}

function commandsOf(script: unknown): string[] {
  return [script].flat().filter((command) => typeof command === 'string');
}

function firstChanged(
  beforeText: string,
  afterText: string,
  keys: readonly string[],
  isRoot: (name: string) => boolean,
): string | undefined {
  const [before, after] = [readJsonAs(Package, beforeText), readJsonAs(Package, afterText)];
  if (!before || !after) return before ? 'scripts' : undefined;
  const called = scriptsInUse(after, scriptsInUse(before, Object.keys(before.scripts).filter(isRoot)));
  const hooks = (name: string): string[] => [name, `pre${name}`, `post${name}`];
  // A new script that nothing calls changes no evidence.
  const names = [...[...called].flatMap(hooks), ...(keys.length > 0 ? [] : Object.keys(after.scripts).filter(isRoot))];
  const script = names.find((name) => differs(before.scripts[name], after.scripts[name]));
  return script ?? keys.find((key) => differs(before[key], after[key]));
}

/** It does not recurse, since a file can nest deeper than the stack. */
function differs(one: unknown, other: unknown): boolean {
  const pairs = [[one, other]];
  for (const [a, b] of pairs) {
    if (a === b) continue;
    if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return true;
    const [left, right] = [Object.entries(a), Object.entries(b)];
    if (left.length !== right.length || left.some(([key], index) => key !== right[index]?.[0])) return true;
    for (const [index, [, value]] of left.entries()) pairs.push([value, right[index]?.[1]]);
  }
  return false;
}

/** The given scripts, and all that they call. */
function scriptsInUse({ scripts }: Package, roots: Iterable<string>): Set<string> {
  const found = new Set(roots);
  for (const name of found) {
    for (const word of commandsOf(scripts[name])
      .join(' ')
      .match(/[\w:.-]+/g) ?? []) {
      if (Object.hasOwn(scripts, word)) found.add(word);
    }
  }
  return found;
}
