import { describe, expect, it } from 'vitest';
import { countLines, countTests, joinByPath } from '../../../src/core/formats/reports/counts.ts';
import { readReport, readReports } from '../../../src/core/formats/reports/index.ts';

const read = (input: unknown): any => readReport(typeof input === 'string' ? input : JSON.stringify(input));
const suite = (body: string, attributes = '') => `<testsuite name="cart" ${attributes}>${body}</testsuite>`;
const refusal = (code: string, cause: string) =>
  expect.objectContaining({ code, message: expect.stringContaining(cause) });
const sarif = (results: unknown, driver = {}) => ({
  version: '2.1.0',
  runs: [{ tool: { driver: { name: 'lint', ...driver } }, results }],
});
const SECRET = 'hunter2-hunter2';

describe('JUnit', () => {
  it.each([
    ['<testcase name="a"/>', 'passed'],
    ['<testcase name="a"><skipped/></testcase>', 'skipped'],
    ['<testcase name="a" status="notrun"/>', 'skipped'],
    ['<testcase name="a" status="fail"/>', 'failed'],
    ['<testcase name="a"><failure/><skipped/></testcase>', 'failed'],
    ['<testcase name="a"><error/><failure/></testcase>', 'errored'],
    ['<testcase name="a"><system-out><![CDATA[<failure/>]]></system-out></testcase>', 'passed'],
    ['<testcase name="a"><!-- <failure/> --></testcase>', 'passed'],
    ['<testcase name="a"><failure message="&#27;[31m">\u001b[31mred ]]></failure></testcase>', 'failed'],
  ])('%j is %s', (body, status) => {
    expect(read(suite(body)).cases.map(({ output, ...test }) => test)).toEqual([
      { suite: 'cart', classname: '', name: 'a', status },
    ]);
  });

  it('marks as flaky only a case that passed in the end', () => {
    const { cases } = read(suite('<testcase><flakyFailure/></testcase><testcase><flakyError/><failure/></testcase>'));
    expect(cases.map(({ flaky }: any) => flaky)).toEqual([true, undefined]);
  });

  it('keeps failures that no case shows', () => {
    expect(read(suite('<testcase name="a"/><error/>')).suiteErrors).toEqual(['cart']);
    expect(read(suite('<testcase name="a"/>', 'tests="1" failures="1"')).header).toEqual({
      tests: 1,
      failed: 1,
      errored: 0,
    });
    expect(read(suite('<testcase name="a"/>', 'tests="1" failures="0"')).header).toBeUndefined();
  });

  it("leaves the run's name out of a case's identity", () => {
    const { cases } = read('<testsuites name="run of 10:42"><testcase name="a &amp; b"/></testsuites>');
    expect(cases).toEqual([{ suite: '', classname: '', name: 'a & b', status: 'passed' }]);
    expect(countTests(cases)).toEqual({ tests: 1, passed: 1, failed: 0, errored: 0, skipped: 0 });
  });
});

describe('coverage', () => {
  const methods = '<methods><method><lines><line number="9" hits="1"/></lines></method></methods>';
  const cobertura = (body: string) => `<coverage><packages><class filename="a.c">${body}</class></packages></coverage>`;

  it.each([
    [cobertura(`${methods}<lines><line number="1" hits="0"/><line number="2" hits="3"/></lines>`), 1, 2],
    [cobertura(methods), 1, 1],
    [
      '<report><package name="p"><sourcefile name="A.java"><line nr="1" ci="0"/><line nr="2" ci="2"/></sourcefile></package></report>',
      1,
      2,
    ],
    [
      '# made by lcov\r\nTN:\r\nSF:a.c\r\nDA:1,0\r\nDA:2,1,sum\r\nLF:7\r\nend_of_record\r\nSF:a.c\r\nDA:2,0\r\nend_of_record',
      1,
      2,
    ],
  ])('%j covers %i of %i lines', (text, covered, total) => {
    expect(countLines(joinByPath(read(text).files))).toEqual({ covered, total });
  });

  it('merges shards by line and changes neither', () => {
    const shards = ['DA:1,1\nDA:2,0\nDA:3,0', 'DA:1,0\nDA:2,1'].map((lines) => read(`SF:a.c\n${lines}\nend_of_record`));
    expect(countLines(joinByPath(shards.flatMap(({ files }) => files)))).toEqual({ covered: 2, total: 3 });
    expect(countLines(shards[0].files)).toEqual({ covered: 1, total: 3 });
  });
});

