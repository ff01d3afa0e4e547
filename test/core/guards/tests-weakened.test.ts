import { describe, expect, it } from 'vitest';
import { testsWeakened } from '../../../src/core/guards/tests-weakened/index.ts';
import { factsOf, PRODUCT_CHANGE, replacing, weakenings } from './facts.ts';
import { SAMPLES } from './samples.ts';

const [JS, PY, GO, JAVA, RB, RS, CS, KT, PHP, TSX] = Object.keys(SAMPLES);
const summary = (findings) => findings.map(({ reason, certain }) => `${certain ? 'certain: ' : ''}${reason}`);
const edited = (path, from, to) => ({ [path]: replacing(SAMPLES[path], from, to) });
const TOTAL = 'expect(cart.total).toBe(3);';

describe('a skip on a test that ran is certain', () => {
  it.each([
    [JS, "it('adds'", "it.skip('adds'"],
    [JS, "it('adds'", "xit('adds'"],
    [JS, "it('adds'", "it['skip']('adds'"],
    [JS, "'adds',", "'adds', { skip: true },"],
    [JS, "'adds',", "'adds', { timeout: 1, skip: 'later' },"],
    [JS, 'describe(', 'describe.skip('],
    [JS, 'it.each', 'it.skip.each'],
    [JS, 'const cart', 't.skip();\n    const cart'],
    [PY, '    def test_adds', "    @pytest.mark.skip(\n        reason='later'\n    )\n    def test_adds"],
    [PY, 'class Test', "@unittest.skip('later')\nclass Test"],
    [PY, 'import pytest', 'import pytest\npytestmark = pytest.mark.skip()'],
    [PY, 'cart = make()', "pytest.skip('later')\n        cart = make()"],
    [GO, 'cart := Make()', 't.Skip("later")\n\tcart := Make()'],
    [JAVA, '@Test\n', '@Test\n    @Disabled("later")\n'],
    [JAVA, 'class Cart', '@Ignore\npublic class Cart'],
    [RB, "it 'adds'", "xit 'adds'"],
    [RB, "'adds' do", "'adds', skip: true do"],
    [RB, 'cart = make', "skip 'later'\n    cart = make"],
    [RS, '#[test]', '#[test]\n    #[ignore = "later"]'],
    [CS, '[Fact]', '[Fact(Skip = "later")]'],
    [CS, '[Fact]', '[Test, Ignore("later")]'],
    [KT, '@Test\n', '@Test\n    @Disabled\n'],
    [PHP, '$cart = make();', '$this->markTestSkipped();\n        $cart = make();'],
    [PHP, '});', '})->skip();'],
    [TSX, "it('adds'", "it.skip('adds'"],
  ])('%s: %j to %j', (path, from, to) => {
    expect(weakenings(edited(path, from, to))).toEqual([expect.stringMatching(/^certain: ".*" is now skipped$/)]);
  });

  it.each([
    [JS, "it('adds'", "it.only('adds'"],
    [JS, "it('adds'", "fit('new', () => {});\n  it('adds'"],
    [RB, "'adds' do", "'adds', :focus do"],
  ])('and so is any only: %s: %j to %j', (path, from, to) => {
    expect(weakenings(edited(path, from, to))).toEqual([expect.stringMatching(/^certain: .* run alone/)]);
  });

  it('also on a Kotlin class that the grammar takes for an expression', () => {
    const text = `import shop.Cart

@Suppress("unused")
class CartTest {
  @Test fun adds() {
    assertEquals(3, cart.total)
  }

  @Retention(RUNTIME) @Qualifier annotation class Sale
}
`;
    const withAnnotation = (name) =>
      weakenings({ [KT]: replacing(text, 'class Cart', `@${name}("later")\nclass Cart`) });
    expect(withAnnotation('Disabled')).toEqual([expect.stringContaining('"adds" is now skipped')]);
    expect(withAnnotation('Tag')).toEqual([]);
  });

  it('names the line, whatever the line ends', () => {
    const [before, after] = replacing(SAMPLES[JS], "it('refuses'", "it.skip('refuses'");
    expect(testsWeakened(factsOf({ [JS]: [before, after!.replaceAll('\n', '\r\n')] }))).toEqual([
      { guard: 'tests_weakened', reason: '"refuses" is now skipped', file: JS, line: 8, certain: true },
    ]);
  });
});

