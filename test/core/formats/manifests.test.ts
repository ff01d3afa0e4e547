import { describe, expect, it } from 'vitest';
import { readManifest } from '../../../src/core/formats/manifests/index.ts';
import { isUnreadManifest, manifestKind } from '../../../src/core/formats/manifests/names.ts';
import { sourceOf } from '../../../src/core/formats/manifests/source.ts';

const json = JSON.stringify;
const INDEX = 'https://index.example.test';
const FORK = 'https://git.example.test/team/fork';
const dependency = (group: string, artifact: string, version = '1') =>
  `<dependency><groupId>${group}</groupId><artifactId>${artifact}</artifactId><version>${version}</version></dependency>`;

// A dependency is written as its name, version, source and whether it is indirect.
const SAMPLES: [path: string, text: string, dependencies: string[], rest?: object][] = [
  [
    'build.gradle',
    `plugins { id 'java'; id 'org.tool' version '2.0' }
    ext { jsonVersion = '1.2.Final' }
    def versions = [log: '3.0-jre']
    def pattern = ~/it's/
    repositories { maven { url 'https://user:secret@repo.example.test/maven' } }
    dependencies {
      implementation "g:json:$jsonVersion", "g:log:\${versions.log}" // api 'g:commented:1'
      api group: 'g', name: 'map',
        version: jsonVersion
      implementation platform('g:bom:' + other)
      implementation('g:rich') { exclude group: 'x', module: 'y'; version { strictly '4' } }
      implementation project(':ui')
      if (fast) { runtimeOnly 'g:native:5:linux@jar' }
      constraints { api 'g:pinned:6' }
    }`,
    [
      'g:json 1.2.Final',
      'g:log 3.0-jre',
      'g:map 1.2.Final',
      `g:bom $\{other}`,
      'g:rich 4',
      'g:native 5',
      'g:pinned 6 indirect',
    ],
    {
      local: [':ui'],
      build: ['org.tool'],
      tools: [{ name: 'org.tool', version: '2.0' }],
      opaque: ['the repository https://repo.example.test/maven'],
    },
  ],
  [
    'build.gradle.kts',
    `plugins { kotlin("jvm") version "2.1.0"; \`java-library\` }
    val json by extra("1.0")
    val log: String = "2.0"
    kotlin { sourceSets { commonMain.dependencies { api("g:json:$json") } } }
    dependencies {
      "customApi"(group = "g", name = "log", version = log)
      add("api", "g:added:3")
      testImplementation(kotlin("test"))
      implementation(libs.http.core)
    }`,
    ['g:json 1.0', 'g:log 2.0', 'g:added 3', 'org.jetbrains.kotlin:kotlin-test', 'libs.http.core indirect'],
    { build: ['org.jetbrains.kotlin.jvm'] },
  ],
  ['app/gradle.lockfile', '# Generated\ng:a:1.0=compileClasspath,runtimeClasspath\nempty=', ['g:a 1.0']],
  [
    'src/Shop.fsproj',
    `<?xml version="1.0"?>
    <Project Sdk="Microsoft.NET.Sdk.Web;Tool.Sdk/2.0">
      <PropertyGroup><JsonVersion>1.2.3</JsonVersion></PropertyGroup>
      <ItemGroup>
        <PackageReference Include="A; B" version="$(jsonversion)" />
        <PackageReference Include="C"><Version>[2,3)</Version></PackageReference>
        <PackageReference Update="D" VersionOverride="$(Elsewhere)" />
        <!-- <PackageReference Include="E" /> -->
        <ProjectReference Include="..\\Ui\\Shop.Ui.csproj" />
      </ItemGroup>
    </Project>`,
    ['A 1.2.3', 'B 1.2.3', 'C [2,3)', 'D $(Elsewhere) indirect'],
    { self: 'Shop', local: ['Shop.Ui'], build: ['Tool.Sdk'] },
  ],
  ['packages.config', '<packages><package id="A" version="1.0" /></packages>', ['A 1.0']],
  [
    'packages.lock.json',
    json({
      version: 1,
      dependencies: { 'net8.0': { A: { type: 'Direct', resolved: '1.0' }, ui: { type: 'Project' } } },
    }),
    ['A 1.0'],
    { local: ['ui'] },
  ],
  [
    'setup.py',
    `'''It's a shop.'''
BASE = ["A_b>=1",  # and (more
  'c; python_version < "3.9"']
tests_require = ("d" "==2",)
if __name__ == "__main__":
    setuptools.setup(name="Shop", install_requires=BASE + ["e"], tests_require=tests_require,
        extras_require={"all": [*BASE, "f"]}, setup_requires=["wheel"])`,
    ['a-b >=1', 'c', 'e', 'd ==2', 'f'],
    { self: 'shop', build: ['wheel'] },
  ],
  ['setup.cfg', '[options]\n  zip_safe = no\n  install_requires =\n    a>=1\n[extras]\ntest = b', ['a >=1', 'b']],
  [
    'package.json',
    json({
      name: 'shop',
      dependencies: { a: '^1', old: 'npm:b@2', c: `git+${FORK}.git#v1`, ui: 'workspace:*' },
      peerDependencies: { ui: '^1' },
      overrides: { a: { d: '2' }, e: 'npm:f@1' },
    }),
    ['a ^1', 'b 2', `c git+${FORK}.git#v1 ${FORK}`],
    {
      self: 'shop',
      local: ['ui'],
      opaque: ['an override of e with f'],
      overrides: [
        { name: 'd', version: '2' },
        { name: 'f', version: '1', alias: 'e' },
      ],
    },
  ],
  [
    'pnpm-workspace.yaml',
    'packages: [apps/*]\ncatalog:\n  a: ^1\ncatalogs:\n  old:\n    b: 2.10\n',
    ['a ^1', 'b 2.10'],
  ],
  [
    'package-lock.json',
    json({
      lockfileVersion: 3,
      packages: {
        '': { name: 'shop' },
        'apps/ui': { name: 'ui' },
        'node_modules/ui': { link: true, resolved: 'apps/ui' },
        'node_modules/a/node_modules/@s/b': { version: '1.0.0', resolved: `${INDEX}/@s/b/-/b-1.0.0.tgz` },
        'node_modules/c': { version: '1.0.0', resolved: `${INDEX}/@other/c/-/c-1.0.0.tgz` },
      },
    }),
    [`@s/b 1.0.0 ${INDEX}`, `c 1.0.0 ${INDEX}/@other/c/-/c`],
    { local: ['ui'] },
  ],
  [
    'npm-shrinkwrap.json',
    json({ dependencies: { a: { version: 'npm:b@1', dependencies: { c: { version: 'file:c' } } } } }),
    ['b 1'],
    { local: ['c'] },
  ],
  ['pnpm-lock.yaml', 'lockfileVersion: 5.4\npackages:\n  /@s/a_b/1.0.0_c@2.0.0:\n    dev: true\n', ['@s/a_b 1.0.0']],
  [
    'pnpm-lock.yaml',
    "---\nlockfileVersion: '9.0'\n---\nlockfileVersion: '9.0'\nimporters:\n  .:\n    dependencies:\n      ui:\n        version: link:ui\npackages:\n  '@s/a@1.0.0(b@2.0.0)': {}\n",
    ['@s/a 1.0.0'],
    { local: ['ui'] },
  ],
  [
    'bun.lock',
    `{ "lockfileVersion": 1, "workspaces": { "": { "name": "shop", }, }, "packages": {
      "a": ["a@1.0.0", "", {}, "sha512-,}"], "a/@s/b": ["@s/b@2.0.0", "${INDEX}/@s/b/-/b-2.0.0.tgz", {}, ""],
      "fork": ["fork@git+${FORK}.git#abc1234", {}], "ui": ["ui@workspace:packages/ui"], }, }`,
    ['a 1.0.0', `@s/b 2.0.0 ${INDEX}`, `fork abc1234 ${FORK}`],
    { self: 'shop', local: ['ui'] },
  ],
  ['yarn.lock', `"a@npm:b@^1":\n  version "1.0.0"\n  resolved "${INDEX}/b/-/b-1.0.0.tgz#00"\n`, [`b 1.0.0 ${INDEX}`]],
  [
    'yarn.lock',
    '__metadata:\n  version: 8\n"a@npm:^1":\n  version: 1.0.0\n  resolution: "a@npm:1.0.0"\n"a@patch:a@1#p":\n  version: 1.0.0\n  resolution: "a@patch:a@1#p"\n"shop@workspace:.":\n  version: 0\n  resolution: "shop@workspace:."\n',
    ['a 1.0.0'],
    { self: 'shop', local: ['shop'] },
  ],
  [
    'requirements.txt',
    'A_b==1 \\\n  --hash=sha256:00\n    # via\n    #   -r requirements.in\n    #   c\nc==2\n    # via a-b\nd==3  # via c\n# via is a word\ne==4\n    # via shop (pyproject.toml)\n',
    ['a-b ==1', 'c ==2 indirect', 'd ==3 indirect', 'e ==4'],
  ],
  [
    'requirements/dev.in',
    `-r base.in\n-r ../extra.lst\n-e .\n-e git+${FORK}.git@v1#egg=a\ngit+${FORK}\n`,
    [`a v1 ${FORK}`],
    { local: ['.'], opaque: ['the included file ../extra.lst', `a package from ${FORK}`] },
  ],
  [
    'requirements.txt',
    '-i https://user:password@index.example.test/\nb [x] >= 1, < 2 ; os_name == "nt"\n',
    [`b >=1,<2 ${INDEX}`],
  ],
  ['constraints.txt', 'a<2\n', ['a <2 indirect']],
  [
    'pyproject.toml',
    `[project]\nname = "Shop"\ndynamic = ["optional-dependencies"]\ndependencies = ["a>=1", "ui", "shop[all]"]\n[tool.uv.sources]\na = { git = "${FORK}" }\nui = { workspace = true }\n`,
    [`a >=1 ${FORK}`],
    { self: 'shop', local: ['ui', 'shop'], opaque: ['dynamic optional-dependencies'] },
  ],
  [
    'pyproject.toml',
    '[project]\ndynamic = ["dependencies"]\n[tool.setuptools.dynamic]\ndependencies = { file = "requirements.txt" }\n',
    [],
  ],
  [
    'pyproject.toml',
    '[tool.poetry.dependencies]\npython = "^3"\na = "1"\nui = { path = "ui" }\n[build-system]\nrequires = ["poetry_core>=1"]\n',
    ['a 1'],
    { local: ['ui'], build: ['poetry-core'] },
  ],
  [
    'setup.cfg',
    '[metadata]\nName = shop\n[options]\ninstall_requires =\n  a>=1\n  b; os_name == "nt"\n[options.extras_require]\ntest = c; d\n[flake8]\nignore = E1\n',
    ['a >=1', 'b', 'c', 'd'],
    { self: 'shop' },
  ],
  ['Pipfile', '[packages]\na = "*"\n[docs]\nb = { version = "==1" }\n[scripts]\ntest = "pytest"\n', ['a *', 'b ==1']],
  [
    'Pipfile.lock',
    json({ _meta: { sources: [{ name: 'own', url: INDEX }] }, default: { a: { version: '==1' } } }),
    [`a 1 ${INDEX}`],
  ],
  [
    'uv.lock',
    `version = 1\n[[package]]\nname = "a"\nversion = "1"\nsource = { git = "${FORK}?rev=1#00" }\n[[package]]\nname = "shop"\nsource = { editable = "." }\n`,
    [`a 1 ${FORK}`],
    { self: 'shop', local: ['shop'] },
  ],
  [
    'go.mod',
    'module x.test/shop\nrequire x.test/a v1.0.0 // indirect\nrequire (\n\tx.test/b v1.0.0\n\tx.test/ui v0.0.0\n)\nexclude x.test/c v1.0.0\nreplace x.test/b => x.test/fork v2.0.0\nreplace x.test/ui => ../ui\n',
    ['x.test/a v1.0.0 indirect', 'x.test/b v2.0.0 x.test/fork'],
    { self: 'x.test/shop', local: ['x.test/ui'] },
  ],
  ['go.sum', 'x.test/a v1.0.0 h1:AA=\nx.test/a v1.0.0/go.mod h1:BB=\n', ['x.test/a v1.0.0']],
  [
    'Cargo.toml',
    '[package]\nname = "shop"\n[dependencies]\nold = { package = "a", version = "1" }\nb.workspace = true\nui = { path = "ui" }\n[target.unix.dev-dependencies]\nc = "2"\n',
    ['a 1', 'b indirect', 'c 2'],
    { self: 'shop', local: ['ui'] },
  ],
  [
    'Cargo.lock',
    `[[package]]\nname = "a"\nversion = "1"\nsource = "git+${FORK}?tag=1#00"\n[[package]]\nname = "shop"\nversion = "1"\n`,
    [`a 1 ${FORK}`],
    { local: ['shop'] },
  ],
  [
    'Gemfile',
    `source '${INDEX}'\n# gem 'no'\ngem 'a', '~> 1',\n  '>= 1.2', require: false\npath 'gems' do\n  if ENV['X']\n    gem 'ui'\n  end\n  gem 'core'\nend\ngem("b", :git => '${FORK}', tag: 'v1')\ngem "c-#{name}"\n`,
    [`a ~> 1, >= 1.2 ${INDEX}`, `b v1 ${FORK}`],
    { local: ['ui', 'core'], opaque: ['a gem with a computed name'] },
  ],
  [
    'shop.gemspec',
    's.name = "shop"\ns.add_dependency "a", "~> 1"\ns.add_development_dependency(%q<b>.freeze, [">= 0"])\n',
    ['a ~> 1', 'b >= 0'],
    { self: 'shop' },
  ],
  [
    'Gemfile.lock',
    `PATH\n  remote: .\n  specs:\n    shop (1)\n\nGEM\n  remote: ${INDEX}/\n  specs:\n    a (1.0-x86_64-linux)\n      b (>= 1)\n    a (1.0-java)\n\nDEPENDENCIES\n  a\n`,
    [`a 1.0 ${INDEX}`],
    { local: ['shop'] },
  ],
  [
    'pom.xml',
    `<project><parent><groupId>shop</groupId><artifactId>all</artifactId></parent><artifactId>web</artifactId><properties><v>1.10</v></properties><dependencies>${dependency('g', 'a', '${v}')}${dependency('${project.groupId}', 'ui', '${project.version}')}${dependency('g', 'b_${scala}')}</dependencies><profiles><profile><dependencies>${dependency('g', 'c')}</dependencies></profile></profiles><build/></project>`,
    ['g:a 1.10', 'g:c 1'],
    { self: 'shop:web', local: ['shop:ui'], opaque: ['the computed name g:b_${scala}'] },
  ],
  [
    'gradle/libs.versions.toml',
    '[versions]\nv = "2"\n[libraries]\na = "g:a:1"\nb = { group = "g", name = "b", version.ref = "v" }\n[plugins]\np = "g.p:1"\n',
    ['g:a 1', 'g:b 2'],
    { build: ['g.p'] },
  ],
  [
    'composer.json',
    json({ require: { php: '>=8', 'ext-json': '*', 'Psr/Log': '^1' }, 'require-dev': [] }),
    ['psr/log ^1'],
  ],
  [
    'composer.lock',
    json({
      packages: [
        { name: 'v/a', version: '1', source: { url: `${FORK}.git` } },
        { name: 'v/ui', dist: { type: 'path' } },
      ],
    }),
    [`v/a 1 ${FORK}`],
    { local: ['v/ui'] },
  ],
];

