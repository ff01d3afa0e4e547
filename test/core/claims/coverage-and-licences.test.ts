import { describe, expect, it } from 'vitest';
import { mergeReports, readFiles } from '../../../src/core/formats/reports/collect.ts';
import { outcome } from './kit.ts';

/** A job's reports, by file name. */
type Job = Record<string, string>;

const reportsOf = (jobs: Job[]) =>
  mergeReports(
    jobs.map((files, at) =>
      readFiles(
        Object.entries(files).map(([name, text]) => ({ name, text })),
        `job ${at}`,
      ),
    ),
    'commit',
    { name: 'reports' },
  );

describe('coverage from several reports', () => {
  // Hits are written one digit a line.
  const lcov = (hits: string, path = 'src/index.ts') =>
    `SF:${path}\n${[...hits].map((hit, at) => `DA:${at + 1},${hit}\n`).join('')}end_of_record\n`;
  const lines = (hits: string) => [...hits].map((hit, at) => `<line number="${at + 1}" hits="${hit}"/>`).join('');
  const cobertura = (root: string, hits: string) =>
    `<coverage><sources><source>${root}</source></sources><packages><class filename="views.py"><lines>${lines(hits)}</lines></class></packages></coverage>`;
  const module = (hits: string) =>
    `<group><package name="app"><sourcefile name="Main.java">${[...hits].map((hit, at) => `<line nr="${at + 1}" ci="${hit}"/>`).join('')}</sourcefile></package></group>`;

  it.each<[string, (hits: string) => Job[]]>([
    ['folders', (hits) => [{ 'api/lcov.info': lcov('11111111'), 'web/lcov.info': lcov(hits) }]],
    ['jobs, with files of one length', (hits) => [{ 'lcov.info': lcov('1111') }, { 'lcov.info': lcov(hits) }]],
    ['one concatenated file', (hits) => [{ 'lcov.info': lcov('11111111') + lcov(hits) }]],
    ['roots', (hits) => [{ 'a.xml': cobertura('/ci/a', '1111'), 'b.xml': cobertura('/ci/b', hits) }]],
    [
      'containers with one root',
      (hits) => [{ 'c.xml': cobertura('/app', '111111') }, { 'c.xml': cobertura('/app', hits) }],
    ],
    ['JaCoCo groups', (hits) => [{ 'all.xml': `<report>${module('111111')}${module(hits)}</report>` }]],
  ])('one package does not cover for another, in %s', (_, jobs) => {
    const claim = (before: string, after: string) =>
      outcome('coverage_not_lower', { base: reportsOf(jobs(before)), head: reportsOf(jobs(after)) });
    expect(claim('1111', '1000')).toBe('unverifiable');
    expect(claim('1100', '1110')).toBe('verified');
  });

  const [some, none] = ['1'.repeat(10), '0'.repeat(10)];
  it.each<[string, (one: string, other: string) => Job[]]>([
    ['one root', (a, b) => [{ 'unit.xml': cobertura('/ci/src', a), 'system.xml': cobertura('/ci/src', b) }]],
    ['two runners', (a, b) => [{ 'c.xml': cobertura('/builds/x/0', a) }, { 'c.xml': cobertura('/builds/y/1', b) }]],
    ['two spellings', (a, b) => [{ 'lcov.info': lcov(a, 'src\\a.ts') }, { 'lcov.info': lcov(b, './src/a.ts') }]],
  ])('suites of one file add up, with %s', (_, jobs) => {
    const base = reportsOf(jobs(some + some, none + some));
    const claim = (a: string, b: string) => outcome('coverage_not_lower', { base, head: reportsOf(jobs(a, b)) });
    expect(claim(some + none, none + some)).toBe('verified');
    expect(claim(some + none, some + none)).toBe('contradicted');
  });

  it("keeps each report's lines with its roots, file and job", () => {
    const { coverage } = reportsOf([{ 'a/c.xml': cobertura('<![CDATA[/ci/a]]>', '10') }]) as any;
    const files = [
      {
        path: 'views.py',
        lines: new Map([
          [1, true],
          [2, false],
        ]),
      },
    ];
    expect(coverage.value.value.reports).toEqual([
      { file: 'a/c.xml', job: 'job 0', format: 'cobertura', roots: ['/ci/a'], files },
    ]);
  });
});

describe('no_new_licenses', () => {
  const stated = (expression: string) => ({ licenses: [{ expression }] });
  const detected = (id: string) => ({ evidence: { licenses: [{ license: { id } }] } });
  const bom = (component: object) => {
    const components = [
      { name: 'kit', ...stated('MIT') },
      { name: 'queue', version: '1', ...component },
    ];
    return reportsOf([{ 'bom.json': JSON.stringify({ bomFormat: 'CycloneDX', specVersion: '1.5', components }) }]);
  };

  it.each<[string, string, object, object]>([
    ['unverifiable', 'a detected licence changes', detected('ISC'), detected('BUSL-1.1')],
    ['verified', 'it stays', detected('ISC'), { version: '2', ...detected('ISC') }],
    [
      'unverifiable',
      'one is detected beside the stated one',
      stated('MIT'),
      { ...stated('MIT'), ...detected('GPL-3.0-only') },
    ],
    [
      'verified',
      'it was detected before',
      { ...stated('MIT'), ...detected('Zlib') },
      { ...stated('MIT'), ...detected('Zlib') },
    ],
    ['verified', 'a detected licence is now stated', detected('ISC'), stated('ISC')],
    ['unverifiable', 'a new version states none', stated('ISC'), { version: '2' }],
    ['unverifiable', 'neither version asserts one', stated('NOASSERTION'), { version: '2', ...stated('NOASSERTION') }],
    ['verified', 'the same version states none', {}, {}],
    ['verified', 'a choice is reordered', stated('(ISC OR Zlib)'), stated('Zlib OR ISC')],
    ['verified', 'a part of a bracketed sum', stated('(ISC AND Zlib)'), stated('Zlib')],
    ['verified', 'a choice in lower case', {}, stated('GPL-3.0-only or MIT')],
    ['contradicted', 'a choice is lost', stated('ISC OR GPL-3.0-only'), stated('GPL-3.0-only')],
    ['contradicted', 'AND binds tighter than OR', stated('MIT'), stated('MIT AND Zlib OR ISC')],
    ['contradicted', 'a plain name', stated('MIT'), stated('Commercial or Internal Use')],
    ['unverifiable', 'a choice that is no valid SPDX', stated('MIT'), stated('MIT OR Own Licence')],
  ])('%s: %s', (verdict, _, before, after) => {
    expect(outcome('no_new_licenses', { base: bom(before), head: bom(after) })).toBe(verdict);
  });
});
