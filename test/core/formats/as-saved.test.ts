import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readClaims } from '../../../src/core/formats/claims-section.ts';
import { readManifest } from '../../../src/core/formats/manifests/index.ts';
import { readReports } from '../../../src/core/formats/reports/index.ts';
import type { ChangeSyntax } from '../../../src/core/model/outline.ts';
import { verifyLocal } from '../../../src/features/verify/local.ts';
import { loadPolicyFile } from '../../../src/io/gather/policy.ts';
import { readChanges } from '../../../src/io/git/changes.ts';
import { withRange } from '../../../src/io/git/range.ts';
import { readText } from '../../../src/io/system/files.ts';
import { readInput } from '../../../src/io/terminal/read-input.ts';
import { makeRepo, tempDir } from '../../kit/repo.ts';
import { failing, junit } from '../../kit/scenario.ts';

const json = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;
const REPORTS = {
  JUnit: junit(['Grüße', failing('pays')]),
  Cobertura: `<coverage line-rate="1">\n<class filename="Grüße.js"><lines>\n<line number="1" hits="1"/>\n</lines></class></coverage>\n`,
  LCOV: 'TN:\nSF:Grüße.js\nDA:1,1\nDA:2,0\nend_of_record\n',
  Go: 'mode: set\nshop/Grüße.go:1.1,2.2 1 1\nshop/Grüße.go:4.1,4.9 1 0\n',
  JaCoCo: `<report name="a">\n<package name="a"><sourcefile name="Grüße.java">\n<line nr="1" ci="1"/></sourcefile></package></report>\n`,
  'Code Quality': json([{ description: 'Grüße', check_name: 'r', location: { path: 'a.js' } }]),
  SARIF: json({ version: '2.1.0', runs: [{ tool: { driver: {} }, results: [{ ruleId: 'Grüße' }] }] }),
  SAST: json({ version: '15.0.7', scan: { type: 'sast' }, vulnerabilities: [{ name: 'Grüße' }] }),
  CycloneDX: json({ bomFormat: 'CycloneDX', specVersion: '1.5', components: [{ name: 'Grüße' }] }),
};

const crlf = (text: string) => text.replaceAll('\n', '\r\n');
const WAYS = {
  'a byte order mark and CRLF': (text: string) => `\uFEFF${crlf(text)}`,
  "PowerShell's UTF-16": (text: string) => Buffer.from(`\uFEFF${crlf(text)}`, 'utf16le'),
  'bare CR': (text: string) => text.replaceAll('\n', '\r'),
  'blank lines and trailing spaces': (text: string) => `\n${text.replaceAll('\n', '  \n\n')}`,
  'no last line break': (text: string) => text.trimEnd(),
};
const PASTED = { 'no-break spaces': (text: string) => text.replaceAll(' ', '\u00A0') };

const saved = (content: string | Buffer) => join(tempDir({ 'my file': content }), 'my file');

async function expectSameHoweverSaved(read: (path: string) => Promise<unknown>, text: string, ways: object) {
  const clean = await read(saved(text));
  expect(JSON.stringify(clean, (_, value) => (value instanceof Map ? [...value] : value))).toContain('Grüße');
  for (const [way, save] of Object.entries(ways)) expect(await read(saved(save(text))), way).toEqual(clean);
}

it.each([
  ['YAML', 'mode: observe # for now\ncategories:\n  docs:\n    paths:\n      - Grüße/**\n'],
  ['JSON', json({ mode: 'observe', categories: { docs: { paths: ['Grüße/**'] } } })],
])('a policy in %s reads the same however it was saved', (_, text) =>
  expectSameHoweverSaved(loadPolicyFile, text, { ...WAYS, ...PASTED }),
);

it('claims read the same however they were saved', () =>
  expectSameHoweverSaved(
    async (path) => readClaims(await readInput(path)),
    'Done.\n\n## Claims\n- tests_pass: 12\n- only_touches: Grüße/**, a.md\n',
    { ...WAYS, ...PASTED, capitals: (text: string) => text.replace(/Claims|\w+_\w+/g, (word) => word.toUpperCase()) },
  ));