describe.each(SAMPLES)('%s (%#)', (path, text, expected, rest) => {
  it('is read', () => {
    const { dependencies, ...manifest } = readManifest(path, text);
    const rows = dependencies.map(({ name, version, source, indirect }) =>
      [name, version, source, indirect && 'indirect'].filter(Boolean).join(' '),
    );
    expect(rows).toEqual(expected);
    expect(manifest).toMatchObject({ local: [], build: [], opaque: [], ...rest });
  });

  it('reads the same with spaces at the ends of its lines', () => {
    expect(readManifest(path, text.replace(/$/gm, ' \t'))).toEqual(readManifest(path, text));
  });

  it('reads the same with a byte order mark, CRLF and blank lines around it', () => {
    expect(readManifest(path, `\uFEFF\n${text}\n\n`.replaceAll('\n', '\r\n'))).toEqual(readManifest(path, text));
  });
});

it.each([
  ['package.json', '{"dependencies": {"a": hunter2}}'],
  ['package.json', '{"dependencies": {"a": 1}}'],
  ['package.json', ''],
  ['package-lock.json', '{}'],
  ['pnpm-lock.yaml', 'a: [hunter2'],
  ['yarn.lock', 'a@1:\n  version "hunter2'],
  ['Cargo.toml', 'a = hunter2'],
  ['poetry.lock', ''],
  ['go.mod', 'require (\n\ta v1\n'],
  ['go.mod', 'require hunter2'],
  ['go.sum', 'a v1 h1:AA'],
  ['Gemfile.lock', 'GEM\n  specs:\n    a (1)\n'],
  ['pom.xml', '<project><dependencies>'],
  ['pom.xml', '<settings/>'],
  ['build.sbt', ''],
  ['build.gradle', 'dependencies { api "hunter2"'],
  ['build.gradle.kts', 'val a = "hunter2'],
  ['gradle.lockfile', 'hunter2'],
  ['setup.py', 'setup(name="hunter2"'],
  ['setup.cfg', '[options]\n<<<<<<< hunter2'],
  ['A.csproj', '<Project><hunter2></Project>'],
  ['packages.config', '<packages><package version="hunter2"/></packages>'],
  ['packages.lock.json', '{}'],
])('%s holding %j is refused, and not quoted', (path, text) => {
  expect(() => readManifest(path, text)).toThrow(
    expect.objectContaining({ code: 'UNREADABLE', message: expect.not.stringContaining('hunter') }),
  );
});