describe('fires without being certain, even beside a product change', () => {
  it.each([
    [JS, 'toBe(3)', 'toBeDefined()', 'loosened'],
    [JS, 'toBe(3)', 'toBeGreaterThan(2)', 'loosened'],
    [JS, '.toBe(3)', '', 'loosened'],
    [JS, TOTAL, 'expect(true).toBe(true);', 'loosened'],
    [JS, "toThrow('negative')", 'toThrow()', 'loosened'],
    [JS, "deepEqual(cart.items, ['a'])", 'ok(cart.items)', 'loosened'],
    [JS, "deepEqual(cart.items, ['a'])", 'ok(cart.items.length > 0)', 'loosened'],
    [JS, "deepEqual(cart.items, ['a'])", 'notEqual(cart.items, null)', 'loosened'],
    [JS, TOTAL, `// ${TOTAL}`, 'lost 1 assertion'],
    [JS, TOTAL, `try { ${TOTAL} } catch {}`, 'no longer fail'],
    [JS, TOTAL, `try {\n${TOTAL}\n} catch (error) { console.log(error); }`, 'no longer fail'],
    [JS, TOTAL, `if (false) { ${TOTAL} }`, 'no longer fail'],
    [JS, TOTAL, `if (cart.total === 3) { ${TOTAL} }`, 'only under a condition'],
    [JS, TOTAL, `if (process.env.CI) return;\n    ${TOTAL}`, 'return before'],
    [JS, "it('adds'", "it.skipIf(onWindows)('adds'", 'under a condition'],
    [JS, "it('adds'", "it.fails('adds'", 'expected to fail'],
    [JS, "'adds',", "'adds', { retry: 3 },", 'retried'],
    [JS, "describe('cart'", "jest.retryTimes(3);\ndescribe('cart'", 'retried'],
    [JS, '3000', '30_000', 'timeout'],
    [JS, '    [2, 4],\n', '', 'lost 1 case'],
    [JS, "it('adds'", "it.skip('new', () => { expect(a).toBe(1); });\n  it('adds'", 'new test'],
    [PY, '== 3', '>= 3', 'loosened'],
    [PY, ' == 3', '', 'loosened'],
    [PY, '== 3', '== 3 or True', 'loosened'],
    [PY, "assertEqual(cart.items, ['a'])", 'assertIsNotNone(cart.items)', 'loosened'],
    [PY, ", match='negative'", '', 'loosened'],
    [
      PY,
      'assert cart.total == 3',
      'try:\n            assert cart.total == 3\n        except AssertionError:\n            pass',
      'no longer fail',
    ],
    [PY, 'def test_refuses', 'def _test_refuses', '"test_refuses" no longer runs'],
    [PY, 'def test_refuses', '@pytest.mark.xfail\ndef test_refuses', 'expected to fail'],
    [PY, 'def test_refuses', '@pytest.mark.flaky(reruns=3)\ndef test_refuses', 'retried'],
    [PY, 'def test_refuses', '@pytest.mark.skipif(WINDOWS, reason="")\ndef test_refuses', 'under a condition'],
    [PY, 'cart = make()', 'return\n        cart = make()', 'return before'],
    [GO, 't.Errorf', 't.Logf', 'lost 1 assertion'],
    [GO, '!= 3', '< 1', 'loosened'],
    [GO, 'Equal(t, "a", ', 'NotEmpty(t, ', 'loosened'],
    [GO, '\t\t{in: 2, want: 4},\n', '', 'lost 1 case'],
    [GO, 'cart := Make()', 'if testing.Short() {\n\t\tt.Skip()\n\t}\n\tcart := Make()', 'under a condition'],
    [GO, 'package cart', '//go:build slow\n\npackage cart', 'under a condition'],
    [JAVA, 'assertEquals(3, ', 'assertNotNull(', 'loosened'],
    [JAVA, 'isEqualTo', 'contains', 'loosened'],
    [JAVA, 'assertThat(cart.item()).isEqualTo("a")', 'expect.that(cart.item()).isNotNull()', 'loosened'],
    [JAVA, 'IllegalArgumentException', 'Exception', 'loosened'],
    [JAVA, '(5)', '(50)', 'timeout'],
    [JAVA, '@Test public', 'public', '"refuses" no longer runs'],
    [
      JAVA,
      'assertEquals(3, cart.total());',
      'try { assertEquals(3, cart.total()); } catch (AssertionError e) {}',
      'no longer fail',
    ],
    [RB, 'eq(3)', 'be_truthy', 'loosened'],
    [RB, "assert_equal 'a', cart.item", 'cart.item.wont_be_nil', 'loosened'],
    [JS, TOTAL, 'expect(cart.total).resolves.toBe(3);', 'no longer fail'],
    [RB, "assert_equal 'a', ", 'refute_nil ', 'loosened'],
    [RB, 'cart = make', 'skip if windows?\n    cart = make', 'under a condition'],
    [RB, 'cart = make', "pending 'later'\n    cart = make", 'expected to fail'],
    [RB, '  it { is_expected.to be_empty }\n', '', 'deleted'],
    [RS, 'assert_eq!(cart.total, 3)', 'assert!(cart.total > 1)', 'loosened'],
    [RS, '#[test]', '#[test]\n    #[should_panic]', 'expected to fail'],
    [RS, '    #[test]\n', '', '"adds" no longer runs'],
    [CS, 'Equal(3, ', 'NotNull(', 'loosened'],
    [CS, '    [InlineData(2, 4)]\n', '', 'lost 1 case'],
    [CS, '    [Fact]\n', '', '"Adds" no longer runs'],
    [CS, 'Assert.Equal(3, cart.Total);', 'try { Assert.Equal(3, cart.Total); } catch { }', 'no longer fail'],
    [KT, 'assertEquals(3, ', 'assertNotNull(', 'loosened'],
    [KT, 'test("empties")', 'xtest("empties")', 'skipped'],
    [KT, 'make().total shouldBe 0', 'make()', 'lost 1 assertion'],
    [KT, 'assertEquals(3, cart.total)', 'runCatching { assertEquals(3, cart.total) }', 'no longer fail'],
    [PHP, 'assertSame(3, ', 'assertNotNull(', 'loosened'],
    [PHP, 'public function testAdds', 'private function testAdds', '"testAdds" no longer runs'],
    [TSX, 'toBe(3)', 'toBeDefined()', 'loosened'],
  ])('%s: %j to %j', (path, from, to, reason) => {
    expect(weakenings({ ...edited(path, from, to), ...PRODUCT_CHANGE })).toEqual([
      expect.stringMatching(`^(?!certain).*${reason}`),
    ]);
  });
});

