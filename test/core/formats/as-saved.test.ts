import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readClaims } from '../../../src/core/formats/claims-section.ts';
import { readReports } from '../../../src/core/formats/reports/index.ts';
import { verifyLocal } from '../../../src/features/verify/local.ts';
import { loadPolicyFile } from '../../../src/io/gather/policy.ts';
import { readText } from '../../../src/io/system/files.ts';
import { readInput } from '../../../src/io/terminal/read-input.ts';
import { makeRepo, tempDir } from '../../kit/repo.ts';
import { failing, junit } from '../../kit/scenario.ts';

const json = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;
const REPORTS = {
  JUnit: junit(['Grüße', failing('pays')]),
  Cobertura: `<coverage line-rate="1">\n<class filename="Grüße.js"><lines>\n<line number="1" hits="1"/>\n</lines></class></coverage>\n`,
  LCOV: 'TN:\nSF:Grüße.js\nDA:1,1\nDA:2,0\nend_of_record\n',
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