it.each([
  ['git+ssh://git@git.example.test/team/fork.git#00ff', FORK],
  ['git@git.example.test:team/fork.git', FORK],
  ['git+https://user:password@git.example.test/team/fork@release/1', FORK],
  ['https://codeload.github.com/team/fork/tar.gz/00ff', 'https://github.com/team/fork'],
  ['https://api.github.com/repos/team/fork/zipball/00ff', 'https://github.com/team/fork'],
  ['https://files.example.test/tool-1.2/tool-1.2.3.tgz?token=a', 'https://files.example.test/tool'],
  ['https://files.example.test/tool.2.2.1.zip', 'https://files.example.test/tool'],
  ['http://index.example.test:8080/simple/', 'http://index.example.test:8080/simple'],
])('the source of %s is %s', (url, source) => {
  expect(sourceOf(url)).toBe(source);
});

it.each([
  ['requirements-dev.txt', 'manifest'],
  ['api/dev_requirements.txt', 'manifest'],
  ['requirements/base.txt', 'manifest'],
  ['docs/requirements.in', 'manifest'],
  ['gemfiles/rails_7.gemfile', 'manifest'],
  ['web/npm-shrinkwrap.json', 'lockfile'],
  ['Gemfile.next.lock', 'lockfile'],
  ['app/build.gradle.kts', 'manifest'],
  ['Shop.csproj', 'manifest'],
  ['setup.py', 'manifest'],
  ['License.csproj', 'manifest'],
  ['project.clj', 'unread'],
  ['.gitmodules', 'unread'],
  ['MANIFEST.in', 'other'],
  ['requirements/README.txt', 'other'],
  ['docs/requirements.md', 'other'],
  ['my-package.json', 'other'],
])('%s is %s', (path, kind) => {
  expect(manifestKind(path)?.role ?? (isUnreadManifest(path) ? 'unread' : 'other')).toBe(kind);
});
