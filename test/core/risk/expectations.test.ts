import { describe, expect, it } from 'vitest';
import { spotLabel } from '../../../src/core/model/risk.ts';
import { changedExpectations } from '../../../src/core/risk/expectations.ts';
import { judge } from '../decide/judge.ts';
import { factsOf, replacing } from '../guards/facts.ts';

const PRODUCT = { 'src/cart.py': ['total = 120', 'total = 100'] } as const;
const spots = (files) => changedExpectations(factsOf({ ...PRODUCT, ...files })).map(spotLabel);

const PYTHON = 'def test_total():\n    cart = Cart(100)\n    assert cart.total() == 120\n';
const GO = `package cart
func TestTotal(t *testing.T) {
	cases := []row{
		{in: 100, want: 120},
	}
	check(t, cases)
}
`;
const JS = "it('totals', () => {\n  expect(total(100)).toBe(120);\n});\n";
const RUST =
  'fn total() -> u32 { 120 }\n#[cfg(test)]\nmod tests {\n  #[test]\n  fn totals() {\n    assert_eq!(total(), 120);\n  }\n}\n';
const SNAPSHOT = 'exports[`total 1`] = `120`;\n';
const NAMED =
  "def test_total():\n    expected = {\n        'net': 100,\n    }\n    assert total(GROSS, 'a b') == expected\n";
const INPUTS = "def test_total():\n    cart = Cart(1, 2, GROSS, 'a b')\n    assert cart.total() == 120\n";
const DOCTEST = 'def total(n):\n    """Adds up.\n\n    >>> total(100)\n    120\n    """\n';
const EXAMPLE = 'package cart\nfunc ExampleTotal() {\n\tfmt.Println(Total())\n\t// Output:\n\t// 120\n}\n';

it.each([
  [
    'an expected value that gains a field',
    'tests/test_cart.py',
    replacing(NAMED, '100,\n', "100,\n        'tax': 0,\n"),
    2,
  ],
  ['the order of values', 'tests/test_cart.py', replacing(INPUTS, '1, 2', '2, 1'), 2],
  ['a result, by arithmetic', 'tests/test_cart.py', replacing(PYTHON, 'Cart(100)', 'Cart(100) + 20'), 2],
  ['a sign', 'tests/test_cart.py', replacing(INPUTS, '1, 2', '1, -2'), 2],
  ['a constant', 'tests/test_cart.py', replacing(INPUTS, 'GROSS', 'NET'), 2],
  ['a space in a string', 'tests/test_cart.py', replacing(INPUTS, 'a b', 'ab'), 2],
  ['a doctest', 'src/total.py', replacing(DOCTEST, '120', '100'), 5],
  ["an example's output", 'cart_test.go', replacing(EXAMPLE, '120', '100'), 5],
  ['an assertion', 'tests/test_cart.py', replacing(PYTHON, '== 120', '== 100'), 3],
  ['an input', 'tests/test_cart.py', replacing(PYTHON, 'Cart(100)', 'Cart(120)'), 2],
  ['a row of a table', 'cart_test.go', replacing(GO, 'want: 120', 'want: 100'), 4],
  ['a matcher', 'test/cart.test.js', replacing(JS, 'toBe(120)', 'not.toBe(120)'), 2],
  ['a test inside its source file', 'src/cart.rs', replacing(RUST, '(), 120)', '(), 100)'), 6],
  ['a snapshot', 'test/__snapshots__/cart.snap', replacing(SNAPSHOT, '120', '100'), 1],
  ['a golden file that gains a line', 'testdata/cart.golden', ['total\n', 'total\nerror\n'], 2],
  ['a fixture', 'tests/fixtures/cart.json', ['{\n"total": 120\n}', '{\n"total": 100\n}'], 2],
])('finds a change to %s', (_, path, edit, line) => {
  expect(spots({ [path]: edit })).toEqual([`${path}:${line}`]);
});

