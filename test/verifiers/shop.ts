import { stringify } from 'yaml';

/** Fails every third run in its checkout, so that a measurement of it is repeatable. */
export const FLAKY = 'read -r n < count || n=0; echo $((n + 1)) > count; [ $((n % 3)) != 1 ]\n';
export const STEADY = 'true\n';

export const FLAKY_SETTINGS = { command: 'sh cart.sh', residualRate: 0.2 };
export const policyWith = (verifiers: object) => stringify({ version: 1, verifiers });

export const contract = (...paths: string[]) =>
  stringify({
    openapi: '3.0.3',
    info: { title: 'Shop', version: '1' },
    paths: Object.fromEntries(paths.map((path) => [path, { get: { responses: { 200: { description: 'OK' } } } }])),
  });

const library = (...names: string[]) => ({
  'index.js': names.map((name) => `exports.${name} = () => {};`).join(''),
  'index.d.ts': names.map((name) => `export function ${name}(): void;`).join(''),
});
export const LIBRARY = { 'lib@1.0.0': library('get', 'del'), 'lib@2.0.0': library('get') };
export const dependingOn = (version: string) => JSON.stringify({ dependencies: { lib: version } });

export const CART_TEST = "it('totals', () => {\n  expect(total()).toBe(3);\n});\n";
export const LOOSENED_TEST = CART_TEST.replace('toBe(3)', 'toBeDefined()');

/** A project with something for each verifier. */
export const SHOP = {
  'cart.sh': FLAKY,
  'test/cart.test.js': CART_TEST,
  'openapi.yml': contract('/cart', '/orders'),
  'locales/en.json': '{"hi": "Hello {{name}}"}',
  'locales/de.json': '{"hi": "Hallo {{name}}"}',
  'package.json': dependingOn('1.0.0'),
  'src/app.js': "const lib = require('lib');\nlib.del();\n",
};

/** A change to it that fixes the flaky test, and fails each other verifier where `cost.txt` held 100. */
export const REWORK = {
  'cart.sh': STEADY,
  'cost.txt': '150\n',
  'openapi.yml': contract('/cart'),
  'locales/de.json': '{"hi": "Hallo {{Name}}"}',
  'package.json': dependingOn('2.0.0'),
};
