import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { failureMessage, keptOutput, placesIn } from '../../../src/core/formats/test-output.ts';

const PATHS = [
  'src/cart.js',
  'test/cart.test.js',
  'tests/test_cart.py',
  'shop/cart_test.go',
  'a/util.go',
  'b/util.go',
  'src/test/java/CartTest.java',
  'Tests/Cart.cs',
  'index.js',
];

it.each([
  [
    'Error: expect(received).toBe(expected)\n\nExpected: 3\nReceived: 2\n    at run (/builds/shop/node_modules/jest/index.js:9:1)\n    at total (/builds/shop/src/cart.js:4:9)',
    'Error: expect(received).toBe(expected)\nExpected: 3\nReceived: 2',
    ['src/cart.js:4'],
  ],
  [
    'def test_total():\n>       assert total() == 3\nE       assert 2 == 3\n\ntests/test_cart.py:10: AssertionError',
    'assert 2 == 3',
    ['tests/test_cart.py:10'],
  ],
  [
    'Traceback (most recent call last):\n  File "/ci/tests/test_cart.py", line 24, in test_total\n    self.fail("no")\nAssertionError: no',
    'AssertionError: no',
    ['tests/test_cart.py:24'],
  ],
  [
    '=== RUN   TestTotal\n    cart_test.go:12: got 2, want 3\n    util.go:3: either file\n--- FAIL: TestTotal',
    'cart_test.go:12: got 2, want 3\nutil.go:3: either file',
    ['shop/cart_test.go:12'],
  ],
  [
    '\x1b[31mAssertionError: expected:<3> but was:<2>\x1b[39m\n\tat shop.CartTest.total(CartTest.java:44)',
    'AssertionError: expected:<3> but was:<2>',
    ['src/test/java/CartTest.java:44'],
  ],
  ['Values differ\r\n   at Cart.Total() in C:\\ci\\Tests\\Cart.cs:line 18', 'Values differ', ['Tests/Cart.cs:18']],
])('finds the message and the lines in %j', (output, message, places) => {
  expect(failureMessage(output, 'totals the cart')).toBe(message);
  expect(placesIn(output, PATHS).map(({ file, line }) => `${file}:${line}`)).toEqual(places);
});

it("keeps both ends of a long failure, and none of the test's own printing", () => {
  expect(keptOutput(`first\n${'middle\n'.repeat(100_000)}last`)).toMatch(/^first\n(middle\n){1,3000}last$/);
  expect(keptOutput('failed\n\nSystem Out:\n\nprinted')).toBe('failed\n\n');
});

describe('a secret in a message', () => {
  it.each([
    ['401 for glpat-§', 'abcdefghijklmnop'],
    ['cannot reach postgres://shop:§@db/shop', 'swordfish'],
    ['GET https://api.example/v1?sig=§ failed', 'swordfish'],
    ['sent Bearer §', 'swordfish'],
    ['Command failed: mysql -p§ shop', 'swordfish'],
    ["expected { apiKey: '§' } to equal {}", 'sword fish'],
    ['DB_PASS=§', 'swordfish'],
    ['wrong password §', 'swordfish'],
    ["assert '§' == 'x'\nwhere x = settings.SECRET", 'swordfish'],
    ["def test_it():\n>   assert password == \"x\"\nE   assert '§' == 'x'", 'swordfish'],
    [`assert '§' == 'x'${'\nmore'.repeat(6)}\nwhere it is get_password()`, 'swordfish'],
    ["expected '§' to be 'x'", 'hunter2222'],
    ['charged §', '4242 4242 4242 4242'],
    ['-----BEGIN PRIVATE KEY-----\n§', 'swordfish'],
  ])('is hidden: %j', (template, secret) => {
    const message = failureMessage(template.replace('§', secret), 'works');
    expect(message).toContain('[hidden]');
    expect(message).not.toContain(secret.slice(0, 6));
  });

  it("is hidden where only the test's name speaks of it", () => {
    const output = 'Expected: "swordfish"\nReceived: marlin\nStatus: 401';
    expect(failureMessage(output, 'checks the password')).toBe('Expected: "[hidden]"\nReceived: [hidden]\nStatus: 401');
    expect(failureMessage(output, 'names the fish')).toBe(output);
  });

  it('is hidden when it is a random key with no name', () => {
    const bytes = fc.noBias(fc.uint8Array({ minLength: 16, maxLength: 48 }));
    const property = fc.property(bytes, fc.constantFrom('hex', 'base64', 'base64url'), (key, encoding) => {
      expect(failureMessage(`expected '${Buffer.from(key).toString(encoding)}' to be 'x'`, 'works')).toContain(
        "expected '[hidden]' to be",
      );
    });
    fc.assert(property, { seed: 13, numRuns: 1000 });
  });

  it.each([
    "TypeError: Cannot read properties of undefined (reading 'calculateTotalPriceWithTax')",
    "SyntaxError: Unexpected token '}'",
    "KeyError: 'price'",
    'expected Uint8Array [ 1 ] to equal 2030-01-01',
    'cannot open /builds/acme/shop/src/cart.js',
  ])('is not seen in %j', (message) => expect(failureMessage(message, 'totals the cart')).toBe(message));
});
