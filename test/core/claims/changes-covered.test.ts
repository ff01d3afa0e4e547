import { describe, expect, it } from 'vitest';
import { linesRun } from '../../../src/core/coverage/changed-lines.ts';
import { mergeReports, readFiles } from '../../../src/core/formats/reports/collect.ts';
import { readLcov } from '../../../src/core/formats/reports/lcov.ts';
import { makeVerdict } from '../../../src/core/model/verdict.ts';
import { syntaxOf } from '../../../src/core/syntax/change.ts';
import { judge } from '../decide/judge.ts';
import { factsOf } from '../guards/facts.ts';
import { found, HEAD, job, judged, lost, outcome, pipeline } from './kit.ts';

const CART = `def total(items):
    if not items:
        return 0
    return sum(
        item.cost for item in items
    )
`;
const edit = (from: string, to: string, text = CART) => [text, text.replace(from, to)];

/** `1+ 3-`: line 1 ran, line 3 did not. */
const hitsOf = (lines: string) =>
  lines.split(' ').map((line) => [Number.parseInt(line, 10), line.endsWith('+') ? 1 : 0]);
const lcov = (files: Record<string, string>) =>
  Object.entries(files)
    .map(
      ([path, lines]) =>
        `SF:${path}\n${hitsOf(lines)
          .map((hit) => `DA:${hit}\n`)
          .join('')}end_of_record\n`,
    )
    .join('');
const cobertura = (root: string, path: string, lines: string) =>
  `<coverage line-rate="1"><sources><source>${root}</source></sources><packages><package><classes><class filename="${path}"><lines>${hitsOf(
    lines,
  )
    .map(([line, hits]) => `<line number="${line}" hits="${hits}"/>`)
    .join('')}</lines></class></classes></package></packages></coverage>`;

function scene(edits, reports: string | Record<string, string>, paths: string[] = []) {
  const files = Object.entries(typeof reports === 'string' ? { report: reports } : reports);
  const { coverage } = mergeReports([readFiles(files.map(([name, text]) => ({ name, text })))], HEAD, { name: 'job' });
  return { edits, head: { coverage }, paths };
}

const RAN = '1+ 2+ 3- 4+';