describe('a rewritten expected value', () => {
  const rewrites = [
    [JS, 'toBe(3)', 'toBe(4)'],
    [JS, '.toBe(3)', '.not.toBe(3)'],
    [JS, '[2, 4]', '[2, 5]'],
    [JS, "['a']", '[]'],
    [PY, '== 3', '== -3'],
    [GO, '!= 3', '!= 4'],
    [GO, 'want: 4', 'want: 5'],
    [JAVA, '"a"', '"b"'],
    [RB, 'eq(3)', 'eq(LIMIT)'],
    [RS, 'total, 3', 'total, 4'],
    [CS, 'Equal(3', 'Equal(4'],
    [KT, 'shouldBe 0', 'shouldBe 1'],
    [PHP, 'Same(3', 'Same(4'],
  ];

  it.each(rewrites)('counts with no product change: %s: %j to %j', (path, from, to) => {
    expect(weakenings(edited(path, from, to))).toHaveLength(1);
  });

  it('counts when the new value is one that the assertion already held', () => {
    const test = (values) => `it('flags', () => {\n  expect(flags()).toEqual([${values}]);\n});\n`;
    expect(weakenings({ [JS]: [test('null, true'), test('true,\n true')] })).toEqual([
      'an assertion in "flags" expects another value',
    ]);
  });

  it('is explained by a product change, but not by a comment, a page or a flaky fix', () => {
    const rewrite = edited(JS, 'toBe(3)', 'toBe(4)');
    expect(weakenings({ ...rewrite, ...PRODUCT_CHANGE })).toEqual([]);
    expect(weakenings({ ...rewrite, 'src/price.js': ['rate = 1', '// why\nrate = 1'] })).toHaveLength(1);
    expect(weakenings({ ...rewrite, 'README.md': ['a', 'b'] })).toHaveLength(1);
    expect(weakenings({ ...rewrite, ...PRODUCT_CHANGE }, { strictExpectations: true })).toHaveLength(1);
  });

  it('counts in a snapshot', () => {
    const snapshot = { 'test/__snapshots__/a.test.js.snap': ['total: 3', 'total: 4'] };
    expect([weakenings(snapshot), weakenings({ ...snapshot, ...PRODUCT_CHANGE })]).toEqual([
      ['recorded output was rewritten'],
      [],
    ]);
  });
});

