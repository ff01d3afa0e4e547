import { describe, expect, it } from 'vitest';
import { lockfileDrift } from '../../../src/core/guards/lockfile-drift.ts';
import { factsOf } from './facts.ts';

const json = JSON.stringify;
const reasons = (path, before, after) =>
  lockfileDrift(factsOf({ [path]: [before, after] })).map(({ reason }) => reason);
const CHANGED = [expect.stringMatching(/^1 package \(.*a\) with another checksum at the same version$/)];
const WEAKENED = [expect.stringMatching(/removed or weakened/)];

const npm = (integrity, nested?) =>
  json({
    packages: {
      'node_modules/a': { version: '1', integrity },
      'node_modules/b/node_modules/a': nested && { version: '1', integrity: nested },
    },
  });
const berry = (version, sum, key = '10') =>
  `__metadata:\n  cacheKey: ${key}\n"a@npm:*":\n  version: ${version}\n  resolution: "a@npm:${version}"\n  checksum: ${key}/${sum}`;
const wheels = (...files) =>
  `[[package]]\nname = "a"\nversion = "1"\nfiles = [${files.map(([file, sum]) => `{file = "${file}", hash = "sha256:${sum}"}`)}]`;
const hashed = (...sums) => `a==1${sums.map((sum) => ` \\\n  --hash=sha256:${sum}`).join('')}`;
const fromGit = (commit, sum) =>
  json({
    packages: {
      'node_modules/a': {
        version: '1',
        resolved: `git+https://example.test/a.git#${commit.repeat(40)}`,
        integrity: `sha512-${sum}`,
      },
    },
  });

describe.each<[string, (version: string, sum: string) => string]>([
  [
    'package-lock.json',
    (version, sum) => json({ packages: { 'node_modules/a': { version, integrity: `sha512-${sum}` } } }),
  ],
  ['npm-shrinkwrap.json', (version, sum) => json({ dependencies: { a: { version, integrity: `sha1-${sum}` } } })],
  [
    'pnpm-lock.yaml',
    (version, sum) => `lockfileVersion: '9.0'\npackages:\n  a@${version}:\n    resolution: {integrity: sha512-${sum}}`,
  ],
  ['yarn.lock', (version, sum) => `a@*:\n  version "${version}"\n  integrity sha512-${sum}`],
  [
    'yarn.lock',
    (version, sum) =>
      `a@*:\n  version "${version}"\n  resolved "https://example.test/a/-/a-${version}.tgz#${sum.repeat(20)}"`,
  ],
  ['yarn.lock', berry],
  [
    'bun.lock',
    (version, sum) => json({ lockfileVersion: 1, packages: { a: [`a@${version}`, '', {}, `sha512-${sum}`] } }),
  ],
  [
    'poetry.lock',
    (version, sum) =>
      `[[package]]\nname = "a"\nversion = "${version}"\n[metadata.files]\nA = [{file = "a.whl", hash = "sha256:${sum}"}]`,
  ],
  [
    'pdm.lock',
    (version, sum) =>
      `[[package]]\nname = "a"\nversion = "${version}"\nfiles = [{file = "a.whl", hash = "sha256:${sum}"}]`,
  ],
  [
    'uv.lock',
    (version, sum) =>
      `[[package]]\nname = "a"\nversion = "${version}"\nsdist = {url = "https://example.test/a.tgz", hash = "sha256:${sum}"}`,
  ],
  [
    'Pipfile.lock',
    (version, sum) =>
      json({ _meta: {}, default: { a: { version: `==${version}`, hashes: ['sha256:00', `sha256:${sum}`] } } }),
  ],
  ['requirements.txt', (version, sum) => `a==${version} --hash=sha256:${sum}`],
  ['go.sum', (version, sum) => `example.test/a v${version} h1:${sum}=\nexample.test/a v${version}/go.mod h1:00=`],
  [
    'Cargo.lock',
    (version, sum) =>
      `[[package]]\nname = "a"\nversion = "${version}"\nsource = "registry+https://example.test"\nchecksum = "${sum}"`,
  ],
  [
    'Gemfile.lock',
    (version, sum) =>
      `GEM\n  specs:\n    a (${version}-java)\nDEPENDENCIES\nCHECKSUMS\n  a (${version}-java) sha256=${sum}`,
  ],
  [
    'composer.lock',
    (version, sum) => json({ packages: [{ name: 'v/a', version, dist: { reference: sum, shasum: '' } }] }),
  ],
  [
    'packages.lock.json',
    (resolved, contentHash) =>
      json({ version: 1, dependencies: { net8: { a: { type: 'Direct', resolved, contentHash } } } }),
  ],
])('%s (%#)', (path, lock) => {
  it('fires on another checksum at the same version', () => {
    expect(reasons(path, lock('1.0.0', 'aa'), lock('1.0.0', 'bb'))).toEqual(CHANGED);
  });

  it('passes a new version', () => {
    expect(reasons(path, lock('1.0.0', 'aa'), lock('1.0.1', 'bb'))).toEqual([]);
  });
});

it.each<[string, string, string, string, unknown[]]>([
  ['a stronger algorithm', 'package-lock.json', npm('sha1-aa'), npm('sha512-bb'), []],
  ['a first checksum', 'package-lock.json', npm(undefined), npm('sha512-bb'), []],
  ['a weaker algorithm', 'package-lock.json', npm('sha512-aa'), npm('sha1-bb'), WEAKENED],
  ['a checksum taken away', 'package-lock.json', npm('sha512-aa'), npm(undefined), WEAKENED],
  ['a second accepted checksum', 'package-lock.json', npm('sha512-aa'), npm('sha512-aa sha512-bb'), CHANGED],
  ['one of two copies', 'package-lock.json', npm('sha512-aa', 'sha512-aa'), npm('sha512-aa', 'sha512-bb'), CHANGED],
  ['another commit', 'package-lock.json', fromGit('1', 'aa'), fromGit('2', 'bb'), []],
  ["Yarn's new cache format", 'yarn.lock', berry('1', 'aa', '8'), berry('1', 'bb', '10c0'), []],
  ['a new wheel', 'poetry.lock', wheels(['x', 'aa'], ['y', 'bb']), wheels(['x', 'aa'], ['z', 'cc']), []],
  ['every wheel replaced', 'poetry.lock', wheels(['x', 'aa']), wheels(['z', 'cc']), CHANGED],
  ['a further hash', 'requirements.txt', hashed('aa'), hashed('aa', 'bb'), []],
  ['a tidied go.sum', 'go.sum', 'a v1 h1:aa=\na v1/go.mod h1:bb=', 'a v1/go.mod h1:bb=', []],
])('%s', (_, path, before, after, expected) => {
  expect(reasons(path, before, after)).toEqual(expected);
});