describe('the changed lines', () => {
  it.each([
    ['a line that ran', edit('not items', 'items is None'), RAN, 'verified'],
    ['a line that did not', edit('return 0', 'return -1'), RAN, 'contradicted'],
    ['the rest of a statement that ran', edit('item.cost', 'item.net'), RAN, 'verified'],
    ['the rest of one that did not', edit('item.cost', 'item.net'), '1+ 2+ 3+ 4-', 'unverifiable'],
    ['a line that the tool was told to leave out', edit('return 0', 'return -1'), '1+ 2+ 4+', 'unverifiable'],
    ['code removed where tests ran', edit('    if not items:\n        return 0\n', ''), '1+ 2+', 'verified'],
    ['code removed where none did', edit('    if not items:\n        return 0\n', ''), '1+ 2-', 'unverifiable'],
    ['an import, in a file that ran', edit('def', 'import tax\ndef'), '1+ 2+ 3+ 4- 5+', 'verified'],
    ['an import, in a file that did not', edit('def', 'import tax\ndef'), '1- 2- 3- 4- 5-', 'unverifiable'],
    ['a report of a longer file', edit('not items', 'items is None'), `${RAN} 90+`, 'unverifiable'],
    ['a deleted file', [CART, undefined], RAN, 'unverifiable'],
    ['a comment', edit('return 0', 'return 0  # empty'), RAN, 'unverifiable'],
  ])('%s', (_, change, lines, verdict) => {
    expect(outcome('changes_covered', scene({ 'src/cart.py': change }, lcov({ 'src/cart.py': lines })))).toBe(verdict);
  });

  const VIEW = '@login_required\ndef refund(order, rate=1):\n    """Pays back."""\n    return order * rate\n';
  const BRANCHES = 'def f(a, b):\n    if a:\n        return 1\n    elif (a or\n          b):\n        return 2\n';
  const ELSE = 'function f(a) {\n  if (a) {\n    g();\n  }\n  else {\n    h();\n  }\n}\n';
  it.each([
    ['a default value', 'a.py', edit('rate=1', 'rate=2', VIEW), '1+ 2+ 4?'],
    ['a decorator', 'a.py', edit('login', 'staff', VIEW), '1+ 2+ 4?'],
    ['a removed decorator', 'a.py', edit('@login_required\n', '', VIEW), '1+ 3?'],
    [
      'the second line of an elif',
      'a.py',
      edit(' b):\n        return 2', ' not b):\n        return 2', BRANCHES),
      '1+ 2+ 3+ 4? 6-',
    ],
    ['a removed else', 'a.js', edit('else ', '', ELSE), '1+ 2? 3? 6?'],
  ])('%s counts only where that code ran', (_, path, change, lines) => {
    const given = (mark: string) => scene({ [path]: change }, lcov({ [path]: lines.replaceAll('?', mark) }));
    expect(['-', '+'].map((mark) => outcome('changes_covered', given(mark)))).toEqual(['unverifiable', 'verified']);
  });

  it.each([
    ['a comment in it', [`A = 1\n${VIEW}`, `A = 2\n${VIEW.replace('Pays', 'Gives')}`], '1+ 2+ 3+ 5-'],
    ['the removal of what stood before it', [`def old():\n    return 1\n${VIEW}`, VIEW], '1+ 2+ 4-'],
  ])('does not mind that a function never ran, for %s', (_, change, lines) => {
    const [before, after] = change;
    const { changes } = factsOf({ 'a.py': [before, after] });
    const differing = (side, other) => side.filter(({ text }) => !other.split('\n').includes(text));
    const [added, removed] = [differing(changes[0].added, before), differing(changes[0].removed, after)];
    const syntax = syntaxOf({ ...changes[0], added, removed }, changes[0].syntax.before, changes[0].syntax.after);
    const entries = readLcov(lcov({ 'a.py': lines })).files;
    const result = linesRun({ ...changes[0], added, removed, syntax }, { entries, ambiguous: false });
    expect(result).toMatchObject({ missed: [], unknown: [] });
  });

  it.each([
    ['LCOV', (calls) => `SF:a.js\nFN:1,refund\nFNDA:${calls},refund\nDA:1,1\nend_of_record\n`],
    [
      'Cobertura',
      (calls) =>
        cobertura('/ci', 'a.js', '1+').replace(
          '<lines>',
          `<methods><method name="refund"><lines><line number="1" hits="${calls}"/></lines></method></methods><lines>`,
        ),
    ],
  ])('asks %s whether a function of one line was called', (_, report) => {
    const edits = { 'a.js': [undefined, 'export const refund = (order) => -order.total;\n'] };
    expect([0, 1].map((calls) => outcome('changes_covered', scene(edits, report(calls))))).toEqual([
      'unverifiable',
      'verified',
    ]);
  });

  it.each([
    ['src/user.go', edit('"-"', '"pin"', 'package a\ntype User struct {\n\tPin string `json:"-"`\n}\n'), 'untested'],
    ['src/user.rs', edit('#[serde(skip)]', '', 'struct User {\n#[serde(skip)]\npin: String,\n}\n'), 'untested'],
    ['src/__init__.py', edit('signals, ', '', 'from . import signals, cart\n'), 'untested'],
    ['src/boot.ts', edit('./a', './b', "import './a';\n"), 'untested'],
    [
      'src/types.ts',
      edit('string', 'number', "import type { B } from './b';\nexport type A = B | string;\n"),
      'hands_off',
    ],
    ['src/cart/__init__.py', [undefined, '# The cart.\n'], 'hands_off'],
  ])('takes only erased types and empty files to do nothing: %s', (path, change, code) => {
    expect(judge({ level: 'hands_off', files: { [path]: change }, coverage: false }).codes).toEqual([code]);
  });

  const unrun = scene({ 'src/cart.py': edit('return 0', 'return -1') }, lcov({ 'src/cart.py': RAN }));

  it('names the file and line', () => {
    expect(judged('changes_covered', unrun).evidence).toMatchObject([{ file: 'src/cart.py', line: 3 }]);
  });

  it('names beside it a file that no report lists', () => {
    const edits = { ...unrun.edits, 'src/tax.py': [undefined, CART] };
    const { evidence } = judged('changes_covered', { ...unrun, edits });
    expect(evidence.map(({ file }) => file)).toEqual(['src/cart.py', 'src/tax.py']);
  });

  it('adds up the suites', () => {
    const reports = { unit: lcov({ 'src/cart.py': RAN }), system: lcov({ '/app/src/cart.py': '1+ 2+ 3+ 4-' }) };
    expect(outcome('changes_covered', scene(unrun.edits, reports))).toBe('verified');
  });

  it('accuses nobody when other tests may have run the line', () => {
    const head = { ...unrun.head, pipeline: pipeline([job('test:browser')]) };
    expect(outcome('changes_covered', { ...unrun, head })).toBe('excused');
    expect(outcome('changes_covered', { ...unrun, policy: { tests: { partialRuns: true } } })).toBe('unverifiable');
  });

  it.each([lost('missing'), lost('expired'), lost('unreadable'), found({ value: { percent: 100 }, parts: [] })])(
    'settles nothing without lines: %j',
    (coverage) => expect(outcome('changes_covered', { ...unrun, head: { coverage } })).toBe('unverifiable'),
  );

  it('goes by the report alone in a language that we do not parse', () => {
    const edits = { 'src/cart.c': ['int f() {\n  return 1;\n}\n', 'int f() {\n  return 2;\n}\n'] };
    expect(
      ['1+ 2+', '1+ 2-'].map((lines) => outcome('changes_covered', scene(edits, lcov({ 'src/cart.c': lines })))),
    ).toEqual(['verified', 'contradicted']);
  });
});