describe('findings', () => {
  it('takes an empty list as a clean Code Quality report', () => {
    expect(read('[]')).toEqual({ kind: 'findings', format: 'codequality', scanFailed: false, findings: [] });
  });

  it('reads a Code Quality issue', () => {
    const location = { path: './a.js', positions: { begin: { line: 4 } } };
    expect(
      read([{ description: 'Unused', check_name: 'no-unused', severity: 'Major', fingerprint: 'f', location }])
        .findings,
    ).toEqual([
      { rule: 'no-unused', message: 'Unused', severity: 'major', file: 'a.js', line: 4, fingerprints: ['f'] },
    ]);
  });

  it("takes a SARIF result's rule, level and text from the rule table", () => {
    const rules = [
      { id: 'R1', defaultConfiguration: { level: 'error' }, messageStrings: { m: { text: '{0} is unused' } } },
    ];
    const locations = [{ physicalLocation: { artifactLocation: { uri: 'my%20app.js' }, region: { startLine: 2 } } }];
    const result = {
      ruleIndex: 0,
      message: { id: 'm', arguments: ['x'] },
      locations,
      fingerprints: { v1: 'requires login' },
    };
    expect(read(sarif([result], { rules })).findings).toEqual([
      { rule: 'R1', message: 'x is unused', severity: 'error', file: 'my app.js', line: 2, fingerprints: [] },
    ]);
  });

  it.each([
    [{ suppressions: [{ kind: 'inSource' }] }, 0],
    [{ suppressions: [{ status: 'rejected' }] }, 1],
    [{ suppressions: [] }, 1],
    [{ kind: 'pass' }, 0],
  ])('a SARIF result with %j makes %i findings', (result, findings) => {
    expect(read(sarif([result])).findings).toHaveLength(findings);
  });

  it.each([
    [sarif([]), false],
    [sarif(undefined), true],
    [{ version: '2.1.0', runs: [] }, true],
    [{ version: '15.0.0', scan: { type: 'sast', status: 'failure' }, vulnerabilities: [] }, true],
  ])('%j: scanFailed is %s', (report, scanFailed) => {
    expect(read(report).scanFailed).toBe(scanFailed);
  });

  it("tells a scan's type from its findings, and names the package without its version", () => {
    const location = { image: 'shop:1', dependency: { package: { name: 'apt' }, version: '1.4' } };
    const vulnerabilities = [{ name: 'Overflow', identifiers: [{ type: 'cve', value: 'CVE-1' }], location }];
    expect(read({ version: '15.0.0', scan: { type: 'sast' }, vulnerabilities })).toMatchObject({
      scan: 'container_scanning',
      findings: [{ rule: 'cve:CVE-1', subject: 'apt', severity: 'unknown' }],
    });
  });

  it.each<[string, (secret: string) => unknown]>([
    [
      'secret detection',
      (secret) => ({
        version: '15',
        vulnerabilities: [
          {
            category: 'secret_detection',
            name: `Found ${secret}`,
            raw_source_code_extract: secret,
            tracking: { items: [{ signatures: [{ algorithm: 'rule_value', value: secret }] }] },
          },
        ],
      }),
    ],
    [
      'SAST',
      (secret) => ({
        version: '15',
        vulnerabilities: [{ category: 'sast', message: `Hardcoded password: ${secret}` }],
      }),
    ],
    [
      'SARIF',
      (secret) =>
        sarif([{ ruleId: 'aws', message: { text: `Found ${secret}` }, fingerprints: { v1: secret } }], {
          name: 'Gitleaks',
        }),
    ],
    ['Code Quality', (secret) => [{ check_name: 'B105', description: `Found ${secret}`, location: { path: 'a.py' } }]],
  ])('%s tells secrets apart and keeps none', (_name, report) => {
    expect(JSON.stringify(read(report(SECRET)))).not.toContain(SECRET);
    expect(read(report(SECRET)).findings[0].subject).not.toBe(read(report('another')).findings[0].subject);
  });

  it('reads nested CycloneDX components and each form of licence', () => {
    const inner = { name: 'b', licenses: [{ expression: 'MIT OR ISC' }, { license: { name: 'Own' } }] };
    const components = [
      { group: '@shop', name: 'a', version: '1', licenses: [{ license: { id: 'MIT' } }], components: [inner] },
    ];
    expect(read({ bomFormat: 'CycloneDX', specVersion: '1.6', components }).components).toEqual([
      { name: '@shop/a', version: '1', licenses: ['MIT'] },
      { name: 'b', licenses: ['MIT OR ISC', 'Own'] },
    ]);
  });
});