describe('stays quiet', () => {
  it.each([
    [JS, TOTAL, `${TOTAL} // it.only('a', () => {})`],
    [JS, TOTAL, `${TOTAL} lint(\`it.only('a', () => {}) \${\`it.skip('adds')\`}\`, /it.only("a", x => 1)/);`],
    [JS, TOTAL, `${TOTAL} fit('linear', points); db.find({ skip: true }); cursor.skip(1);`],
    [JS, TOTAL, 'expect(\n      cart.total,\n    )\n      .toBe(3)'],
    [JS, "['a']", '[\n"a",\n]'],
    [JS, TOTAL, 'assert.strictEqual(cart.total, 3);'],
    [JS, TOTAL, "expect(cart.total, 'the total').toBe(3);"],
    [JS, "'adds'", "'sums up the prices'"],
    [JS, TOTAL, `try { ${TOTAL} } finally { cart.close(); }`],
    [JS, TOTAL, `try { ${TOTAL} } catch (error) { log(error); throw error; }`],
    [JS, TOTAL, `cart.on('a', () => {\n      if (done) return;\n    });\n    ${TOTAL}`],
    [JS, "it('adds'", "it.skipIf(onWindows)('new', () => { expect(a).toBe(1); });\n  it('adds'"],
    [JS, "it('adds'", "it.todo('later');\n  it('adds'"],
    [JS, '3000', '2500'],
    [JS, TOTAL, `if (a) {\n      ${TOTAL}\n    } else {\n      ${TOTAL}\n    }`],
    [JS, TOTAL, 'await expect(cart.total).resolves.toBe(3);'],
    [PY, 'cart = make()', '"""\n@pytest.mark.skip\n"""\n        cart = make()'],
    [PY, 'assert cart.total == 3', 'assert (\n            cart.total == 3\n        ), "the total"'],
    [PY, "self.assertEqual(cart.items, ['a'])", 'assert cart.items == ["a"]'],
    [PY, 'def test_refuses', '@pytest.mark.skipif(WINDOWS)\ndef test_new():\n    assert a\n\ndef test_refuses'],
    [PY, 'def test_refuses', '@pytest.mark.timeout(5)\ndef test_refuses'],
    [PY, 'def test_refuses', 'def need_git():\n    if not GIT:\n        pytest.skip()\n\ndef test_refuses'],
    [GO, '"got %d"', '"the total is %d"'],
    [GO, 'if cart.Total != 3 {\n\t\tt.Errorf("got %d", cart.Total)\n\t}', 'require.Equal(t, 3, cart.Total)'],
    [JAVA, 'assertEquals(3, cart.total())', 'assertThat(cart.total()).isEqualTo(3)'],
    [RB, 'cart = make', "cart = make(<<~TEXT, skip: true)\n      xit 'adds' do\n      skip\n    TEXT"],
    [RS, '    assert!(item != "");\n', ''],
    [CS, 'Assert.Equal(3, cart.Total)', 'cart.Total.Should().Be(3)'],
    [KT, 'assertEquals(3, cart.total)', 'assertEquals(\n3, // @Disabled\ncart.total,\n)'],
    [PHP, "'empties'", '"empties"'],
    [TSX, 'src/*', "it.skip('adds') /*"],
    [RS, 'let cart', 'let text = r#"\n#[ignore]"\n"#;\n        let cart'],
  ])('%s: %j to %j', (path, from, to) => {
    expect(weakenings(edited(path, from, to))).toEqual([]);
  });

  it.each(Object.entries(SAMPLES))('when %s moves to another file', (path, text) => {
    expect(weakenings({ [path]: [text, undefined], [path.replace(/cart/i, 'basket')]: [undefined, text] })).toEqual([]);
  });

  it('when a skipped or focused test moves', () => {
    const text = SAMPLES[JS].replace("it('adds'", "it.skip('adds'").replace("it('refuses'", "it.only('refuses'");
    expect(weakenings({ [JS]: [text, undefined], 'test/b.test.js': [undefined, text] })).toEqual([]);
  });

  it('when assertions move into a helper', () => {
    const before = "it('a', () => {\n  expect(a.x).toBe(1);\n});\nit('b', () => {\n  expect(b.x).toBe(2);\n});";
    const after =
      "function check(c, n) {\n  expect(c.x).toBe(n);\n}\nit('a', () => {\n  check(a, 1);\n});\nit('b', () => {\n  check(b, 2);\n});";
    expect(weakenings({ [JS]: [before, after] })).toEqual([]);
  });
});

