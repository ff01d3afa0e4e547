import { describe, expect, it } from 'vitest';
import type { FileChange } from '../../../src/core/model/change.ts';
import { syntaxOf } from '../../../src/core/syntax/change.ts';
import { grammarOf } from '../../../src/core/syntax/languages/index.ts';
import { outlineOfBlob, parseSource } from '../../../src/io/system/outlines.ts';
import { diffOf, withFault } from '../../../src/verifiers/proof/faults/fault.ts';
import { failedBeforeTests } from '../../../src/verifiers/proof/output.ts';
import { planFaults } from '../../../src/verifiers/proof/plan.ts';
import { proofResult } from '../../../src/verifiers/proof/result.ts';
import type { FaultTrial } from '../../../src/verifiers/proof/trials.ts';
import { SAMPLES } from './samples.ts';

/** From a diff whose lines start with `+`, `-` or a space. */
async function changeOf(path: string, diff: string): Promise<FileChange> {
  const side = (other: string) =>
    diff
      .split('\n')
      .filter((line) => line[0] !== other)
      .map((line, index) => ({ line: index + 1, text: line.slice(1), changed: line[0] !== ' ' }));
  const [old, now] = [side('+'), side('-')];
  const [before = '', after = ''] = [old, now].map((lines) => `${lines.map(({ text }) => text).join('\n')}\n`);
  const [removed = [], added = []] = [old, now].map((lines) => lines.filter(({ changed }) => changed));
  const change = { status: 'modified', kind: 'file', binary: false, path, oldPath: path } as const;
  const whole = { ...change, before, after, added, removed };
  const outlines = [await outlineOfBlob(path, before, before), await outlineOfBlob(path, after, after)] as const;
  return { ...whole, syntax: syntaxOf(whole, ...outlines) };
}

const planOf = async (path: string, diff: string) => planFaults([await changeOf(path, diff)], () => 'backend');
const added = (text: string) => text.replace(/^/gm, '+');
const planted = async (path: string, diff: string) =>
  (await planOf(path, diff)).faults.map((fault) => diffOf(fault.text, fault).split('\n+ ')[1]).sort();

it.each(Object.entries(SAMPLES))('plants each kind of fault in %s, and none in its logging', async (path, text) => {
  const { faults } = await planOf(path, added(text));
  expect(faults.map(({ line, kind }) => `${line} ${kind}`).sort()).toEqual([
    '3 boundary',
    '3 clause',
    '3 negation',
    '4 statement',
    '6 operator',
    '6 result',
  ]);
  for (const fault of faults)
    expect((await parseSource(path, withFault(fault.text, fault)))?.tree.errorAt).toBe(undefined);
});

it.each<[string, string, string, string[]]>([
  ['a constant', 'a.py', '+TAX = 0.2', ['TAX = 1.2']],
  ['a line inside a statement', 'a.js', ' use({\n+  strict: true,\n });', ['{}']],
  ['text that is joined', 'a.js', "+const f = (a) => 'x' + a;", ['const f = (a) => undefined;']],
  ['a branch that only logs', 'a.js', '+if (n > 1) { console.warn(n); }', []],
  ['a logarithm', 'a.py', ' def f(x):\n+    y = log(x + 2)', ['y = log(x - 2)']],
  ['a list named log', 'a.js', '+log.push(entry);', ['{}']],
  ['a callback, not the call around it', 'a.js', ' each(() => {\n+  save();\n });', ['{}']],
  ['an early return', 'a.js', ' function f() {\n if (a)\n+  return;\n g(); }', ['{}']],
  [
    'an error, not the value beside it',
    'a.go',
    ' package a\n func f() (int, error) {\n+return 0, err\n }',
    ['return 0, nil'],
  ],
  ['a pattern that binds', 'a.rs', ' fn f() {\n+if let Some(a) = b {\n g(a); } }', []],
  [
    'a test beside the code',
    'a.rs',
    '+fn f() -> bool { true }\n+#[test]\n+fn t() { g(1 + 2); }',
    ['fn f() -> bool { false }'],
  ],
  ['a long string', 'a.py', "+KEY = 'abcdefghijklmnopqrstuvwxyz'", ["KEY = 'XX…'"]],
])('%s', async (_, path, diff, expected) => {
  expect(await planted(path, diff)).toEqual(expected);
});

