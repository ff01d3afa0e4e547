import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ROOT } from './kit/cli.ts';

const LAYERS = ['src/core/', 'src/io/', 'src/verifiers/', 'src/features/'];
const ENTRY_POINTS = ['src/cli/', 'src/mcp/', 'src/index.ts', 'steps/'];
const IMPURE = /^(node:(fs|child_process|https?|net|os|process|timers|worker_threads)\b|undici|@gitbeaker\/)/;

const read = (file) => readFileSync(join(ROOT, file), 'utf8');
const filesIn = (folder) => readdirSync(join(ROOT, folder), { recursive: true }).map((name) => `${folder}/${name}`);
const sources = ['src', 'steps'].flatMap(filesIn).filter((file) => /(?<!\.d)\.tsx?$/.test(file));
// The policy and the claims are made from the registry's entries, so these files count as core.
const ENTRIES = /^src\/verifiers\/(index|\w+\/(entry|settings|claims|packages))\.ts$/;
const partOf = (file) =>
  ENTRIES.test(file) ? 0 : [...LAYERS, ...ENTRY_POINTS].findIndex((part) => file.startsWith(part));
const featureOf = (file) => /^src\/features\/[^/]+/.exec(file)?.[0];

function mayImport(file, target) {
  if (partOf(target) === -1) return partOf(file) !== 0 || !IMPURE.test(target);
  // `permit mcp` is how the server starts.
  if (partOf(target) >= LAYERS.length) return partOf(file) === partOf(target) || target === 'src/mcp/server.ts';
  const crosses = featureOf(file) && featureOf(target) && featureOf(file) !== featureOf(target);
  return crosses ? target === `${featureOf(target)}/index.ts` : partOf(target) <= partOf(file);
}

describe('the layout', () => {
  it.each([
    ['src/io/a.ts', 'src/core/b.ts', true],
    ['src/core/a.ts', 'src/io/b.ts', false],
    ['src/core/a.ts', 'node:fs/promises', false],
    ['src/features/a/a.ts', 'src/features/b/index.ts', true],
    ['src/features/a/a.ts', 'src/features/b/b.ts', false],
    ['steps/a.ts', 'src/cli/b.ts', false],
  ])('%s may import %s: %s', (file, target, allowed) => {
    expect(mayImport(file, target)).toBe(allowed);
  });

  it('has imports that run one way', () => {
    const wrong = sources.flatMap((file) =>
      [...read(file).matchAll(/(?:from |import\(|^import )'([^']+)'/gm)]
        .map(([, name]) => (name.startsWith('.') ? join(dirname(file), name) : name))
        .filter((target) => partOf(file) === -1 || !mayImport(file, target))
        .map((target) => `${file} imports ${target}`),
    );
    expect(wrong).toEqual([]);
  });

  it('exports each name from one file', () => {
    const homes = new Map();
    // The bundles put absent.ts in the place of the server.
    for (const file of sources.filter((file) => file !== 'src/mcp/absent.ts'))
      for (const [, name] of read(file).matchAll(/^export (?:async )?(?:function|const|class|interface|type) (\w+)/gm))
        homes.set(name, new Set(homes.get(name)).add(file));
    expect([...homes].filter(([, files]) => files.size > 1)).toEqual([]);
  });

  it('has one file in steps/ for each step that a flow runs', () => {
    const run = filesIn('flows').flatMap((flow) => [...read(flow).matchAll(/steps\.mjs" ([\w-]+)/g)]);
    const files = sources.filter((file) => dirname(file) === 'steps' && file !== 'steps/main.ts');
    expect(new Set(files)).toEqual(new Set(run.map(([, step]) => `steps/${step}.ts`)));
  });
});
