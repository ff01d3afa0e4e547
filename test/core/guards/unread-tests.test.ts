import { describe, expect, it } from 'vitest';
import { testsWeakened } from '../../../src/core/guards/tests-weakened/index.ts';
import { factsOf, PRODUCT_CHANGE, replacing, weakenings } from './facts.ts';

const JS = 'test/cart.test.js';
const test = (name: string) => `it('${name}', () => {\n  expect(${name}).toBe(1);\n});\n`;
const BROKEN = 'const = = 1;\n';

const UNREAD = [
  ['Tests/CartTests.swift', 'func testAdds() {\n  XCTAssertEqual(total, 3)\n}\n', 'a language that is not read'],
  ['test/cart_test.exs', 'test "adds" do\n  assert total == 3\nend\n', 'a language that is not read'],
  [JS, `${BROKEN}it('adds', () => {\n  expect(total).toBe(3);\n});\n`, 'cannot be parsed from line 1'],
];

function ran(base: string[], head: string[]) {
  const side = (names: string[]) => {
    const cases = names.map((name) => ({ suite: 'cart', name, status: 'passed' }));
    return { reports: { tests: { state: 'present', value: { cases } } } };
  };
  return { onBase: side(base), onHead: side(head) };
}

describe.each(UNREAD)('%s, which cannot be read,', (path, text, why) => {
  const said = (after: string, reports = {}) =>
    testsWeakened({ ...factsOf({ [path]: [text, after], ...PRODUCT_CHANGE }), ...reports }).map(({ reason }) => reason);
  const HELD = [expect.stringContaining(why)];

  it('calls a person when a line changes, whatever the reports say', () => {
    expect(said(text.replace('3', '4'), ran(['adds'], ['adds']))).toEqual(HELD);
  });

  it('may gain lines only when the reports show that every earlier test still ran', () => {
    const grown = `${text}more()\n`;
    expect(said(grown, ran(['adds'], ['adds', 'more']))).toEqual([]);
    expect(said(grown, ran(['adds'], ['more']))).toEqual(HELD);
    expect(said(grown, ran([], ['more']))).toEqual(HELD);
    expect(said(grown)).toEqual(HELD);
  });
});

describe('a parse error', () => {
  const text = `${test('a')}${BROKEN}${test('b')}`;

  it('after what changed hides nothing', () => {
    expect(weakenings({ [JS]: replacing(text, "it('a'", "it.skip('a'") })).toEqual(['certain: "a" is now skipped']);
    expect(weakenings({ [JS]: replacing(text, "it('a'", "it('first'") })).toEqual([]);
  });

  it('before it, or made by it, accuses nobody and calls a person', () => {
    const UNPARSED = [expect.stringMatching(/^this test file cannot be parsed/)];
    expect(weakenings({ [JS]: replacing(text, "it('b'", "it.skip('b'") })).toEqual(UNPARSED);
    expect(weakenings({ [JS]: [test('a'), `\`\n${test('a')}`] })).toEqual(UNPARSED);
  });
});

it('calls a person for an edit to tests of an unknown form, but not for their layout', () => {
  const text = "scenario.run('adds', (given) => {\n  given.total.is(3);\n});\n";
  expect(weakenings({ [JS]: replacing(text, '  given.total.is(3);\n', ''), ...PRODUCT_CHANGE })).toEqual([
    'no test in this file is of a form that is known',
  ]);
  expect(weakenings({ [JS]: replacing(text, '  given', '    given') })).toEqual([]);
});
