import { expect, it } from 'vitest';
import { judgeDependencies } from '../../../src/core/claims/no-new-dependencies.ts';
import { factsOf } from '../guards/facts.ts';

const npm = (dependencies, rest = {}) => JSON.stringify({ dependencies, ...rest }, null, 2);
const goMod = (...lines) => `module example.com/m\n${lines.map((line) => `require example.com/${line}\n`).join('')}`;
const pyproject = (names, build = []) =>
  `[project]\nname = "m"\ndependencies = ${JSON.stringify(names)}\n[build-system]\nrequires = ${JSON.stringify(build)}\n`;
const gradle = (...lines) => `dependencies {\n${lines.join('\n')}\n}`;
const project = (...items) =>
  `<Project><ItemGroup>\n${items.map((item) => `<${item} />\n`).join('')}</ItemGroup></Project>`;
const packages = (...ids) =>
  `<packages>${ids.map(([id, version]) => `<package id="${id}" version="${version}"/>`).join('')}</packages>`;
const computedSetup = (names, version) => `names = ${names}\nsetup(version="${version}", install_requires=pick(names))`;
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
  ['verified', 'a bump in a format not read', { 'project.clj': ['[b "1.0.9-jre"]', '[b "1.1.0-jre"]'] }],
  ['unverifiable', 'a swap in a format not read', { 'project.clj': ['[b "1.0.9"]', '[c "1.1.0"]'] }],
  ['unverifiable', 'a comment taken away', { 'build.sbt': ['/*\n"a" % "b"\n*/', '"a" % "b"'] }],
  ['verified', 'a deleted manifest', { 'setup.py': ['setup()', undefined] }],
  ['unverifiable', 'a compiled file', { 'requirements.txt': ['a==1', 'a==1\nb==1'] }, { 'requirements.in': 'a' }],
  ['unverifiable', 'a name used elsewhere', { 'package.json': GAINS_B }, { 'x/package.json': npm({ b: '1' }) }],
  ['unverifiable', 'a build plugin', { 'pyproject.toml': [pyproject([]), pyproject([], ['hatchling'])] }],
  ['unverifiable', 'a format not read', { 'project.clj': ['', '[b "1"]'] }],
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
  ['contradicted', 'a new name beside a doubt', { 'package.json': GAINS_B, 'project.clj': ['', 'x'] }],
  ['verified', 'a Gradle bump', { 'build.gradle': [gradle("api 'a:b:1.0-jre'"), gradle("api 'a:b:2.0.Final'")] }],
  ['verified', 'a Gradle task', { 'build.gradle': [gradle("api 'a:b:1'"), `${gradle("api 'a:b:1'")}\ntask x {}`] }],
  [
    'verified',
    'a move to a catalog',
    {
      'build.gradle': [gradle("api 'a:b:1'"), gradle('api libs.b')],
      'gradle/libs.versions.toml': [undefined, '[libraries]\nb = "a:b:1"'],
    },
  ],
  ['contradicted', 'a Gradle library', { 'build.gradle.kts': [gradle(), gradle('api("a:b:1")')] }],
  [
    'unverifiable',
    'a computed Gradle name',
    { 'build.gradle': [gradle('api deps.a'), gradle('api deps.a', 'api deps.b')] },
  ],
  [
    'unverifiable',
    'a Gradle loop',
    { 'build.gradle': ["['a']", "['a', 'b']"].map((list) => gradle(`${list}.each { api "g:$it:1" }`)) },
  ],
  ['unverifiable', 'a table of coordinates', { 'deps.gradle': ["ext.deps = [a: 'g:a:1']", "ext.deps = [a: 'g:b:1']"] }],
  ['verified', 'a bump in such a table', { 'deps.gradle': ["ext.deps = [a: 'g:a:1']", "ext.deps = [a: 'g:a:2']"] }],
  ['unverifiable', 'a call outside the block', { 'build.gradle': ['', "project.dependencies.add('api', name)"] }],
  ['unverifiable', 'a Gradle plugin', { 'build.gradle': ['', "plugins { id 'org.tool' version '1' }"] }],
  [
    'unverifiable',
    'a Gradle repository',
    { 'build.gradle': ['', "repositories { maven { url 'https://example.test' } }"] },
  ],
  [
    'verified',
    'a NuGet bump',
    { 'A.csproj': ['B" Version="1', 'b" Version="2'].map((rest) => project(`PackageReference Include="${rest}"`)) },
  ],
  [
    'verified',
    'a central pin',
    { 'Directory.Packages.props': [project(), project('PackageVersion Include="B" Version="1"')] },
  ],
  [
    'contradicted',
    'a centrally managed package',
    {
      'Directory.Packages.props': [project(), project('PackageVersion Include="B" Version="1"')],
      'A.vbproj': [project(), project('PackageReference Include="B"')],
    },
  ],
  ['unverifiable', 'a computed NuGet name', { 'A.csproj': [project(), project('PackageReference Include="$(B)"')] }],
  [
    'contradicted',
    'a line of packages.config',
    { 'packages.config': [packages(['A', 1]), packages(['A', 1], ['B', 1])] },
  ],
  ['unverifiable', 'one beside a bump', { 'packages.config': [packages(['A', 1]), packages(['A', 2], ['B', 1])] }],
  ['contradicted', 'a name in setup.py', { 'setup.py': ['setup()', 'setup(install_requires=["b"])'] }],
  [
    'unverifiable',
    'a list that is added to',
    { 'setup.py': ['', 'r.append("b")\n'].map((line) => `r = ["a"]\n${line}setup(install_requires=r)`) },
  ],
  [
    'unverifiable',
    'an edit to a computed list',
    { 'setup.py': [computedSetup('["a"]', '1.0'), computedSetup('["b"]', '1.0')] },
  ],
  ['verified', 'a release beside one', { 'setup.py': [computedSetup('["a"]', '1.0'), computedSetup('["a"]', '1.1')] }],
  [
    'unverifiable',
    'a value from elsewhere in setup.cfg',
    { 'setup.cfg': ['', '[options]\nmore = b\ninstall_requires = %(more)s'] },
  ],
  ['unverifiable', "pip's input under its own name", { 'tools.in': ['a', 'a\nb'] }],
  ['unverifiable', "pip's output under its own name", { 'deps/prod.txt': ['a==1', 'a==1\nb==1'] }],
  ['verified', 'a bump there', { 'deps/prod.txt': ['a==1', 'a==2'] }],
  ['verified', 'files that are not for pip', { 'words.txt': ['a', 'a\nb'], 'MANIFEST.in': ['', 'include b'] }],
  [
    'verified',
    'a crate handed to the workspace',
    {
      'Cargo.toml': ['[workspace]', '[workspace.dependencies]\nb = "1"'],
      'a/Cargo.toml': ['[dependencies]\nb = "1"', '[dependencies]\nb.workspace = true'],
    },
  ],
])('%s: %s', (verdict, _, edits, manifests) => {
  expect(judgeDependencies(factsOf(edits, manifests)).verdict).toBe(verdict);
});

it('points at the line', () => {
  expect(judgeDependencies(factsOf({ 'package.json': GAINS_B }))).toEqual({
    verdict: 'contradicted',
    reason: '1 new dependency: b',
    evidence: [{ message: 'b is new', file: 'package.json', line: 4 }],
  });
});