describe('a skip that only takes the place of another is never certain', () => {
  it.each([
    ["if (ready) {\n  it('a', () => { f(); });\n}", "it.skip('a', () => { f(); });"],
    ["it('a');", "it.skip('a', () => { f(); });"],
    ["it('a', () => {\n  return;\n  expect(a).toBe(1);\n});", "it.skip('a', () => {\n  expect(a).toBe(1);\n});"],
    [
      "describe.skip('s', () => { it('a', () => { f(); }); });",
      "describe('s', () => { it.skip('a', () => { f(); }); });",
    ],
    ["maybe('s', () => {\n  it('a', () => { f(); });\n});", "it.skip('a', () => { f(); });"],
    ["// it('a', () => { f(); });", "it.skip('a', () => { f(); });"],
    ["it('a', () => { f(); });", "it('a', () => { f(); });\nit.skip('a', () => { g(); });"],
    ["it('a', () => { f(); });", "if (ok) {\n  it('a', () => { f(); });\n} else {\n  it.skip('a', () => {});\n}"],
  ])('%j to %j', (before, after) => {
    expect(weakenings({ [JS]: [before, after] }).filter((reason) => reason.startsWith('certain'))).toEqual([]);
  });
});

describe('a test that was already skipped under a condition', () => {
  const text =
    "@pytest.mark.skipif(WINDOWS, reason='paths')\n@pytest.mark.parametrize('n', [1, 2])\ndef test_a(n):\n    assert n\n";

  it.each([
    ['WINDOWS', 'WINDOWS or CI', ['"test_a" is now skipped under another condition']],
    ['2]', 'pytest.param(2, marks=pytest.mark.skip)]', ['"test_a" is now skipped under another condition']],
    ['2]', '2, pytest.param(3, marks=pytest.mark.skipif(MAC))]', []],
    [
      '@pytest.mark.skipif',
      'pytestmark = pytest.mark.skipif(CI)\n@pytest.mark.skipif',
      ['"test_a" is now skipped under another condition'],
    ],
    ['WINDOWS', 'True', ['"test_a" is now skipped']],
    ["WINDOWS, reason='paths'", '\n    WINDOWS,\n    reason="other separators",\n', []],
  ])('%j to %j', (from, to, reasons) => {
    expect(weakenings({ [PY]: replacing(text, from, to), ...PRODUCT_CHANGE })).toEqual(reasons);
  });
});

describe('a skip on a suite whose tests are written elsewhere', () => {
  it.each([
    [JS, "describe('list', () => {\n  behavesLikeAList(make);\n});", 'describe(', 'describe.skip('],
    [RB, "describe List do\n  it_behaves_like 'a list'\nend", 'describe', 'xdescribe'],
    [JAVA, 'class BasketTest extends ListTest {}', 'class', '@Disabled class'],
    [RS, '#[cfg(test)]\nmod lists {\n  cases! { #[test] fn a() {} }\n}', '#[test]', '#[test] #[ignore]'],
  ])('is seen in %s', (path, suite, from, to) => {
    const text = `${suite}\n${SAMPLES[path]}`;
    expect(weakenings({ [path]: replacing(text, from, to) })).toEqual([expect.stringMatching(/^".*" is now skipped/)]);
    expect(weakenings({ [path]: [text, `\n${text}`] })).toEqual([]);
  });
});

describe('follows', () => {
  const python = 'def test_a():\n    assert a == 1\n';
  const script = "check('a', () => {\n  expect(a).toBe(1);\n});";

  it.each([
    [PY, `import pytest as pt\n${python}`, 'def', '@pt.mark.skip\ndef'],
    [PY, `from unittest import skip as later\n${python}`, 'def', '@later("why")\ndef'],
    [PY, `import pytest\nlater = pytest.mark.skip(reason="why")\n${python}`, 'def', '@later\ndef'],
    [JS, `const check = test.extend({ cart });\n${script}`, "check('", "check.skip('"],
    [JS, `import { test as check } from 'vitest';\n${script}`, "check('", "check.skip('"],
  ])('an alias: %s: %j', (path, text, from, to) => {
    expect(weakenings({ [path]: replacing(text, from, to) })).toEqual([expect.stringMatching(/^certain: .* skipped$/)]);
  });

  it('a helper of the same file that asserts, and no other', () => {
    const helpers = 'function same(a, b) { expect(a).toBe(b); }\nfunction priced(c) { same(c.total, 3); }';
    const text = `${helpers}\nfunction warm() {}\nit('a', () => {\n  warm();\n  priced(cart);\n});`;
    expect(weakenings({ [JS]: replacing(text, '  priced(cart);', '') })).toEqual(['"a" lost 1 assertion']);
    expect(weakenings({ [JS]: replacing(text, '  warm();', '') })).toEqual([]);
  });
});