it.each([
  ['a new test', 'tests/test_cart.py', [PYTHON, `${PYTHON}\ndef test_empty():\n    assert Cart(0).total() == 0\n`]],
  ['a new assertion', 'tests/test_cart.py', [PYTHON, `${PYTHON}    assert cart.size() == 1\n`]],
  ['a comment after a value', 'cart_test.go', replacing(GO, 'check(t, cases)', 'check(t, cases) // all\n\tt.Log()')],
  ['a renamed variable', 'tests/test_cart.py', replacing(INPUTS, 'Cart(', 'Basket(')],
  [
    'an expected value on one line',
    'tests/test_cart.py',
    replacing(NAMED, "\n        'net': 100,\n    ", '"net": 100'),
  ],
  ['the words around a doctest', 'src/total.py', replacing(DOCTEST, 'Adds up', 'Sums')],
  ['a new doctest', 'src/total.py', replacing(DOCTEST, '120\n', '120\n    >>> total(0)\n    0\n')],
  ['a new row', 'cart_test.go', replacing(GO, '120},\n', '120},\n\t\t{in: 0, want: 0},\n')],
  ['a new title', 'test/cart.test.js', replacing(JS, 'totals', 'adds the tax')],
  ['formatting', 'test/cart.test.js', replacing(JS, 'expect(total(100))', 'expect(\n total(100),\n)')],
  ['a new snapshot', 'test/__snapshots__/cart.snap', [SNAPSHOT, `${SNAPSHOT}\nexports[\`empty 1\`] = \`0\`;\n`]],
])('passes %s', (_, path, edit) => {
  expect(spots({ [path]: edit })).toEqual([]);
});

describe('with no change to the product', () => {
  const alone = (files) => changedExpectations(factsOf(files)).map(spotLabel);
  const PARSE = `HARD = 'a,"b,c"'
EASY = 'a,b'
def test_parse(hard) -> None:
    rows = parse(hard)
    more = parse(HARD, load('fixtures/quoted.csv'))
    assert same(rows, more)
`;
  const [TEST, ROWS, JSON_ROWS] = ['tests/test_parse.py', 'tests/fixtures/quoted.csv', 'tests/fixtures/rows.json'];
  const renaming = (from: RegExp, to: string) => ({ [TEST]: [PARSE, PARSE.replace(from, to)] });

  it.each([
    ['an easier value', { [TEST]: replacing(PARSE, `'a,"b,c"'`, `'a,b,c'`) }, `${TEST}:1`],
    ['another constant', { [TEST]: replacing(PARSE, '(HARD', '(EASY') }, `${TEST}:5`],
    ['another pytest fixture', renaming(/hard/g, 'easy'), `${TEST}:3`],
    ['another file', { [TEST]: replacing(PARSE, 'quoted', 'plain') }, `${TEST}:5`],
    ['another input in an assertion', { [TEST]: replacing(PARSE, 'rows, more', 'rows, rows') }, `${TEST}:6`],
    ['two names that trade places', renaming(/HARD( = .*\n)EASY/, 'EASY$1HARD'), `${TEST}:1`],
    ['a new value under a new name', renaming(/HARD(?: = .*)?/g, 'INPUT = 1'), `${TEST}:1`],
    [
      'another constant, beside a rename to its name in another file',
      { [TEST]: replacing(PARSE, '(HARD', '(EASY'), 'tests/test_other.py': ['HARD = 1\n', 'EASY = 1\n'] },
      `${TEST}:5`,
    ],
    [
      'another variable, beside a rename to its name in another test',
      {
        [TEST]: [PARSE, PARSE.replace('rows, more', 'rows, rows')].map(
          (text, at) => `${text}def test_b():\n    ${['more', 'rows'][at]} = 1\n`,
        ),
      },
      `${TEST}:6`,
    ],
    [
      'another word, beside a rename of a file to that word',
      {
        [TEST]: ['yes', 'no'].map((word) => `def test_a():\n    assert ask() == '${word}'\n`),
        'tests/no.py': ['a = 1\n', 'a = 1\n', 'tests/yes.py'],
      },
      `${TEST}:2`,
    ],
    ['a deleted row', { [ROWS]: ['a,b\n"c,d",e\n', 'a,b\n'] }, `${ROWS}:2`],
    ['a space in a row', { [ROWS]: ['a, b\n', 'a,b\n'] }, `${ROWS}:1`],
    ['a row that is lost in reformatting', { [JSON_ROWS]: ['[1, -1]', '[\n  1\n]'] }, `${JSON_ROWS}:1`],
    [
      'a space in single quotes',
      { 'tests/fixtures/a.sql': ["values ('a b')", "values ('ab')"] },
      'tests/fixtures/a.sql:1',
    ],
    ['a comma in a string', { [JSON_ROWS]: ['["[1,]"]', '["[1]"]'] }, `${JSON_ROWS}:1`],
    ['two rows that become one', { 'tests/fixtures/a.jsonl': ['1\n2\n', '12\n'] }, 'tests/fixtures/a.jsonl:1'],
    ['a deleted fixture', { [ROWS]: ['a,b\n', undefined] }, ROWS],
    ['recorded output', { 'testdata/cart.golden': ['total\n', 'total\nerror\n'] }, 'testdata/cart.golden:2'],
    ['a doctest', { 'src/total.py': replacing(DOCTEST, 'total(100)', 'total(0)') }, 'src/total.py:4'],
  ])('finds %s', (_, files, spot) => {
    expect(alone(files)[0]).toBe(spot);
  });

  it.each([
    ['a new test', { [TEST]: [PARSE, `${PARSE}\ndef test_easy():\n    assert parse(EASY)\n`] }],
    ['a new fixture', { [ROWS]: [undefined, 'a,b\n'] }],
    ['a new row', { [ROWS]: ['a,b\n', 'a,b\nc,d\n'] }],
    ['a new row after a comma', { [JSON_ROWS]: ['[\n  1\n]', '[\n  1,\n  2\n]'] }],
    ['sorted rows', { [ROWS]: ['c,d\na,b\n', 'a,b\nc,d\n'] }],
    ['other line endings', { [ROWS]: ['a,b\r\nc,d\r\n', 'a,b\nc,d\n'] }],
    ['a fixture that gains a closing comma', { 'tests/fixtures/a.json5': ["['a b']", "[\n  'a b',\n]"] }],
    ['a reformatted fixture', { [JSON_ROWS]: ['[{"a b":1}]', '[\n  {\n    "a b": 1\n  }\n]\n'] }],
    [
      'a keyword argument of another name',
      { [TEST]: ['max', 'most'].map((name) => PARSE.replace('(hard)\n', `(hard, ${name}=1)\n`)) },
    ],
    ['a renamed test', renaming(/test_parse/, 'test_quotes')],
    ['a renamed constant', renaming(/HARD/g, 'QUOTED')],
    ['a renamed variable', renaming(/more/g, 'others')],
    [
      'a variable renamed to what another test calls its own',
      { [TEST]: [PARSE, PARSE.replaceAll('more', 'others')].map((text) => `${text}def test_b():\n    others = 1\n`) },
    ],
    [
      'a renamed parameter',
      {
        'test/a.test.js': [0, 1].map(
          (n) => `it('a', () => {\n  run((e${n}) => {\n    expect(e${n}).toBe(1);\n  });\n});\n`,
        ),
      },
    ],
    ['a renamed fixture', { ...renaming(/quoted/, 'commas'), 'tests/fixtures/commas.csv': ['a\n', 'a\n', ROWS] }],
    ['a deleted placeholder', { 'tests/fixtures/.gitkeep': ['', undefined] }],
  ])('passes %s', (_, files) => {
    expect(alone(files)).toEqual([]);
  });

  it('asks a person, and neither demotes nor contradicts', () => {
    const edit = (rows: string) =>
      judge({ level: 'hands_off', claims: ['tests_pass', 'no_tests_weakened'], files: { [ROWS]: ['a\nb\n', rows] } });
    expect(edit('a\n')).toMatchObject({ decision: 'needs_approval', codes: ['changed_expectation'], demotes: false });
    expect(edit('a\nb\nc\n').codes).toEqual(['hands_off']);
  });
});

