import { globMatcher } from '../formats/globs.ts';
import { type Level, lowestLevel } from '../model/level.ts';
import type { PipelineFiles } from '../model/pipeline-files.ts';
import { BUILT_IN_CATEGORIES, matchesBuiltIn } from './path-rules.ts';
import type { Policy } from './schema.ts';

type BuiltIn = (typeof BUILT_IN_CATEGORIES)[number];

export const NEVER_HANDS_OFF: readonly string[] = ['permit', 'ci'];
const HANDS_OFF_BY_DEFAULT: readonly string[] = [
  'dependencies',
  'docs',
  'tests',
  'translations',
  'api',
  'frontend',
  'backend',
];

export function isBuiltIn(name: string): name is BuiltIn {
  return (BUILT_IN_CATEGORIES as readonly string[]).includes(name);
}

/** In the order they are tried. A project's own categories come after the three that no project should shadow. */
export function categoryNames(policy: Policy): string[] {
  const own = Object.keys(policy.categories).filter((name) => !isBuiltIn(name));
  const split = BUILT_IN_CATEGORIES.indexOf('migrations') + 1;
  return [...BUILT_IN_CATEGORIES.slice(0, split), ...own, ...BUILT_IN_CATEGORIES.slice(split)];
}

/** Whether a path is in a category by that category's own rule, even if an earlier one takes it. */
export function categoryMatcher(policy: Policy, name: string): (path: string) => boolean {
  const { paths = [], exclude = [] } = policy.categories[name] ?? {};
  const [added, excluded] = [globMatcher(paths), globMatcher(exclude)];
  return (path) => (added(path) || (isBuiltIn(name) && matchesBuiltIn(name, path))) && !excluded(path);
}

/** Gathering and judging ask about the same paths several times. */
const categorizers = new WeakMap<Policy['categories'], (path: string) => string>();

function byRules(policy: Policy): (path: string) => string {
  const rules = categoryNames(policy).map((name) => ({ name, matches: categoryMatcher(policy, name) }));
  const known = new Map<string, string>();
  return (path) => {
    const name = known.get(path) ?? rules.find(({ matches }) => matches(path))?.name ?? 'other';
    known.set(path, name);
    return name;
  };
}

/** With `pipelineFiles`, a file that the pipeline includes is in `ci` wherever it lies. */
export function categorizer(policy: Policy, pipelineFiles?: PipelineFiles): (path: string) => string {
  const categoryOf = categorizers.get(policy.categories) ?? byRules(policy);
  categorizers.set(policy.categories, categoryOf);
  return (path) =>
    pipelineFiles?.uses.get(path)?.kind === 'included' && categoryOf(path) !== 'permit' ? 'ci' : categoryOf(path);
}

/** The highest level that today's policy lets an agent hold in a category. */
export function ceilingOf(policy: Policy, category: string, agent?: string): Level {
  const byDefault = HANDS_OFF_BY_DEFAULT.includes(category) ? 'hands_off' : 'supervised';
  return lowestLevel([
    policy.categories[category]?.ceiling ?? byDefault,
    NEVER_HANDS_OFF.includes(category) ? 'supervised' : 'hands_off',
    agent === undefined ? 'hands_off' : (policy.agents[agent]?.ceiling ?? 'assisted'),
  ]);
}

const NEEDS_NO_TESTS: readonly string[] = ['docs', 'permit'];

export function requiredClaims(policy: Policy, categories: readonly string[]): string[] {
  const of = (name: string): string[] =>
    policy.categories[name]?.requires ?? (NEEDS_NO_TESTS.includes(name) ? [] : ['tests_pass']);
  return [...new Set(categories.flatMap(of))];
}