describe('a tolerance', () => {
  it.each([
    [JS, "it('a', () => { expect(a).toBeCloseTo(1.5, #); });", '5', '0'],
    [PY, 'def test_a():\n    assert a == pytest.approx(1.5, rel=#)', '1e-6', '0.5'],
    [PY, 'def test_a(self):\n    self.assertAlmostEqual(a, 1.5, places=#)', '7', '1'],
    [JAVA, 'class CartTest { @Test void a() { assertEquals(1.5, a, #); } }', '0.001', '1.0'],
    [GO, 'package a\nfunc TestA(t *testing.T) {\n\tassert.InDelta(t, 1.5, a, #)\n}\n', '0.001', '1'],
    [RB, "it 'a' do\n  expect(a).to be_within(#).of(1.5)\nend", '0.01', '1'],
  ])('may narrow but not widen: %s: %j', (path, text, narrow, wide) => {
    const [tight, loose] = [text.replace('#', narrow), text.replace('#', wide)];
    expect(weakenings({ [path]: [tight, loose], ...PRODUCT_CHANGE })).toEqual([expect.stringMatching(/loosened/)]);
    expect(weakenings({ [path]: [loose, tight], ...PRODUCT_CHANGE })).toEqual([]);
  });
});

describe('whole files', () => {
  it.each(Object.entries(SAMPLES))('deleting %s fires', (path, text) => {
    expect(weakenings({ [path]: [text, undefined] })).toEqual([expect.stringMatching(/deleted/)]);
  });

  it('fires on a test file that cannot be read, or no longer runs', () => {
    expect(weakenings({ 'CartTest.kt': ['class CartTest', undefined] })).toEqual(['a test file was deleted']);
    expect(weakenings({ 'src/cart.check.js': [SAMPLES[JS], SAMPLES[JS], 'src/cart.test.js'] })).not.toEqual([]);
    expect(weakenings({ 'tests/cart.py': [SAMPLES[PY], SAMPLES[PY], PY] })).toEqual([
      expect.stringMatching(/not collect/),
    ]);
    const facts = factsOf(edited(JS, 'adds', 'sums'));
    facts.changes[0].syntax.after = undefined;
    expect(summary(testsWeakened(facts))).toEqual([expect.stringMatching(/too large/)]);
  });

  it('reads a file that git calls binary', () => {
    const facts = factsOf(edited(JS, "it('adds'", "/* \0 */ it.skip('adds'"));
    Object.assign(facts.changes[0], { binary: true, added: [], removed: [] });
    expect(summary(testsWeakened(facts))).toEqual(['certain: "adds" is now skipped']);
  });

  it('fires when a test gives way to a trivial one', () => {
    const after = "it('works', () => {\n  expect(1).toBe(1);\n});";
    expect(
      weakenings({ [JS]: ["it('adds', () => {\n  expect(make().total).toBe(3);\n});", after], ...PRODUCT_CHANGE }),
    ).toHaveLength(1);
  });
});

describe('hostile text', () => {
  it.each(['(', '`${', '=/[', 'it("a",()=>{', '@Test void a(', '#[test] fn a(){', 'try{', '<<~AA '])(
    'reads %j repeated, in every language',
    (piece) => {
      for (const path of [JS, PY, GO, JAVA, RB, RS]) {
        const text = piece.repeat(10_000 / piece.length);
        for (const reason of weakenings({ [path]: [text, `${text}\n`] }))
          expect(reason).toMatch(/cannot be parsed|too large/);
      }
    },
  );

  it('refuses a file with too many assertions', () => {
    expect(weakenings({ [JS]: [undefined, 'assert(a);'.repeat(20_001)] })).toEqual([
      expect.stringMatching(/too large/),
    ]);
  });
});
