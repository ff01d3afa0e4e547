import * as z from 'zod';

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
  const [before, after] = [parse(beforeText), parse(afterText)];
  if (!before || !after) return before ? 'scripts' : undefined;
  const differs = (a: unknown, b: unknown): boolean => JSON.stringify(a) !== JSON.stringify(b);
  const inUse = scriptsInUse(before);
  const called = scriptsInUse(after, inUse);
  const hooks = (name: string): string[] => [name, `pre${name}`, `post${name}`];
  // A new script that nothing calls changes no evidence.
  const script = [...called].flatMap(hooks).find((name) => differs(before.scripts[name], after.scripts[name]));
  return script ?? TOOL_KEYS.find((key) => differs(before[key], after[key]));
}

function parse(text: string): Package | undefined {
  try {
    return Package.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** The given scripts, by default those named as making evidence, and all that they call. */
function scriptsInUse({ scripts }: Package, roots?: Set<string>): Set<string> {
  const found = new Set(
    roots ?? Object.keys(scripts).filter((name) => MAKES_EVIDENCE.test(name) && !INTERACTIVE.test(name)),
  );
  for (const name of found) {
    for (const word of JSON.stringify(scripts[name] ?? '').match(/[\w:.-]+/g) ?? []) {
      if (Object.hasOwn(scripts, word)) found.add(word);
    }
  }
  return found;
}