it('a path with accents that was saved in another encoding contradicts nothing', async () => {
  const { dir, base, commit } = makeRepo();
  commit({ 'Grüße.md': 'Hello' });
  const text = '## Claims\n- only_touches: Grüße.md\n';
  for (const content of [Buffer.from(text, 'latin1'), text.normalize('NFD')]) {
    const { claims } = await verifyLocal({ repo: dir, base, claims: await readInput(saved(content)) });
    expect(claims).toMatchObject([{ verdict: 'unverifiable' }]);
  }
});

describe.each(Object.entries(REPORTS))('a %s report', (_, text) => {
  it('reads the same however it was saved', () =>
    expectSameHoweverSaved(async (path) => readReports(await readText(path)), text, WAYS));

  it("is refused, not passed over, behind its runner's banner", () => {
    expect(() => readReports(`\n> shop@1.0.0 check\n> checker --report\n\n${text}`)).toThrow(/other text before its/);
  });
});

it("a report's keywords may be in any letter case", () => {
  const secrets = json({ scan: { type: 'SECRET_DETECTION', status: 'Success' }, vulnerabilities: [] });
  expect(readReports(secrets + REPORTS.CycloneDX.replace('CycloneDX', 'cyclonedx'))).toMatchObject([
    { scan: 'secret_detection', scanFailed: false },
    { kind: 'sbom' },
  ]);
});

it('a log beside the reports is passed over', () => {
  expect(readReports('[INFO] 3 runs: all "scan": fine\n{ name: 1 }\n{"level":"info"}\n<done>\n')).toEqual([]);
});

it.each([
  ['build.gradle', "dependencies {\n  implementation 'a.b:c:1'\n}\n"],
  ['gradle/libs.versions.toml', '[libraries]\nc = "a.b:c:1"\n'],
  ['gradle.lockfile', '# Generated\na.b:c:1=compileClasspath\n'],
  ['A.csproj', '<?xml version="1.0"?>\n<Project>\n<PackageReference Include="c" Version="1"/>\n</Project>\n'],
  ['packages.lock.json', json({ version: 1, dependencies: { net8: { c: { type: 'Direct', resolved: '1' } } } })],
  ['setup.py', 'setup(\n  install_requires=["c"],\n)\n'],
  ['setup.cfg', '[options]\ninstall_requires =\n  c\n'],
])('%s reads the same however it was saved', async (path, text) => {
  const clean = readManifest(path, text);
  expect(clean.dependencies).toHaveLength(1);
  for (const [way, save] of Object.entries(WAYS))
    expect(readManifest(path, await readText(saved(save(text)))), way).toEqual(clean);
});

it('a source file passes for unchanged code only where it can be read as its compiler would', async () => {
  const latin1 = (text: string) => Buffer.from(text, 'latin1');
  const ways = { ...WAYS, latin1 };
  const filesOf = (comment: string, word: string) =>
    Object.entries(ways).flatMap(([way, save]) => [
      [`comment/${way}.py`, save(`# ${comment}\nword = 'a'\n`)],
      [`code/${way}.py`, save(`# A word\nword = '${word}'\n`)],
    ]);
  const repo = makeRepo(Object.fromEntries(filesOf('Café', 'é')));
  const head = repo.commit(Object.fromEntries(filesOf('Thé', 'è')));
  const changes = await withRange({ repo: repo.dir, base: repo.base, head }, (range) =>
    readChanges(range.repo, range.base, range.head),
  );
  const pathsWhere = (holds: (syntax?: ChangeSyntax) => unknown) =>
    changes.flatMap(({ path, syntax }) => (holds(syntax) ? path : []));
  expect(pathsWhere((syntax) => !syntax?.readable)).toEqual([
    'code/bare CR.py',
    'code/latin1.py',
    'comment/bare CR.py',
  ]);
  const commented = Object.keys(ways).flatMap((way) => (way === 'bare CR' ? [] : `comment/${way}.py`));
  expect(pathsWhere((syntax) => syntax?.cosmetic)).toEqual(commented.sort());
});
