import { cpSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT } from '../../kit/cli.ts';
import { type Files, makeRepo, tempDir } from '../../kit/repo.ts';
import { run } from '../../package/kit.ts';

const TESTS = { 'test/a.test.tsx': "const hint = <code>src/*</code>;\nit('adds', () => expect(a).toBe(1));\n" };
const SKIPPED = { 'test/a.test.tsx': TESTS['test/a.test.tsx'].replace('it(', 'it.skip(') };

async function exitCodeOf(program: string, change: Files) {
  const repo = makeRepo(TESTS);
  repo.branch();
  repo.commit(change, 'Change\n\n## Claims\n- no_tests_weakened\n');
  return (await run(process.execPath, [program, 'verify'], repo.dir)).code;
}

it('parses with nothing but the bundle', async () => {
  const bundle = join(tempDir(), 'permit.mjs');
  cpSync(join(ROOT, 'dist/bundle/permit.mjs'), bundle);
  expect(await exitCodeOf(bundle, SKIPPED)).toBe(2);
});

it('loads only the grammar of a file that changed', async () => {
  const dist = tempDir({ 'package.json': '{ "type": "module" }' });
  cpSync(join(ROOT, 'dist'), dist, {
    recursive: true,
    filter: (path) => !/tree-sitter-(?!tsx)/.test(path.replace('web-tree-', '')),
  });
  expect(await exitCodeOf(join(dist, 'cli.js'), SKIPPED)).toBe(2);

  for (const name of readdirSync(dist)) if (name.includes('tree-sitter')) rmSync(join(dist, name));
  expect(await exitCodeOf(join(dist, 'cli.js'), { 'README.md': 'Shop\n' })).toBe(0);
  expect(await exitCodeOf(join(dist, 'cli.js'), SKIPPED)).toBe(5);
});
