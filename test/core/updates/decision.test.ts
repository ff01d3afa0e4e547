import { describe, expect, it } from 'vitest';
import { verificationEntry } from '../../../src/core/decide/entries.ts';
import { tryReadManifest } from '../../../src/core/formats/manifests/index.ts';
import { manifestSidesOf } from '../../../src/core/formats/manifests/sides.ts';
import { standingOf } from '../../../src/core/ledger/levels.ts';
import { renderNote } from '../../../src/core/render/note.ts';
import { approval, judge, minute, REVIEWER } from '../decide/judge.ts';
import { factsOf } from '../guards/facts.ts';

const json = (value: object) => JSON.stringify(value, null, 2);
const npm = (dependencies: object, rest = {}) => json({ name: 'shop', version: '1.2.3', dependencies, ...rest });
const lock = (packages: Record<string, object>) =>
  json({
    lockfileVersion: 3,
    packages: Object.fromEntries(Object.entries(packages).map(([name, entry]) => [`node_modules/${name}`, entry])),
  });
const locking = (version: string, rest = {}, name = 'lib') => ({
  [name]: { version, resolved: `https://registry.example/${name}/-/${name}-${version}.tgz`, ...rest },
});
const decided = (files, rest = {}) => judge({ level: 'hands_off', files, standing: { firstSeen: () => 0 }, ...rest });
const listed = ({ updates }) => updates.packages.map(({ name, from, to, step }) => `${name} ${from} ${to} ${step}`);

const POM = `<project>
<groupId>shop</groupId><artifactId>shop</artifactId>`;
describe.each([
  ['package.json', npm({ lib: '^V' })],
  ['requirements.txt', 'django==V'],
  ['pyproject.toml', '[project]\nname = "shop"\ndependencies = ["django>=V"]'],
  ['setup.py', 'setup(\n  install_requires=["django==V"],\n)'],
  ['go.mod', 'module shop\nrequire example.com/lib vV'],
  ['Cargo.toml', '[dependencies.lib]\nversion = "V"'],
  ['Gemfile', "gem 'lib', '~> V'"],
  ['composer.json', json({ require: { 'acme/lib': '^V' } })],
  [
    'pom.xml',
    `${POM}<properties>\n<lib>V</lib>\n</properties><build><plugins><plugin><artifactId>lib</artifactId><version>\${lib}</version></plugin></plugins></build></project>`,
  ],
  ['build.gradle', "dependencies {\n  implementation 'acme:lib:V'\n}"],
  [
    'gradle/libs.versions.toml',
    '[versions]\nlib = "V"\n[libraries]\nlib = { module = "acme:lib", version.ref = "lib" }',
  ],
  ['shop.csproj', '<Project><ItemGroup>\n<PackageReference Include="Lib" Version="V" />\n</ItemGroup></Project>'],
])('in %s', (path, text) => {
  const codes = (to: string) =>
    decided({ [path]: ['1.2.3', to].map((version) => text.replace(/V(?!e)/, version)) }).codes;
  it('a minor update merges alone, and a major one needs a person', () => {
    expect([codes('1.3.0'), codes('2.0.0')]).toEqual([['hands_off'], ['major_update']]);
  });
});

it('lists an update once, and then what only the lockfile shows', () => {
  const result = decided({
    'package.json': [npm({ lib: '^1.2.3' }), npm({ lib: '^1.3.0' })],
    'package-lock.json': [
      lock({ ...locking('1.2.3'), ...locking('2.0.0', {}, 'deep') }),
      lock({ ...locking('1.3.0'), ...locking('2.0.1', {}, 'deep') }),
    ],
  });
  expect(listed(result)).toEqual(['lib ^1.2.3 ^1.3.0 minor', 'deep 2.0.0 2.0.1 patch']);
  expect(result.codes).toEqual(['hands_off']);
  expect(renderNote(result)).toContain('**Updates**\n\n- `lib` `^1.2.3` to `^1.3.0` (minor)\n- `deep`');
});

it('lets the hashes of a requirements file follow their version', () => {
  const pinned = (version: string, ...hashes: string[]) =>
    [`django==${version}`, ...hashes.map((hash) => `    --hash=sha256:${hash}`)].join(' \\\n');
  expect(decided({ 'requirements.txt': [pinned('4.2.1', 'a'), pinned('4.2.2', 'b', 'c')] }).codes).toEqual([
    'hands_off',
  ]);
});

it('notices a line that only moved, where the diff shows the same text going and coming', () => {
  const file = (config: string, scripts: string) =>
    `{\n"config": {\n${config}"a": ""},\n"scripts": {\n${scripts}"a": ""}}`;
  const text = '"postinstall": "node x",';
  const [change] = factsOf({ 'package.json': [file(`${text}\n`, ''), file('', `${text}\n`)] }).changes;
  const moved = { ...change, removed: [{ line: 3, text }], added: [{ line: 5, text }] };
  expect(manifestSidesOf(moved, tryReadManifest)?.manifest?.otherEdits).toMatchObject([{ line: 3 }]);
});

