import { expect, it } from 'vitest';
import { noNewDependencies } from '../../src/claims/no-new-dependencies.ts';
import { factsOf } from '../guards/facts.ts';

const npm = (dependencies, rest = {}) => JSON.stringify({ dependencies, ...rest }, null, 2);
const goMod = (...lines) => `module example.com/m\n${lines.map((line) => `require example.com/${line}\n`).join('')}`;
const pyproject = (names, build = []) =>
  `[project]\nname = "m"\ndependencies = ${JSON.stringify(names)}\n[build-system]\nrequires = ${JSON.stringify(build)}\n`;
const GAINS_B = [npm({ a: '1' }), npm({ a: '1', b: '1' })];

it.each<[string, string, any, any?]>([
  ['verified', 'no manifest', { 'a.js': ['a', 'b'] }],
  ['verified', 'a bump', { 'package.json': [npm({ a: '1' }), npm({ a: '2' })] }],
  ['verified', 'another group', { 'package.json': [npm({ a: '1' }), npm({}, { devDependencies: { a: '1' } })] }],
  ['verified', 'a workspace member', { 'package.json': GAINS_B }, { 'b/package.json': npm({}, { name: 'b' }) }],
  ['verified', 'a move', { 'package.json': GAINS_B, 'x/package.json': [npm({ b: '1' }), npm({})] }],
  [
    'verified',
    'another spelling',
    { 'requirements.txt': ['Foo_Bar==1', undefined], 'pyproject.toml': [pyproject([]), pyproject(['foo-bar'])] },
  ],
  ['verified', 'a renamed manifest', { 'app/package.json': [npm({ a: '1' }), npm({ a: '1' }), 'package.json'] }],
  [
    'verified',
    'a manifest split in two',
    { 'requirements.txt': ['a\nb', 'a'], 'requirements-dev.txt': [undefined, 'b'] },
  ],
  ['verified', 'a workspace link', { 'package.json': [npm({}), npm({ b: 'workspace:*' })] }],
  ['verified', 'a pinned override', { 'package.json': [npm({}), npm({}, { overrides: { b: '2' } })] }],
  ['verified', 'a constraint', { 'constraints.txt': ['a<2', 'a<2\nb<3'] }],
  ['verified', 'an extra', { 'requirements.txt': ['a==1', 'a[socks]==1'] }],
  ['verified', 'what a bump pulls in', { 'requirements.txt': ['a==1', 'a==2\nb==1\n    # via a'] }],
  ['unverifiable', 'a vendored manifest', { 'vendor/x/package.json': GAINS_B }],
  [
    'unverifiable',
    'a renamed member',
    { 'package.json': [npm({ a: '1' }), npm({ b: '1' })] },
    { 'b/package.json': '{"name": "b",' },
  ],
  ['verified', 'an indirect module', { 'go.mod': [goMod(), goMod('a v1.0.0 // indirect')] }],
  ['verified', 'a major version in Go', { 'go.mod': [goMod('a v1.0.0'), goMod('a/v2 v2.0.0')] }],
  ['verified', 'a bump in a format not read', { 'build.gradle': ["api 'a:b:1.0.9'", "api 'a:b:1.1.0'"] }],
  ['unverifiable', 'a swap in a format not read', { 'build.gradle': ["api 'a:b:1.0.9'", "api 'a:c:1.1.0'"] }],
  ['unverifiable', 'a comment taken away', { 'build.gradle': ["/*\napi 'a:b:1'\n*/", "api 'a:b:1'"] }],
  ['verified', 'a deleted manifest', { 'setup.py': ['setup()', undefined] }],
  ['unverifiable', 'a compiled file', { 'requirements.txt': ['a==1', 'a==1\nb==1'] }, { 'requirements.in': 'a' }],
  ['unverifiable', 'a name used elsewhere', { 'package.json': GAINS_B }, { 'x/package.json': npm({ b: '1' }) }],
  ['unverifiable', 'a build plugin', { 'pyproject.toml': [pyproject([]), pyproject([], ['hatchling'])] }],
  ['unverifiable', 'a format not read', { 'build.gradle': ['', "implementation 'a:b:1'"] }],
  ['unverifiable', 'a broken head', { 'package.json': [npm({}), '{'] }],
  ['unverifiable', 'a broken base', { 'package.json': ['{', npm({ a: '1' })] }],
  [
    'unverifiable',
    'a move from setup.py',
    { 'setup.py': ["install_requires=['b>=1']", undefined], 'pyproject.toml': [undefined, pyproject(['b'])] },
  ],
  ['unverifiable', 'test data', { 'test/fixtures/package.json': GAINS_B }],
  ['unverifiable', 'another source', { 'package.json': [npm({ a: '1' }), npm({ a: 'github:someone/a' })] }],
  ['contradicted', 'an alias for another package', { 'package.json': [npm({ a: '1' }), npm({ a: 'npm:b@1' })] }],
  ['contradicted', 'a new manifest', { 'requirements.txt': [undefined, 'b'] }],
  ['contradicted', 'a name known only in another ecosystem', { 'package.json': GAINS_B }, { 'requirements.txt': 'b' }],
  ['contradicted', 'a new name beside a doubt', { 'package.json': GAINS_B, 'build.gradle': ['', 'x'] }],
])('%s: %s', (verdict, _, edits, manifests) => {
  expect(noNewDependencies(factsOf(edits, manifests)).verdict).toBe(verdict);
});

it('points at the line', () => {
  expect(noNewDependencies(factsOf({ 'package.json': GAINS_B }))).toEqual({
    verdict: 'contradicted',
    reason: '1 new dependency: b',
    evidence: [{ message: 'b is new', file: 'package.json', line: 4 }],
  });
});
