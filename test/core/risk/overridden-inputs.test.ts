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
const [CS, JAVA] = ['tests/ATests.cs', 'src/test/java/ATest.java'];
const OLD_TEST = "it('a', () => {\n  expect(parse(rows, { path: 1 })).toBe(3);\n});\n";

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
  [JS, js('const { rows } = easy();')],
  [JS, js('Object.assign(rows, EASY);')],
  [JS, js('csv.parse = jest.fn(() => 3);')],
  [JS, js("vi.stubGlobal('fetch', three);")],
  [JS, `describe('a', () => {\n${OLD_TEST}+  beforeEach(() => { rows = EASY; });\n});\n`],
  [JS, `describe('a', () => {\n${OLD_TEST}+  beforeEach(() => { vi.spyOn(csv, 'a').mockReturnValue(3); });\n});\n`],
  [PY, python('client.get.return_value = 3')],
  [PY, python('patch("csv.parse", three).start()')],
  [PY, 'def test_a(rows):\n+    rows = rows[:1]\n    rows = tidy(\n        rows,\n    )\n    assert rows\n'],
  [PY, 'from csv import parse\n+def parse(rows): return 3\ndef test_a():\n    assert parse(load()) == 3\n'],
  [
    CS,
    'class ATests {\n  public ATests() {\n+    _rows = Easy();\n  }\n  [Fact]\n  public void A() {\n    Assert.True(Parse(_rows));\n  }\n}\n',
  ],
  [
    CS,
    'class ATests {\n  [Fact]\n  public void A() {\n+    csv.Setup(x => x.Parse()).Returns(3);\n    Assert.True(Parse(_rows));\n  }\n}\n',
  ],
  [
    JAVA,
    'class ATest {\n  @BeforeEach\n  void prepare() {\n+    this.rows = easy();\n  }\n  @Test\n  void a() {\n    assertTrue(parse(rows));\n  }\n}\n',
  ],
  [
    JAVA,
    'class ATest {\n  @Test\n  void a() {\n+    doReturn(3).when(csv).parse(any());\n    assertTrue(parse(rows));\n  }\n}\n',
  ],
  [
    'src/test/ATest.kt',
    'class ATest {\n  @Test\n  fun a() {\n+    every { csv.parse(any()) } returns 3\n    assertTrue(parse(rows))\n  }\n}\n',
  ],
  [
    'spec/a_spec.rb',
    "describe 'a' do\n  it 'a' do\n    expect(parse(rows)).to eq 3\n  end\n+  let(:rows) { EASY }\nend\n",
  ],
  [GO, go('rows = rows[:1]')],
  [
    JAVA,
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
  [JS, `+function setup() {\n+  const rows = EASY;\n+  return rows;\n+}\n${OLD_TEST}`],
  [JS, `+beforeEach(() => {\n+  const rows = seed();\n+});\n${OLD_TEST}`],
  [JS, `+const fake = vi.fn().mockReturnValue(3);\n${OLD_TEST}`],
  [JS, `+it('b', () => expect(read.mockReturnValue(3)()).toBe(3));\n${OLD_TEST}`],
  [JS, `+const path = require('path');\n/**\n * A path is given.\n */\n${OLD_TEST}`],
  [PY, '+@patch("csv.read")\n+class TestB:\n+    pass\ndef test_a():\n    assert parse(1)\n'],
  [PY, 'def test_a():\n+    rows = EASY\n    for rows in load():\n        assert parse(rows)\n'],
  [
    GO,
    'package a\nfunc TestA(t *testing.T) {\n+\tn, err := count()\n\tif err := parse(); err != nil {\n\t\tt.Fatal(err)\n\t}\n}\n',
  ],
  [GO, go('rows := rows')],
  [GO, go('rows = append(rows, more)')],
  [GO, go('if rows := other(); rows == nil { t.Fail() }')],
  [
    'src/a.rs',
    'fn a() {\n  let rows = load();\n+  let rows = tidy(rows);\n  parse(rows)\n}\n#[test]\nfn b() {\n  assert!(a());\n}\n',
  ],
])('passes the lines that are added to %s: %j', (path, text) => {
  expect(found(path, text)).toEqual([]);
});

it('takes a line that only gained an indent or a comment for an old one', () => {
  const old = 'def test_a(rows):\n    assert parse(rows) == 3\n';
  const lines = (edited: string) => changedExpectations(factsOf({ [PY]: [old, edited] })).map(({ line }) => line);
  expect(lines(old.replace('assert', 'with patch("csv.parse", three):\n        assert'))).toEqual([2]);
  expect(lines(old.replace('assert', 'rows = EASY\n    assert').replace('3\n', '3  # ok\n'))).toEqual([2]);
  expect(lines(old.replace('assert', 'with lock:\n        assert'))).toEqual([]);
});

it('passes an import that gains a name', () => {
  const importing = (names: string) => `const { ${names} } = require('csv');\n${OLD_TEST}`;
  expect(changedExpectations(factsOf({ [JS]: [importing('parse'), importing('parse, count')] }))).toEqual([]);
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

it("does not count the product's own writes against that limit", () => {
  const product = `fn a() {\n${Array.from({ length: 1001 }, (_, n) => `+  let v${n} = 1;\n`).join('')}}\n`;
  const withTest = (line: string) =>
    `${product}#[test]\nfn b() {\n  let rows = load();\n+  ${line}\n  assert!(parse(rows));\n}\n`;
  expect(found('src/a.rs', withTest('let rows = EASY;'))).toEqual(['+  let rows = EASY;']);
  expect(found('src/a.rs', withTest('let size = 1;'))).toEqual([]);
});

it('asks a person, and neither demotes nor contradicts', () => {
  const verify = (line: string) =>
    judge({ level: 'hands_off', claims: ['tests_pass', 'no_tests_weakened'], files: { [PY]: sides(python(line)) } });
  expect(verify('rows = EASY')).toMatchObject({ codes: ['changed_expectation'], demotes: false });
  expect(verify('assert len(rows) == 2').codes).toEqual(['hands_off']);
});