describe('the paths of a report', () => {
  const change = edit('not items', 'items is None');
  const [A, B] = ['packages/a/src/cart.py', 'packages/b/src/cart.py'];

  it.each([
    ['absolute', lcov({ [`/builds/acme/shop/${A}`]: RAN }), [B], 'verified'],
    ['from Windows', lcov({ [`C:\\builds\\shop\\${A.replaceAll('/', '\\')}`]: RAN }), [B], 'verified'],
    ['from the package', lcov({ './src/cart.py': RAN }), [], 'verified'],
    ['under a stated root', cobertura('/builds/shop/packages/a', 'src/cart.py', RAN), [B], 'verified'],
    ["under another package's root", cobertura('/builds/shop/packages/b', 'src/cart.py', RAN), [B], 'unverifiable'],
    ["under the repository's root", cobertura('/builds/shop', 'src/cart.py', RAN), ['src/cart.py'], 'unverifiable'],
    ['of either package', lcov({ 'src/cart.py': RAN }), [B], 'unverifiable'],
    [
      'told by the place of the report',
      { 'packages/a/coverage/lcov.info': lcov({ 'src/cart.py': RAN }) },
      [B],
      'verified',
    ],
    ['told by its other files', lcov({ 'src/cart.py': RAN, 'src/a.py': '1+' }), [B, 'packages/a/src/a.py'], 'verified'],
    ['told against it', lcov({ 'src/cart.py': RAN, 'src/b.py': '1+' }), [B, 'packages/b/src/b.py'], 'unverifiable'],
    ['of an installed copy', lcov({ '.tox/lib/site-packages/src/cart.py': RAN }), [], 'verified'],
    ['of a namesake outside the repository', lcov({ '/usr/lib/other/cart.py': RAN }), [], 'unverifiable'],
    ['without the file', lcov({ 'src/other.py': RAN }), [], 'unverifiable'],
  ])('%s', (_, report, others, verdict) => {
    expect(outcome('changes_covered', scene({ [A]: change }, report, others))).toBe(verdict);
  });

  it('reads a Go profile, by module', () => {
    const text = 'package cart\n\nfunc Total(n int) int {\n\tif n < 0 {\n\t\treturn 0\n\t}\n\treturn n\n}\n';
    const profile = [
      'mode: set',
      ...['3.23,4.11 1 1', '4.11,6.3 1 0', '7.2,7.10 1 1'].map((block) => `example.com/shop/cart.go:${block}`),
    ].join('\r\n');
    const verdicts = [edit('return n', 'return n + 1', text), edit('return 0', 'return 1', text)].map((one) =>
      outcome('changes_covered', scene({ 'svc/cart.go': one }, profile)),
    );
    expect(verdicts).toEqual(['verified', 'contradicted']);
    expect(
      outcome('changes_covered', scene({ 'svc/cart.go': edit('return 0', 'return 1', text) }, profile.slice(0, -3))),
    ).toBe('unverifiable');
  });

  it('reads JaCoCo, by package, and gives a signature the result of its body', () => {
    const text = 'class Cart {\n  int total(int n) {\n    return n;\n  }\n}\n';
    const report = (ci) =>
      `<report name="r"><package name="com/shop"><sourcefile name="Cart.java"><line nr="1" ci="3"/><line nr="3" ci="${ci}"/></sourcefile></package></report>`;
    const edits = { 'cart/src/main/java/com/shop/Cart.java': edit('int total', 'long total', text) };
    expect([2, 0].map((ci) => outcome('changes_covered', scene(edits, report(ci))))).toEqual([
      'verified',
      'unverifiable',
    ]);
  });
});

