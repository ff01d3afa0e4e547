import { expect, it } from 'vitest';
import { clashesBetween } from '../../../src/core/decide/clashes.ts';
import type { FileChange } from '../../../src/core/model/change.ts';

function change(path: string, before?: string, after?: string, oldPath = path): FileChange {
  const only = (text = '', other = '') =>
    text
      .split('\n')
      .flatMap((line, index) => (other.split('\n').includes(line) ? [] : [{ line: index + 1, text: line }]));
  const status =
    oldPath !== path ? 'renamed' : before === undefined ? 'added' : after === undefined ? 'deleted' : 'modified';
  const lines = { added: only(after, before), removed: only(before, after) };
  return { status, path, oldPath, kind: 'file', binary: false, before, after, ...lines };
}
const edit = (path: string, text: string, from: string, to: string) => change(path, text, text.replaceAll(from, to));
const add = (path: string, text: string) => change(path, undefined, text);

const PY = 'RATE = 2\n\ndef total(items):\n    subtotal = sum(items)\n    return subtotal\n\ndef get(key):\n    pass\n';
const TS = 'const helper = 1;\nexport function total(\n  items: Item[],\n): number {\n  return 1;\n}\n';
const renamed = edit('src/cart.py', PY, 'def total', 'def amount');
const pyUser = add('src/pay.py', 'from cart import total\n');
const tsUser = add('src/pay.ts', "import { total } from './cart.js';\n");

it.each([
  ['a renamed function', renamed, pyUser, 'removed total'],
  ['a use through its module', renamed, add('src/pay.py', 'import cart\nprint(f"{cart.total([])}")'), 'removed total'],
  ['a use through a package', renamed, add('app/pay.py', 'from src import (\n  total,\n)'), 'removed total'],
  ['a new parameter', edit('src/cart.py', PY, 'total(items)', 'total(items, tax)'), pyUser, 'redefined total'],
  ['a parameter on its own line', edit('src/cart.ts', TS, 'Item[]', 'Map<Item>'), tsUser, 'redefined total'],
  [
    'a lost export',
    edit('src/cart.ts', `${TS}export const other = 1;`, 'export function', 'function'),
    tsUser,
    'removed total',
  ],
  [
    'a changed constant',
    edit('src/cart.py', PY, '= 2', '= 200'),
    add('pay.py', 'from cart import RATE'),
    'redefined RATE',
  ],
  [
    'a common word that is imported',
    edit('src/cart.py', PY, 'def get', 'def find'),
    add('pay.py', 'from cart import get'),
    'removed get',
  ],
  [
    'a Go neighbour',
    edit('shop/cart.go', 'func (c *Cart) Total() int {\n}', 'Total', 'Sum'),
    add('shop/pay.go', 'func pay() {\n\tc.Total()\n}'),
    'removed Total',
  ],
  [
    'a Java method',
    edit('a/Cart.java', '  public int totalPrice(int tax) {\n  }', 'int tax', ''),
    add('b/Pay.java', '    return c.totalPrice(1);'),
    'redefined totalPrice',
  ],
  [
    'a Rust function',
    edit('src/cart.rs', 'pub fn total() -> u8 {\n}', 'total', 'sum'),
    add('src/pay.rs', 'use crate::cart::total;'),
    'removed total',
  ],
  [
    'a Ruby method',
    edit('app/cart.rb', '  def self.total\n  end', 'total', 'sum'),
    add('lib/pay.rb', 'Cart.total'),
    'removed total',
  ],
  ['a deleted module', change('src/cart.ts', TS), tsUser, 'deleted src/cart.ts'],
  [
    'a moved module',
    change('lib/cart.py', PY, PY, 'shop/cart.py'),
    add('pay.py', 'from shop import cart'),
    'renamed shop/cart.py',
  ],
  [
    'a relative Python import',
    change('shop/cart.py', ''),
    add('shop/api/pay.py', 'from ..cart import x'),
    'deleted shop/cart.py',
  ],
  [
    'a deleted data file',
    change('src/rates.json', '{}'),
    add('src/a/pay.js', "const r = require('../rates.json');"),
    'deleted src/rates.json',
  ],
])('finds %s, in both directions', (_name, one, other, what) => {
  expect(clashesBetween([other], [one])).toEqual([expect.stringContaining(`the target ${what}, which this change`)]);
  expect(clashesBetween([one], [other])).toEqual([expect.stringContaining(`this change ${what}, which the target`)]);
});

it.each([
  ['a changed body', edit('src/cart.py', PY, 'sum(items)', 'sum(items) + 0'), pyUser],
  ['a new layout', edit('src/cart.ts', TS, '(\n  items: Item[],\n)', '(items: Item[])'), tsUser],
  ['a renamed local', edit('src/cart.py', PY, 'subtotal', 'part'), add('src/pay.py', 'import cart\nprint(subtotal)')],
  ['a local of the same name', renamed, add('src/pay.py', 'import cart\ndef pay():\n    total = 1\n    return total')],
  ['a parameter of the same name', renamed, add('src/pay.py', 'import cart\ndef pay(total):\n    return total')],
  ['comments and strings', renamed, add('src/pay.py', 'import cart\n"""\ntotal\n"""\nprint("total")  # total')],
  ['a definition in a comment', edit('src/cart.ts', '/*\nfunction total() {}\n*/', 'total', 'sum'), tsUser],
  ['documentation', renamed, add('docs/cart.md', 'from cart import total')],
  ["another thing's member", renamed, add('src/pay.py', 'print(invoice.total)')],
  ['a common word', edit('src/cart.py', PY, 'def get', 'def find'), add('src/pay.py', 'print(cart_of(1).get(2))')],
  [
    'a name that is not exported',
    edit('src/cart.ts', TS, 'helper', 'aid'),
    add('src/pay.ts', "import { helper } from './x';"),
  ],
  ['a namesake in another folder', change('old/cart.ts', ''), tsUser],
  ['a new extension', change('src/cart.ts', TS, TS, 'src/cart.js'), tsUser],
])('lets through %s', (_name, one, other) => {
  expect(clashesBetween([one], [other])).toEqual([]);
});