it('first drops the clause that a condition gained', async () => {
  const [first] = (await planOf('a.py', '-if a or b or c or d:\n+if a or b or empty or c or d:\n     f()')).faults;
  expect(diffOf(first!.text, first!)).toContain('+ if a or b or False or c or d:');
});

it('spreads the first faults over every function, with few on a line', async () => {
  const long = `function long(a) {\n${'  a.n = a.n + 2 * a.m - 3 > 4 && a.k;\n'.repeat(40)}}`;
  const short = ['b', 'c', 'd'].map((name) => `function ${name}(a) { return a + 2; }`);
  const { faults } = await planOf('a.js', added([long, ...short].join('\n')));
  expect(new Set(faults.slice(0, 4).map(({ place }) => place)).size).toBe(4);
  expect(new Set(faults.slice(0, 40).map(({ line }) => line)).size).toBe(37);
  expect(faults.filter(({ line }) => line === 2)).toHaveLength(3);
});

describe('the verdict', () => {
  const TESTED = ' function f(a) {\n+  return a + 2;\n }\n';
  const verdictOf = async (path: string, diff: string, result: FaultTrial['result'] = 'caught') => {
    const plan = await planOf(path, diff);
    const trials = plan.faults.map((_, fault) => ({ fault, result }));
    return proofResult(plan, { trials }, { base: 'a', head: 'b' }).verdict;
  };

  it.each<[string, string, string, FaultTrial['result']?]>([
    ['code was only removed', 'a.js', ' function f() {\n-  check();\n }'],
    ['only logging changed', 'a.js', '+console.log(1);'],
    ['the language is unknown', 'a.swift', '+let a = 1'],
    ['the file does not parse', 'a.js', '+function f( {'],
    ['no fault builds', 'a.js', TESTED, 'unbuilt'],
  ])('is no PASS when %s', async (_, path, diff, result) => {
    expect(await verdictOf(path, diff, result)).toMatchObject({ outcome: 'UNSURE', vacuous: true });
  });

  it('is a vacuous PASS for a comment', async () => {
    expect(await verdictOf('a.js', ' f();\n+// Why.')).toMatchObject({ outcome: 'PASS', vacuous: true });
  });

  it.each([
    ['a removed check', ' function g() {\n-  check();\n }', [{ file: 'a.js', line: 5 }]],
    ['removed logging', ' function g() {\n-  console.log(1);\n }', []],
    ['a moved line', ' function g() {\n-  return a + 2;\n }', []],
    ['a signature', '-function g() {\n+function g(b) {\n }', []],
  ])('beside %s, lists what was not tried', async (_, rest, untried) => {
    expect(await verdictOf('a.js', TESTED + rest)).toMatchObject({ outcome: 'PASS', untried });
  });
});

it.each<[string, string, boolean]>([
  ['a.go', 'FAIL\tshop [build failed]', true],
  ['a.go', '--- FAIL: TestFee\n    fee_test.go:9: got 3', false],
  ['a.rs', 'error[E0308]: mismatched types', true],
  ['a.rs', 'error: test failed, to rerun pass `--lib`', false],
  ['A.java', '', true],
  ['a.js', '', false],
  ['a.js', '✖ 1 problem (1 error, 0 warnings)', true],
  ['a.js', 'TypeError: x\n    at Object.<anonymous> (/p/a.js:1:1)\n    at Module._compile (node:x)', true],
  ['a.js', 'AssertionError\n    at Object.<anonymous> (/p/test.js:1:1)\n    at Module._compile (node:x)', false],
  ['a.js', 'Error\n    at Object.<anonymous> (/checkout/a.js:1:1)\n    at Module._compile (node:x)', true],
  ['a.js', 'Error\n    at Object.<anonymous> (/checkout/test/a.js:1:1)\n    at Module._compile (node:x)', false],
  ['a.py', '  File "/p/a.py", line 3, in <module>\nNameError', true],
  ['a.py', 'SyntaxError: as every run prints\nAssertionError', false],
])('in %s, takes %j for a failure before the tests: %s', (file, output, expected) => {
  const run = { exitCode: 1, timedOut: false, milliseconds: 1 };
  const tables = [grammarOf(file)!.language.faults];
  expect(
    failedBeforeTests({
      run,
      output,
      usual: 'SyntaxError: as every run prints',
      tables,
      files: [file],
      dir: '/checkout',
    }),
  ).toBe(expected);
});
