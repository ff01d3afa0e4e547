import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { runProgram } from '../../../src/io/system/process.ts';
import { verdictUpgrade } from '../../../src/verifiers/upgrade/run.ts';
import { lastVerdict, permit, ROOT } from '../../kit/cli.ts';
import { makeRepo, tempDir } from '../../kit/repo.ts';
import { serveRegistry } from './packages.ts';

const marker = join(tempDir(), 'ran');
const touch = `require('fs').writeFileSync(${JSON.stringify(marker)}, '');`;
const scripts = Object.fromEntries(['prepack', 'prepare', 'postinstall'].map((name) => [name, 'node index.js']));
const version = (...names: string[]) => ({
  'package.json': { scripts },
  'index.js': touch + names.map((name) => `exports.${name} = () => {};`).join(''),
  'index.d.ts': names.map((name) => `export function ${name}(): void;`).join(''),
});
const manifest = (range: string) => JSON.stringify({ dependencies: { '@shop/lib': range } });
const source = (name: string) => `const lib = require('@shop/lib');\nlib.${name}();\n`;
const named = ['verdict', 'upgrade', '@shop/lib', '--from', '1.0.0', '--to', '2.0.0'];

let registry: Awaited<ReturnType<typeof serveRegistry>>;
let env: NodeJS.ProcessEnv;
beforeAll(async () => {
  registry = await serveRegistry(
    { '@shop/lib@1.0.0': version('get', 'del'), '@shop/lib@2.0.0': version('get') },
    'right',
  );
  env = registry.settings('right');
});
afterAll(() => registry.close());

it('fails a branch at the line that breaks, asks for the fix, and runs nothing of the package', async () => {
  const repo = makeRepo({
    'package.json': manifest('1.0.0'),
    'src/a.js': source('del'),
    'fixtures/b.js': source('del'),
  });
  repo.branch();
  const head = repo.commit({ 'package.json': manifest('2.0.0') });
  const { code, stdout } = await permit(['verdict', 'upgrade', '--exclude', 'fixtures'], { cwd: repo.dir, env });
  expect(lastVerdict(stdout)).toMatchObject({
    outcome: 'FAIL',
    base: repo.base,
    head,
    evidence: [{ kind: 'removed-export', file: 'src/a.js', line: 2 }, { kind: 'compared' }],
  });
  expect(stdout).toContain('- Fix src/a.js:2: @shop/lib 2.0.0 no longer exports del');
  expect([code, existsSync(marker), repo.git('status', '--porcelain')]).toEqual([2, false, '']);
});

it('judges what is outdated in a directory that is no repository', async () => {
  const cwd = tempDir({ 'package.json': `\uFEFF${manifest('^1.0.0')}`, 'a.js': source('get') });
  const { code, json } = await permit(['verdict', 'upgrade', '--outdated', '--json'], { cwd, env });
  expect(json().detail).toBe(
    'No break in 3 uses of @shop/lib 1.0.0 to 2.0.0. Behaviour was not checked: run the tests.',
  );
  expect(code).toBe(0);
});

it('is BROKEN when the registry refuses', async () => {
  const { code, stdout } = await permit(named, { cwd: tempDir(), env: registry.settings('wrong') });
  expect([code, lastVerdict(stdout).detail]).toEqual([5, expect.stringContaining('Check your npm registry settings')]);
});

it('is BROKEN without the compiler', async () => {
  const cwd = tempDir({ 'package.json': '{"type":"module"}' });
  cpSync(join(ROOT, 'dist'), join(cwd, 'dist'), { recursive: true });
  const { exitCode, stdout } = await runProgram(process.execPath, ['dist/cli.js', ...named], { cwd, env });
  expect([exitCode, lastVerdict(stdout.toString()).detail]).toEqual([
    5,
    expect.stringContaining('needs the typescript package'),
  ]);
});

it.each([
  [{ package: 'lib', from: '1.0.0' }, 'needs all of'],
  [{ package: 'lib', from: '^1', to: '2.0.0' }, 'not an exact version'],
  [{ package: 'lib', from: '1.0.0', to: 'file:../lib' }, 'not an exact version'],
  [{ package: 'group/lib', from: '1.0.0', to: '2.0.0' }, 'not the name'],
  [{ package: '--registry', from: '1.0.0', to: '2.0.0' }, 'not the name'],
  [{ node: 'newest' }, 'not a range'],
  [{ repo: join(ROOT, 'missing') }, 'not a directory'],
])('refuses %j', async (options, message) => {
  await expect(verdictUpgrade(options)).rejects.toMatchObject({
    code: 'USAGE',
    message: expect.stringContaining(message),
  });
});