describe('beside a patch', () => {
  const was = { lib: '^1.2.3' };
  const is = { lib: '^1.2.4' };
  const relocked = (after) => ({ 'package-lock.json': [lock(locking('1.2.3')), lock(after)] });
  it.each([
    ['a new package', { 'package.json': [npm(was), npm({ ...is, more: '1.0.0' })] }, 'new package or source: more'],
    ['a new indirect one', relocked({ ...locking('1.2.4'), ...locking('1.0.0', {}, 'deep') }), 'source: deep'],
    ['a new source', { 'package.json': [npm(was), npm({ lib: 'github:acme/lib#1.2.4' })] }, 'source: lib'],
    ["the project's own version", { 'package.json': [npm(was), npm(is, { version: '1.2.4' })] }, "project's own"],
    ['a script', { 'package.json': [npm(was), npm(is, { scripts: { postinstall: 'x' } })] }, 'more than the version'],
    ['a removed package', { 'requirements.txt': ['a==1.0\nb==1.0', 'a==1.1'] }, 'lines are removed'],
    ['an index', { 'requirements.txt': ['a==1.0', 'a==1.1\n--extra-index-url https://x.example'] }, 'more than'],
    ['an install script', relocked(locking('1.2.4', { hasInstallScript: true })), 'lib now runs a script'],
    ['another archive', relocked({ lib: { ...locking('9.0.0').lib, version: '1.2.4' } }), 'at another version'],
    ['a setting', { '.npmrc': ['', 'ignore-scripts=false'] }, 'its format is not read'],
    ['a broken file', { 'web/package.json': [npm(was), '{'] }, 'cannot be read'],
    [
      'a major in one of two groups',
      {
        'package.json': [
          npm(was, { devDependencies: { lib: '^2.0.0' } }),
          npm({ lib: '^2.0.0' }, { devDependencies: { lib: '^2.0.0' } }),
        ],
      },
      'major update',
    ],
    [
      'another commit of a git package',
      {
        'Cargo.lock': ['a', 'b'].map(
          (digit) =>
            `version = 3\n[[package]]\nname = "x"\nversion = "1.0.0"\nsource = "git+https://x.example/x#${digit.repeat(40)}"`,
        ),
      },
      'another commit',
    ],
  ])('%s needs a person', (_, files, words) => {
    const { decision, reasons } = decided({ 'package.json': [npm(was), npm(is)], ...files });
    expect(decision).toBe('needs_approval');
    expect(reasons.map(({ message }) => message).join()).toContain(words);
  });
});

describe('the delay', () => {
  const files = { 'requirements.txt': ['django==4.2.1', 'django==4.2.2'] };
  const DAYS_3 = 3 * 24 * 60;
  const after = (first, rest) => {
    const record: any = { ...verificationEntry(first, first.policy, []), seq: 0, time: minute(60) };
    return judge({ level: 'hands_off', files, standing: { firstSeen: standingOf([record]).firstSeen }, ...rest });
  };
  const first = judge({ level: 'hands_off', files });

  it('lasts three days from the first record, and says when to look again', () => {
    expect(first).toMatchObject({ decision: 'wait', codes: ['update_delay'] });
    const until = Date.parse(minute(60 + DAYS_3));
    expect(after(first, { now: 59 + DAYS_3 })).toMatchObject({ decision: 'wait', expiresAt: until });
    expect(after(first, { now: 60 + DAYS_3 }).codes).toEqual(['hands_off']);
  });

  it('starts anew for another version, and not before the tests have passed', () => {
    const newer = { 'requirements.txt': ['django==4.2.1', 'django==4.2.3'] };
    expect(after(first, { now: 60 + DAYS_3, files: newer }).codes).toEqual(['update_delay']);
    const failed = judge({ level: 'hands_off', files, pipeline: 'failed' });
    expect(after(failed, { now: 60 + DAYS_3 }).codes).toEqual(['update_delay']);
  });

  it('runs for an update that was revised after a comment, though that earns nothing', () => {
    const revisedAfter = [{ ...REVIEWER, bot: false }];
    const review = { labels: [], comments: [], changeRequests: [], pending: [], lifted: [], revisedAfter };
    const revised = judge({ level: 'hands_off', files, request: { review } });
    expect([revised.clean, after(revised, { now: 60 + DAYS_3 }).codes]).toEqual([false, ['hands_off']]);
  });

  it('ends with an approval, or is turned off', () => {
    expect(after(first, { request: { approvals: [approval()] } }).codes).toEqual(['approved']);
    expect(after(first, { policy: { merge: { updateDelay: '0s' } } }).codes).toEqual(['hands_off']);
  });
});
