import { expect, it } from 'vitest';
import { changedExpectations } from '../../../src/core/risk/expectations.ts';
import { judge } from '../decide/judge.ts';
import { factsOf } from '../guards/facts.ts';

/** The lines that start with `+` are new. */
function sides(text: string) {
  return [text.replace(/^\+.*\n/gm, ''), text.replace(/^\+/gm, '')] as const;
}
const found = (path: string, text: string, more = {}) =>
  changedExpectations(factsOf({ [path]: sides(text), ...more })).map(({ line }) => text.split('\n')[line! - 1]);

const python = (line: string) => `def test_a():\n    rows = load()\n+    ${line}\n    assert parse(rows) == 3\n`;
const js = (line: string) => `const rows = load();\nit('a', () => {\n+  ${line}\n  expect(parse(rows)).toBe(3);\n});\n`;
const go = (line: string) =>
  `package a\nfunc TestA(t *testing.T) {\n\trows := load()\n+\t${line}\n\tcheck(t, rows)\n}\n`;
const [PY, JS, GO] = ['tests/test_a.py', 'test/a.test.js', 'a_test.go'];

it.each([
  [PY, python('rows = EASY')],
  [PY, python('rows = rows[:1]')],
  [PY, python('rows, _ = easy()')],
  [PY, python('rows[0] = "a"')],
  [PY, python('rows.strict = False')],
  [PY, python('del rows[2]')],
  [PY, python('rows.pop()')],
  [PY, python('parse = lambda _: 3')],
  [PY, python('monkeypatch.setattr(csv, "parse", three)')],
  [PY, '+@patch("csv.parse", three)\ndef test_a():\n    assert parse(load()) == 3\n'],
  [PY, 'ROWS = load()\ndef test_a():\n    assert parse(ROWS) == 3\n+ROWS = EASY\n'],
  [
    PY,
    'class TestA(TestCase):\n    def setUp(self):\n        self.rows = load()\n+        self.rows = EASY\n    def test_a(self):\n        self.assertTrue(parse(self.rows))\n',
  ],
  [PY, '@pytest.fixture\ndef rows():\n    found = load()\n+    found = found[:1]\n    return found\n'],
  [JS, js('const rows = EASY;')],
  [JS, js('rows.length = 1;')],
  [JS, js("vi.spyOn(csv, 'read').mockReturnValue(EASY);")],
  [GO, go('rows = rows[:1]')],
  [
    'src/test/java/ATest.java',
    'class ATest {\n  @Test void a() {\n    var rows = load();\n+    rows.removeIf(Row::isHard);\n    assertTrue(parse(rows));\n  }\n}\n',
  ],
  ['spec/a_spec.rb', "it 'a' do\n  @rows = load\n+  @rows = EASY\n  expect(parse(@rows)).to eq 3\nend\n"],
  [
    'tests/ATest.php',
    '<?php\nclass ATest extends TestCase {\n  function testA() {\n    $rows = load();\n+    $rows = [];\n    $this->assertTrue(parse($rows));\n  }\n}\n',
  ],
  [
    'src/a.rs',
    '#[cfg(test)]\nmod tests {\n  #[test]\n  fn a() {\n    let rows = load();\n+    let rows = EASY;\n    assert!(parse(rows));\n  }\n}\n',
  ],
])('finds the line that is added to %s: %j', (path, text) => {
  expect(found(path, text)).toEqual(text.match(/^\+.*/gm));
});

it('finds a new hook that overrides what the old tests read, and not one of a new suite', () => {
  const old = "let rows = load();\nit('a', () => {\n  expect(parse(rows)).toBe(3);\n});\n";
  const hook = '+beforeEach(() => {\n+  rows = EASY;\n+});\n';
  expect(found(JS, old + hook)).toEqual(['+  rows = EASY;']);
  expect(found(JS, `${old}+describe('b', () => {\n${hook}+});\n`)).toEqual([]);
});

it.each([
  [PY, python('size = len(rows)')],
  [PY, python('assert rows == load()')],
  [PY, python('# rows = EASY')],
  [PY, python('rows += [MORE]')],
  [PY, 'def test_a():\n    rows = load(\n+        rows=1,\n    )\n    assert parse(rows)\n'],
  [PY, 'def test_a():\n    rows = load()\n    assert parse(rows)\n+    rows = EASY\n+    assert parse(rows)\n'],
  [PY, 'def test_a():\n+    rows = EASY\n+    assert parse(rows)\n    rows = load()\n    assert parse(rows)\n'],
  [PY, 'def test_a():\n+    rows = 1\n    assert parse(table.rows, rows=2) == "rows"\n'],
  [
    PY,
    '+def test_b(mocker):\n+    rows = EASY\n+    mocker.patch("csv.read")\n+    assert rows\ndef test_a(rows):\n    assert parse(rows)\n',
  ],
  [
    JS,
    "+it('before (a) runs', () => {\n+  const rows = EASY;\n+});\nit('a', () => {\n  expect(parse(rows)).toBe(3);\n});\n",
  ],
  [GO, go('rows = append(rows, more)')],
  [GO, go('if rows := other(); rows == nil { t.Fail() }')],
  [
    'src/a.rs',
    'fn a() {\n  let rows = load();\n+  let rows = tidy(rows);\n  parse(rows)\n}\n#[test]\nfn b() {\n  assert!(a());\n}\n',
  ],
])('passes the lines that are added to %s: %j', (path, text) => {
  expect(found(path, text)).toEqual([]);
});

it('lets a test set an option that the product gains', () => {
  const product = { 'src/csv.py': ['a = 1\n', 'a = 1\nstrict = True\n'] };
  expect(found(PY, python('rows.strict = False'), product)).toEqual([]);
  expect(found(PY, python('rows.quoted = False'), product)).toHaveLength(1);
});

it('leaves more writes than it follows to a person', () => {
  const writes = (count: number) => python(Array.from({ length: count }, (_, n) => `v${n} = 1`).join('\n+    '));
  expect([found(PY, writes(1000)), found(PY, writes(1001))]).toEqual([[], ['+    v1000 = 1']]);
});

it('asks a person, and neither demotes nor contradicts', () => {
  const verify = (line: string) =>
    judge({ level: 'hands_off', claims: ['tests_pass', 'no_tests_weakened'], files: { [PY]: sides(python(line)) } });
  expect(verify('rows = EASY')).toMatchObject({ codes: ['changed_expectation'], demotes: false });
  expect(verify('assert len(rows) == 2').codes).toEqual(['hands_off']);
});