it('lets an input follow a rename in the product, and no other change there', () => {
  const test = 'def test_total():\n    total = add(rates.gross)\n    assert total == 1\n';
  const edit = { 'tests/test_cart.py': replacing(test, 'gross', 'taxed') };
  expect(spots({ ...edit, 'src/rates.py': ['gross = 1', 'taxed = 1'] })).toEqual([]);
  expect(spots(edit)).toEqual(['tests/test_cart.py:2']);
});

it('follows a test into another file', () => {
  const moved = (text: string) =>
    spots({ 'tests/test_cart.py': [PYTHON, undefined], 'tests/test_net.py': [undefined, text] });
  expect(moved(PYTHON.replace('== 120', '== 100'))).toEqual(['tests/test_net.py:3']);
  expect(moved(PYTHON.replace('Cart(100)', 'Cart(120)'))).toEqual(['tests/test_net.py:1']);
  expect(moved(PYTHON)).toEqual([]);
});

it('holds a hands-off change that bends its test, and not one that adds to it', () => {
  const codes = (test: string) =>
    judge({ level: 'hands_off', files: { ...PRODUCT, 'tests/test_cart.py': [PYTHON, test] } }).codes;
  expect(codes(PYTHON.replace('120', '100'))).toEqual(['changed_expectation']);
  expect(codes(`${PYTHON}    assert cart.size() == 1\n`)).toEqual(['hands_off']);
});