describe('other files', () => {
  it.each([
    '<!doctype html><html><br></html>',
    '<coverage generated="1"><project><file><line num="1"/><class name="A"/></file></project></coverage>',
    '<report><row/></report>',
    '<svg/>',
    '{"name":"shop","version":"1.0.0"}',
    '[{"filePath":"a.js","messages":[]}]',
    '[INFO] Building',
    'plain words',
  ])('%j is not a report', (text) => {
    expect(readReport(text)).toBeUndefined();
  });

  it.each([
    [' \n', 'empty'],
    ['<testsuite><testcase/>', 'cut off'],
    ['<testsuite>\n<testcase></testsuite>', 'line 2'],
    ['<testsuite></testsuites>', 'not well formed'],
    ['<testsuite/> Killed', 'not well formed'],
    ['> shop@1.0.0 test\n<testsuites>\n</testsuites>', 'other text before'],
    ['<!DOCTYPE t [<!ENTITY a "aa">]><testsuite name="&a;"/>', 'entity'],
    ['<testsuite/><testsuite/>', '2 reports'],
    ['<coverage line-rate="1"><class filename="a"><line number="1"/></class></coverage>', 'hits'],
    ['SF:a.c\nDA:1,1\n', 'cut off'],
    ['SF:a.c\nDA:1,1\nSF:b.c\nend_of_record', 'cut off'],
    ['SF:a.c\nDA:1,\nend_of_record', 'line 2'],
    ['[{"check_name":"a"', 'cut off'],
    ['[{"check_name":"a","description":"b"}]', '0.location'],
    ['{"version":"15","scan":{"scanner":{}}}', 'vulnerabilities'],
    ['{"version":"1.0.0","runs":[]}', 'SARIF 1'],
  ])('%j is refused: %s', (text, cause) => {
    expect(() => readReport(text)).toThrow(refusal('UNREADABLE', cause));
  });

  it.each([`{"a": ${SECRET}}`, `<testsuite><${SECRET}></testsuite>`, `<testsuite>&${SECRET};</testsuite>`])(
    'the error for %j quotes nothing',
    (text) => {
      expect(() => readReport(text)).toThrow(
        expect.objectContaining({ message: expect.not.stringContaining('hunter') }),
      );
    },
  );

  it.each(['<testsuite>', '[', '{"a":'])('refuses endless nesting of %s', (opening) => {
    expect(() => readReport(`${opening === '[' ? '[{"a":' : ''}${opening.repeat(100_000)}`)).toThrow(
      refusal('TOO_LARGE', '200 levels'),
    );
  });

  it('refuses a report past the size limit', () => {
    expect(() => readReport('x'.repeat(201 * 2 ** 20))).toThrow(refusal('TOO_LARGE', '200 MB'));
  });
});

describe('documents in a row', () => {
  const xml = `\uFEFF<?xml version="1.0"?>\r\n${suite('<testcase name="😀"/>')}\r\n<!-- done -->\r\n`;

  it('reads each', () => {
    expect(readReports(`${xml}<other/>${xml}`)).toEqual([read(xml), read(xml)]);
    expect(readReports('[]\n\uFEFF[ ][]')).toHaveLength(3);
  });

  it('refuses them all when one is cut off', () => {
    expect(() => readReports(`${xml}<testsuite>${xml}`)).toThrow(refusal('UNREADABLE', 'XML'));
  });
});
