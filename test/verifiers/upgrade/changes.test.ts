import { expect, it } from 'vitest';
import { directChanges, mergedChanges } from '../../../src/verifiers/upgrade/changes/direct.ts';
import { otherChanges } from '../../../src/verifiers/upgrade/changes/others.ts';
import { outdatedChanges } from '../../../src/verifiers/upgrade/changes/outdated.ts';
import { firstOutside } from '../../../src/verifiers/upgrade/project/node-range.ts';
import { NpmProject } from '../../../src/verifiers/upgrade/project/project.ts';
import { asTexts, type Contents, memoryRegistry } from './packages.ts';

const registry = memoryRegistry({ 'lib@1.0.0': {}, 'lib@1.4.0': {}, 'lib@2.0.0': {}, 'lib@2.1.0': {} });
const project = (files: Contents) => new NpmProject(new Map(Object.entries(asTexts(files))));
const needs = (spec: string, name = 'lib') => ({ 'package.json': { dependencies: { [name]: spec } } });
const lock = (versions: Record<string, string>, resolved: Record<string, string> = {}) => {
  const entry = ([name, version]: [string, string]) => [
    `node_modules/${name}`,
    { version, resolved: resolved[name] ?? `https://registry.example/${name}/-/${name}-${version}.tgz` },
  ];
  return {
    'package-lock.json': { lockfileVersion: 3, packages: Object.fromEntries(Object.entries(versions).map(entry)) },
  };
};
const git = (commit: string) => ({
  ...needs('group/lib#main'),
  ...lock({ lib: '1.0.0' }, { lib: `git+https://git.example/group/lib.git#${commit}` }),
});
const yarn = (range: string, version: string) => ({
  ...needs(range),
  'yarn.lock': `# yarn lockfile v1\n\nlib@${range}:\n  version "${version}"\n`,
});
const members = (a: string) => ({
  'a/package.json': needs(a)['package.json'],
  'b/package.json': needs('1.0.0')['package.json'],
});

it.each<[string, Contents, Contents, string[]]>([
  ['ranges alone', needs('^1.0.0'), needs('^2.0.0'), ['lib 1.0.0 2.1.0 package.json']],
  [
    'the lockfile alone',
    { ...needs('^1'), ...lock({ lib: '1.0.0' }) },
    { ...needs('^1'), ...lock({ lib: '1.4.0' }) },
    ['lib 1.0.0 1.4.0 package.json'],
  ],
  [
    'a range that keeps the locked version',
    { ...needs('^1'), ...lock({ lib: '1.4.0' }) },
    { ...needs('^1.4'), ...lock({ lib: '1.4.0' }) },
    [],
  ],
  [
    'a stale lockfile',
    { ...needs('^1'), ...lock({ lib: '1.4.0' }) },
    { ...needs('^2'), ...lock({ lib: '1.4.0' }) },
    ['lib 1.4.0 2.1.0 package.json'],
  ],
  ['yarn', yarn('^1', '1.4.0'), yarn('^2', '2.0.0'), ['lib 1.4.0 2.0.0 package.json']],
  ['one workspace member', members('1.0.0'), members('2.0.0'), ['lib 1.0.0 2.0.0 a/package.json']],
  ['an alias', needs('npm:lib@1.0.0', 'other'), needs('npm:lib@2.0.0', 'other'), ['other 1.0.0 2.0.0 package.json']],
  ['an alias for another package', needs('1.0.0'), needs('npm:fork@1.0.0'), ['unsure lib']],
  ['a move to git', needs('1.0.0'), needs('github:group/lib'), ['unsure lib']],
  ['a move to a tarball', needs('1.0.0'), needs('https://files.example/lib.tgz'), ['unsure lib']],
  ['a version that reads as a file', needs('1.0.0'), needs('2.0.0-a.tgz'), ['unsure lib']],
  ['another commit of a git dependency', git('a'.repeat(40)), git('b'.repeat(40)), ['unsure package-lock.json']],
  [
    'a tarball in the lockfile',
    { ...needs('^1'), ...lock({ lib: '1.0.0' }) },
    { ...needs('^1'), ...lock({ lib: '1.0.0' }, { lib: 'https://files.example/x.tgz' }) },
    ['unsure lib'],
  ],
  [
    'an indirect dependency',
    { ...needs('^1'), ...lock({ lib: '1.0.0', deep: '1.0.0' }) },
    { ...needs('^1'), ...lock({ lib: '1.0.0', deep: '2.0.0' }) },
    [],
  ],
  [
    'an indirect dependency that is imported',
    { ...needs('^1'), ...lock({ lib: '1.0.0', deep: '1.0.0' }) },
    { ...needs('^1'), ...lock({ lib: '1.0.0', deep: '2.0.0' }), 'a.js': "require('deep')" },
    ['deep 1.0.0 2.0.0 all'],
  ],
  [
    'a removed dependency that is still imported',
    needs('1.0.0'),
    { 'package.json': {}, 'a.js': "require('lib')" },
    ['unsure lib'],
  ],
  ['Python', { 'requirements.txt': 'flask==2.0.0\n' }, { 'requirements.txt': 'flask==3.0.0\n' }, []],
  ['a format that is not read', { 'bun.lockb': 'a' }, { 'bun.lockb': 'b' }, ['unsure bun.lockb']],
  ['another ecosystem that is not read', { 'build.sbt': 'a' }, { 'build.sbt': 'b' }, []],
])('%s', async (_name, before, after, expected) => {
  const [base, head] = [project(before), project(after)];
  const { upgrades, findings } = mergedChanges([await directChanges(base, head, registry), otherChanges(base, head)]);
  expect([
    ...upgrades.map(({ name, from, to, manifests }) => `${name} ${from} ${to} ${manifests ?? 'all'}`),
    ...findings.map((finding) => `${finding.severity} ${finding.package}`),
  ]).toEqual(expected);
});

it('names a package.json that cannot be read, with its line', async () => {
  const head = project({ 'package.json': '{\n  "dependencies": {\n    "lib" 2\n}}' });
  await expect(directChanges(project(needs('1.0.0')), head, registry)).rejects.toThrow('package.json:3');
});

it.each([
  ['1.4.0', ['1.4.0 2.1.0']],
  ['2.1.0', []],
])('outdated, locked to %s', async (version, expected) => {
  const { upgrades } = await outdatedChanges(
    project({ ...needs('*'), ...lock({ lib: version }) }),
    registry,
    () => true,
  );
  expect(upgrades.map(({ from, to }) => `${from} ${to}`)).toEqual(expected);
});

it.each([
  [['>=18'], '20 || >=22', '18.0.0'],
  [['>=20'], '20 || >=22', '21.0.0'],
  [['>=14', '>=16'], '>=16', undefined],
  [['>=20.19'], '>=18 <21 || >=21', undefined],
  [['^20'], '<=20.5.0', '20.5.1'],
])('the first version in %j and outside %s', (inside, outside, expected) => {
  expect(firstOutside(inside, outside)).toBe(expected);
});
