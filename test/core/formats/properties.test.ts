import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readManifest } from '../../../src/core/formats/manifests/index.ts';
import { countLines, joinByPath } from '../../../src/core/formats/reports/counts.ts';
import { readReport, readReports } from '../../../src/core/formats/reports/index.ts';
import { parseJsonDocuments } from '../../../src/core/formats/reports/json.ts';
import { PermitError } from '../../../src/core/model/errors.ts';

const RUNS = { seed: 2026, numRuns: 200 };
const CHILD = { passed: '', failed: '<failure/>', errored: '<error>x</error>', skipped: '<skipped/>' };
const escaped = (text: string) => text.replace(/[<>&"\s]/g, (char) => `&#${char.charCodeAt(0)};`);

const cases = fc.array(
  fc.record({
    name: fc.string({ unit: 'grapheme' }),
    status: fc.constantFrom(...(Object.keys(CHILD) as (keyof typeof CHILD)[])),
  }),
);
const junit = (tests: { name: string; status: keyof typeof CHILD }[]) =>
  `<?xml version="1.0"?>\r\n<testsuite>${tests.map(({ name, status }) => `<testcase name="${escaped(name)}">${CHILD[status]}</testcase>`).join('\r\n')}</testsuite>`;
const packages = fc.uniqueArray(fc.stringMatching(/^[a-z][a-z0-9]{0,6}(-[a-z0-9]{1,4})?$/));

it('JUnit documents in a row give back their cases', () => {
  fc.assert(
    fc.property(fc.array(cases, { minLength: 1, maxLength: 3 }), (documents) => {
      expect(readReports(documents.map(junit).join(''))).toMatchObject(documents.map((cases) => ({ cases })));
    }),
    RUNS,
  );
});

it('no part of a JUnit report reads as a report', () => {
  fc.assert(
    fc.property(cases, fc.nat(), (tests, cut) => {
      const text = junit(tests);
      expect(() => readReport(text.slice(0, cut % text.length))).toThrow(PermitError);
    }),
    RUNS,
  );
});

it('JSON documents in a row split where they were joined', () => {
  const value = fc.oneof(fc.jsonValue({ maxDepth: 3 }), fc.string({ unit: fc.constantFrom(...'"\\{}[]') }));
  fc.assert(
    fc.property(fc.array(fc.array(value)), fc.constantFrom('', '\n'), (documents, gap) => {
      const texts = documents.map((document) => JSON.stringify(document));
      expect(parseJsonDocuments(texts.join(gap))).toEqual(texts.map((text) => JSON.parse(text)));
    }),
    RUNS,
  );
});

it('LCOV counts distinct lines, however its records overlap', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(2), fc.nat(5), fc.nat(1)), { minLength: 1 }), (rows) => {
      const text = rows.map(([file, line, hits]) => `SF:${file}\nDA:${line},${hits}\nend_of_record\n`).join('');
      const distinct = (some: number[][]) => new Set(some.map(([file, line]) => `${file}:${line}`)).size;
      expect(countLines(joinByPath((readReport(text) as any).files))).toEqual({
        covered: distinct(rows.filter((row) => row[2])),
        total: distinct(rows),
      });
    }),
    RUNS,
  );
});

const HAND_WRITTEN: [path: string, before: string, spellings: string[], after: string][] = [
  [
    'requirements.txt',
    '',
    ['N', 'N==1 # no', 'N[x] >= 1 ; os_name == "nt"', 'N==1 \\\n  --hash=sha256:00', '# no\nN @ https://x.test/a.zip'],
    '',
  ],
  [
    'setup.cfg',
    '[options]\ninstall_requires =',
    ['  N', '\tN>=1 # no', '  # no\n  N; os_name == "nt"'],
    '[other]\nkey = no',
  ],
  [
    'go.mod',
    'module shop',
    ['require N v1.0.0', 'require (\n\t"N" v1.0.0 // no v1\n)', '// require no v1\nrequire N v1'],
    '',
  ],
  ['go.sum', '', ['N v1.0.0 h1:AA=', 'N v1.0.0/go.mod h1:AA='], ''],
  [
    'Gemfile',
    '',
    [
      "gem 'N'",
      'gem("N", "1") # gem "no"',
      "group :test do\n  gem 'N',\n    require: 'no'\nend",
      "group(:a) { gem 'N' }",
    ],
    '',
  ],
  [
    'shop.gemspec',
    '',
    ["s.add_dependency 'N'", 's.add_runtime_dependency(\n"N", "1")', "# s.add_dependency 'no'\ns.add_dependency %q<N>"],
    '',
  ],
  ['Gemfile.lock', 'GEM\n  specs:', ['    N (1)', '    N (1-java)\n      no (>= 1)'], '\nDEPENDENCIES\n  no'],
];

it.each(HAND_WRITTEN)('%s gives the names written, in any spelling', (path, before, spellings, after) => {
  fc.assert(
    fc.property(packages, fc.infiniteStream(fc.constantFrom(...spellings)), (names, spelling) => {
      const text = [before, ...names.map((name) => spelling.next().value.replace('N', name)), after].join('\n');
      expect(readManifest(path, text).dependencies.map(({ name }) => name)).toEqual(names);
    }),
    RUNS,
  );
});

it.each(HAND_WRITTEN)('a damaged %s is read or refused, and never crashes', (path, before, spellings, after) => {
  const text = [before, ...spellings, after].join('\n');
  fc.assert(
    fc.property(fc.nat(text.length), fc.nat(9), fc.string(), (at, removed, added) => {
      try {
        expect(
          readManifest(path, text.slice(0, at) + added + text.slice(at + removed)).dependencies.every(
            ({ name }) => name,
          ),
        ).toBe(true);
      } catch (error) {
        expect(error).toBeInstanceOf(PermitError);
      }
    }),
    RUNS,
  );
});
