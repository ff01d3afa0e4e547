import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { abridge } from '../../../src/core/syntax/abridge.ts';
import { KnownTests } from '../../../src/core/syntax/known-tests.ts';
import { grammarOf } from '../../../src/core/syntax/languages/index.ts';
import { outlineOf } from '../../../src/core/syntax/outline.ts';
import { parserFor } from '../../../src/io/system/parser.ts';
import { factsOf, replacing, weakenings } from '../guards/facts.ts';
import { SAMPLES } from '../guards/samples.ts';

/** The later text, read whole and read from the earlier one. */
async function readBothWays(path: string, [before, after]: (string | undefined)[]) {
  const grammar = grammarOf(path)!;
  const parse = await parserFor(grammar);
  const { added, removed } = factsOf({ 'lines.txt': [before, after] }).changes[0];
  const earlier = outlineOf(parse(before!)!, grammar.language, new KnownTests())!;
  const known = earlier.scopes.flatMap(({ assertions }) => assertions);
  const edits = { tree: earlier.tree, added, removed };
  const whole = outlineOf(parse(after!)!, grammar.language)!;
  const followed = outlineOf(parse(after!, edits)!, grammar.language, earlier.known)!;
  expect(followed.tree.nodes.join()).toBe(whole.tree.nodes.join());
  expect(followed.errorLine).toBe(whole.errorLine);
  expect(followed.scopes).toEqual(whole.scopes);
  expect(followed.disarmings).toEqual(whole.disarmings);
  const reused = followed.scopes.filter(({ assertions }) => assertions.some((one) => known.includes(one)));
  return { parsed: abridge(whole.tree, edits).text, reused: reused.map(({ name }) => name), scopes: whole.scopes };
}

const PYTHON = `import os

class Cart:
    def add(self, item):
        self.items.append(item)
        self.total += item.price

    def clear(self):
        self.items = []

def make():
    if os.name:
        return Cart()
    print('none')
    return None
`;
const TESTS = `const check = (cart) => {
  expect(cart.total).toBe(3)
}
const must = expect

it('adds', () => {
  check(make())
})

it('counts', async (t) => {
  must(make().count).toBe(1)
  await t.test('twice', () => {
    function verify() { expect(2).toBe(2) }
  })
})

it('clears', () => {
  verify()
  expect(make().clear()).toBe(0)
})
`;

describe('a version that is read from the one before it', () => {
  it('parses little but the edit', async () => {
    const { parsed } = await readBothWays('cart.py', replacing(PYTHON, 'items = []', 'items = ()'));
    expect(parsed).toContain('items = ()');
    expect(parsed).not.toMatch(/price|print|os.name/);
  });

  it.each([
    ['a line that ends a function', 'item.price\n', 'item.price\n        self.count += 1\n'],
    ['a decorator', '    def clear', '    @property\n    def clear'],
    ['an else', "    print('none')", "    else:\n        pass\n    print('none')"],
    ['a function that splits a class', '    def clear', 'def outer():\n    def clear'],
    ['a string that is left open', 'import os', 'import os\n"""'],
    ['a comment under a block', '        self.items = []\n', '        self.items = []\n        # all\n'],
    ['no line break at the end', 'return None\n', 'return 0'],
    ['other line ends', PYTHON, PYTHON.replaceAll('\n', '\r\n')],
  ])('is the same as read whole, after %s', async (_, from, to) => {
    await readBothWays('cart.py', replacing(PYTHON, from, to));
  });

  it('joins a line to the unchanged statement that it continues', async () => {
    await readBothWays('a.js', replacing('a = 1;\nb = make\nc = 3;\n', 'c = 3;', '(c);'));
  });

  it('does not trust lines that are not those of the text', async () => {
    const parse = await parserFor(grammarOf('a.py')!);
    const later = PYTHON.replace('self.items = []', 'self.items[0]=1');
    const followed = parse(later, { tree: parse(PYTHON)!, added: [], removed: [] });
    expect(followed!.nodes.join()).toBe(parse(later)!.nodes.join());
  });

  it('reads again only the test that changed', async () => {
    const { reused } = await readBothWays('a.test.js', replacing(TESTS, 'toBe(0)', 'toBe(1)'));
    expect(reused).toEqual(['adds', 'twice']);
  });

  it.each(['require.Equal(t, 1, f())', 't.Run("inner", func(t *testing.T) { require.Equal(t, 1, f()) })'])(
    'ends an assertion around an unchanged subtest where it did before: %s',
    async (inside) => {
      const subtest = `t.Run("sub", func(t *testing.T) { ${inside} })`;
      const text = `package a\nfunc TestA(t *testing.T) {\n  start()\n  require.True(t, ${subtest})\n}\n`;
      const edit = replacing(text, 'start()', 'start()\n  log()');
      await readBothWays('a_test.go', edit);
      expect(weakenings({ 'a_test.go': edit })).toEqual([]);
    },
  );

  it.each([
    ['its helper no longer asserts', '  expect(cart.total).toBe(3)\n', '', 'adds'],
    ['its alias means something else', 'must = expect', 'must = ignore', 'counts'],
    ['a function in another test no longer asserts', 'expect(2).toBe(2)', '', 'clears'],
  ])('sees that an unchanged test lost an assertion when %s', async (_, from, to, test) => {
    const assertionsAfter = async (edit) =>
      (await readBothWays('a.test.js', edit)).scopes.find(({ name }) => name === test)!.assertions.length;
    expect(await assertionsAfter(replacing(TESTS, from, to))).toBe((await assertionsAfter([TESTS, `\n${TESTS}`])) - 1);
  });

  it.each([
    ['a branch', 'if (process.env.CI) {', '}'],
    ['a skipped suite', "describe.skip('all', () => {", '})'],
    ['a handler', 'try {', '} catch {}'],
  ])('sees %s around unchanged tests', async (_, open, close) => {
    await readBothWays('a.test.js', [TESTS, `${open}\n${TESTS}${close}\n`]);
  });

  it.each(Object.entries(SAMPLES))('is the same as read whole, when lines of %s move', async (path, text) => {
    const lines = text.split('\n');
    const line = fc.nat(lines.length - 1);
    const edit = fc.record({ at: line, removed: fc.nat(3), from: line, copied: fc.nat(5) });
    const isSame = fc.asyncProperty(edit, async ({ at, removed, from, copied }) => {
      await readBothWays(path, [text, lines.toSpliced(at, removed, ...lines.slice(from, from + copied)).join('\n')]);
    });
    await fc.assert(isSame, { numRuns: 25, seed: 1 });
  });
});
