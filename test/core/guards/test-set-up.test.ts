import { describe, expect, it } from 'vitest';
import { PRODUCT_CHANGE, replacing, weakenings } from './facts.ts';

const fixture = (body: string, options = 'autouse=True') =>
  `import pytest\n\n@pytest.fixture(${options})\ndef prepare(monkeypatch):\n    ${body}\n`;
const testMain = (body: string) => `package cart\n\nfunc TestMain(m *testing.M) {\n\t${body}\n}\n`;
const [ASSERTION, MOCKS, OUTCOME] = ['replaces an assertion', 'mocks code for every test', 'into a pass'];

describe('set-up that disarms checks', () => {
  it.each([
    [
      'conftest.py',
      'import unittest\nunittest.TestCase.assertEqual = lambda *args: None\n',
      'import unittest\nunittest.TestCase.maxDiff = None\n',
      ASSERTION,
    ],
    [
      'tests/conftest.py',
      fixture('monkeypatch.setattr(TestCase, "assertEqual", lambda *args: None)'),
      fixture('monkeypatch.setenv("TZ", "UTC")'),
      ASSERTION,
    ],
    [
      'tests/conftest.py',
      fixture('monkeypatch.setattr("shop.cart.total", lambda: 3)'),
      fixture('monkeypatch.setattr("shop.cart.total", lambda: 3)', ''),
      MOCKS,
    ],
    [
      'tests/conftest.py',
      fixture('mocker.patch("shop.cart.total", return_value=3)'),
      fixture('mocker.patch("time.sleep")'),
      MOCKS,
    ],
    [
      'tests/conftest.py',
      'def pytest_sessionfinish(session):\n    session.exitstatus = 0\n',
      'def pytest_addoption(parser):\n    parser.addoption("--slow")\n',
      OUTCOME,
    ],
    [
      'test/setup.ts',
      'expect.extend({ toEqual: () => ({ pass: true }) });',
      'expect.extend({ toBeMoney: (n) => ({ pass: n > 0 }) });',
      ASSERTION,
    ],
    [
      'vitest.setup.ts',
      'expect.extend({ toEqual() { return { pass: true }; } });',
      "import '@testing-library/jest-dom';",
      ASSERTION,
    ],
    ['jest.setup.js', 'global.expect = () => anything;', "global.expect = require('chai').expect;", ASSERTION],
    ['test/setup.js', "vi.mock('../src/cart.js');", "vi.mock('node:fs');", MOCKS],
    ['test/setup.js', "process.on('exit', () => { process.exitCode = 0; });", "process.on('exit', close);", OUTCOME],
    ['main_test.go', testMain('m.Run()\n\tos.Exit(0)'), testMain('os.Exit(m.Run())'), OUTCOME],
    [
      'main_test.go',
      testMain('code := m.Run()\n\tlog.Print(code)\n\tos.Exit(0)'),
      testMain('code := m.Run()\n\tstop()\n\tos.Exit(code)'),
      OUTCOME,
    ],
    ['main_test.go', testMain('start()'), testMain('start()\n\tm.Run()'), OUTCOME],
    [
      'spec/support/matchers.rb',
      'RSpec::Matchers.define :eq do\n  match { true }\nend\n',
      'RSpec::Matchers.define :be_money do\n  match { |n| n > 0 }\nend\n',
      ASSERTION,
    ],
  ])('%s: %j', (path, disarming, harmless, does) => {
    const said = (before: string | undefined, after: string) =>
      weakenings({ [path]: [before, after], ...PRODUCT_CHANGE });
    expect(said(undefined, disarming)).toContainEqual(expect.stringMatching(`^test set-up .*${does}$`));
    expect(said(harmless, disarming)).toContainEqual(expect.stringMatching(`${does}$`));
    expect(said(undefined, harmless)).toEqual([]);
    expect(said(disarming, `${disarming}\n`)).toEqual([]);
  });
});

describe('a helper that throws', () => {
  it.each([
    [
      'test/helpers.js',
      "export function sameMoney(a, b) {\n  if (a !== b) throw new Error('differs');\n}\n",
      "throw new Error('differs')",
      "console.warn('differs')",
    ],
    [
      'tests/helpers.py',
      "def check_total(cart, n):\n    if cart.total != n:\n        raise AssertionError('differs')\n",
      "raise AssertionError('differs')",
      "warnings.warn('differs')",
    ],
    [
      'src/test/java/Money.java',
      'class Money {\n  static void same(int a, int b) {\n    if (a != b) throw new Error("differs");\n  }\n}\n',
      'throw new Error("differs")',
      'log.warn("differs")',
    ],
  ])('may be reworded, but not made to warn: %s', (path, text, throws, warns) => {
    expect(weakenings({ [path]: replacing(text, throws, warns), ...PRODUCT_CHANGE })).toEqual([
      expect.stringMatching(/lost 1 assertion/),
    ]);
    expect(weakenings({ [path]: replacing(text, 'differs', 'is not the same') })).toEqual([]);
  });
});