describe('hands-off', () => {
  const codes = (more) => judge({ level: 'hands_off', ...more }).codes;

  it('needs coverage for code, claimed or not, and says how to get it', () => {
    expect(codes({})).toEqual(['hands_off']);
    expect(judge({ level: 'hands_off', coverage: false })).toMatchObject({
      codes: ['untested'],
      next: expect.stringContaining('pytest --cov'),
    });
    expect(judge({ level: 'hands_off', unrun: [1] })).toMatchObject({
      decision: 'needs_approval',
      demotes: false,
      tested: { shown: false, gaps: [{ file: 'src/cart.py', line: 1 }] },
    });
  });

  it.each([
    ['docs/cart.md', 'a', 'b'],
    ['tests/test_cart.py', undefined, 'def test_a():\n    assert total() == 1'],
    ['src/cart.py', 'total = 1', 'total  =  1  # one'],
    ['src/cart.ts', 'export interface A { a: 1 }', 'export interface A { a: 2 }'],
  ])('needs neither for this edit of %s', (path, before, after) => {
    expect(codes({ coverage: false, files: { [path]: [before, after] } })).toEqual(['hands_off']);
  });

  it('holds what nothing can measure, unless its category asks for no tests', () => {
    const files = { 'web/cart.css': ['a { top: 0 }', 'a { top: 1px }'] };
    expect(codes({ files })).toEqual(['untested']);
    const categories = { styles: { paths: '**/*.css', requires: [], ceiling: 'hands_off' } };
    expect(codes({ files, policy: { categories } })).toEqual(['hands_off']);
  });

  it('waits for the pipeline before it asks a person', () => {
    expect(codes({ pipeline: 'running' })).toEqual(['pipeline_running']);
  });
});

it.each([
  ['with no report', 1, { coverage: false }, 'hands_off'],
  ['beside a line that no test ran', 1, { unrun: [2] }, 'untested'],
  ['on a line that the report missed, as it does in a subprocess', 2, { unrun: [1, 2] }, 'hands_off'],
])('proof that caught a fault %s', (_, line, state, code) => {
  const evidence = [{ kind: 'caught', file: 'src/cart.py', line, fault: '- a\n+ b' }];
  const verdicts = { proof: found(makeVerdict('proof', { outcome: 'PASS', detail: 'caught', evidence })) };
  const files = { 'src/cart.py': ['a = 1\nb = 1\n', 'a = 2\nb = 2\n'] };
  expect(judge({ level: 'hands_off', files, verdicts, ...state }).codes).toEqual([code]);
});
