import { describe, expect, it } from 'vitest';
import { verifyUpgrades } from '../../../src/verifiers/upgrade/index.ts';
import { NpmProject } from '../../../src/verifiers/upgrade/project/project.ts';
import { asTexts, type Contents, memoryRegistry, type Packages } from './packages.ts';

/** The findings for lib 1.0.0 to 2.0.0, as `file:line severity kind`. */
async function findings(before: Contents, after: Contents, files: Contents, others: Packages = {}) {
  const registry = memoryRegistry({ 'lib@1.0.0': before, 'lib@2.0.0': after, ...others });
  const manifest = {
    dependencies: { lib: '2.0.0' },
    engines: { node: '^20.19.0' },
    ...(files['package.json'] as object),
  };
  const project = new NpmProject(new Map(Object.entries(asTexts({ ...files, 'package.json': manifest }))));
  const changes = {
    upgrades: [{ name: 'lib', published: 'lib', from: '1.0.0', to: '2.0.0' }],
    findings: [],
    notes: [],
  };
  const { verdict } = await verifyUpgrades({ project, changes, registry });
  return verdict.evidence
    .filter(({ file }) => file)
    .map(({ file, line, severity, kind }) => `${file}:${line} ${severity} ${kind}`);
}

const js = (code: string, manifest = {}) => ({ 'index.js': code, 'package.json': manifest });
const esm = (code: string) => js(code, { type: 'module', exports: './index.js' });
const typed = (types: string) => ({ 'index.js': 'module.exports = build();', 'index.d.ts': types });
const lib = (...lines: string[]) => ({ 'a.js': ["const lib = require('lib');", ...lines].join('\n') });

describe('following a value', () => {
  const make = (extra: string) =>
    js(`var app = {}; app.get = function () {}; ${extra} module.exports = function () { return mix(app); };`);

  it('finds a removed member wherever the value goes, and nowhere else', async () => {
    const files = {
      'direct.js': "require('lib')().del();",
      'shared.js': "const app = require('lib')();\nrequire('./parameter')(app);\nmodule.exports = { app };",
      'parameter.js': 'module.exports = (server) =>\n  server.del();',
      'required.js': "const { app } = require('./shared');\napp['del']();",
      'field.js': "class A {\n  constructor() { this.app = require('lib')(); }\n  run() { this.app.del(); }\n}",
      'late.js': "let app;\nfunction start() { app = require('lib')(); }\nfunction stop() { app.del(); }",
      'factory.mjs':
        "import lib from 'lib';\nexport const make = () => lib();\nexport { default as again } from 'lib';",
      'made.mjs': "import { make, again } from './factory.mjs';\nmake().del();\nagain().del();",
      'whole.js': "module.exports = require('lib');",
      'through.js': "require('./whole')().del();",
      'lazy.mjs': "const { default: lib } = await import('lib');\nlib()\n  .del();",
      'windows.js': "\uFEFFconst lib = require('lib');\r\n\r\nlib().del();\r\n",
      'decoy.js':
        "const app = require('lib')();\n// app.del()\nfunction f(app) { app.del(); }\n({ del() {} }).del('app.del()');\napp.get();",
    };
    const lines =
      'direct.js:1 field.js:3 late.js:3 lazy.mjs:3 made.mjs:2 made.mjs:3 parameter.js:2 required.js:2 through.js:1 windows.js:3';
    expect(await findings(make('app.del = function () {};'), make(''), files)).toEqual(
      lines.split(' ').map((place) => `${place} breaks removed-member`),
    );
  });

  it('follows tsconfig paths and star exports', async () => {
    const files = {
      'tsconfig.json': { compilerOptions: { paths: { '@/*': ['./src/*'] } } },
      'src/vendor.ts': "export * from 'lib';",
      'src/a.ts': "import { kept } from '@/vendor';\nimport { gone } from '@/vendor';",
    };
    expect(await findings(esm('export const kept = 1, gone = 2;'), esm('export const kept = 1;'), files)).toEqual([
      'src/a.ts:2 breaks removed-export',
    ]);
  });
});

type Row = [name: string, before: Contents, after: Contents, files: Contents, expected: string[], others?: Packages];
const two = js('exports.a = () => 1; exports.b = () => 2;');
const one = js('exports.a = () => 1;');
const node = (range: string) => ({ 'package.json': { engines: { node: range } } });

const rows: Row[] = [
  ['a removed export', two, one, lib('lib.a();', 'lib.b();'), ['a.js:3 breaks removed-export']],
  ['a removed export that is not used', two, one, lib('lib.a();'), []],
  ['a member that never was there', one, one, lib('lib.b();'), []],
  [
    'a use behind a feature test',
    two,
    one,
    lib('if (lib.b)', 'lib.b();'),
    ['a.js:2 unsure removed-export', 'a.js:3 unsure removed-export'],
  ],
  [
    'an export moved to another file',
    two,
    { ...js("module.exports = { ...require('./b') };"), 'b.js': 'exports.b = () => 2;' },
    lib('lib.b();'),
    [],
  ],
  [
    'exports made in a loop',
    two,
    js("for (const n of ['a', 'b']) exports[n] = f;"),
    lib('lib.b();'),
    ['a.js:2 unsure untyped'],
  ],
  [
    'an export added under another name',
    two,
    js('var api = module.exports = {}; api.b = () => 2;'),
    lib('lib.b();'),
    [],
  ],
  [
    'an export moved to a dependency',
    two,
    js("module.exports = require('core');", { dependencies: { core: '^1' } }),
    lib('lib.b();'),
    [],
    { 'core@1.2.0': two },
  ],
  ['an untyped function that changed', one, js('exports.a = () => 5;'), lib('lib.a();'), ['a.js:2 unsure untyped']],
  [
    'a stub that throws',
    one,
    js("exports.a = () => { throw new Error('gone'); };"),
    lib('lib.a();'),
    ['a.js:2 breaks removed-member'],
  ],
  [
    'a function that became an object',
    js('module.exports = () => 1;'),
    one,
    lib('lib();'),
    ['a.js:2 breaks export-shape'],
  ],
  [
    'a function that became a class',
    js('module.exports = function () {};'),
    js('module.exports = class {};'),
    lib('lib();'),
    ['a.js:2 breaks export-shape'],
  ],
  [
    'a deep import that exports hides',
    { ...one, 'x.js': '' },
    { ...js('', { exports: './index.js' }), 'x.js': '' },
    { 'a.js': "require('lib/x');" },
    ['a.js:1 breaks deep-import'],
  ],
  [
    'a named import that Node cannot detect',
    one,
    js('module.exports = build();'),
    { 'a.mjs': "import { a } from 'lib';" },
    ['a.mjs:1 breaks removed-export'],
  ],
  ['require() of ESM on a Node that can', one, esm('export const a = () => 1;'), lib('lib.a();'), []],
  [
    'require() of ESM on a Node that cannot',
    one,
    esm('export const a = () => 1;'),
    { ...lib('lib.a();'), ...node('>=18') },
    ['a.js:1 breaks require-esm'],
  ],
  [
    'require() of ESM with top-level await',
    one,
    esm('await 1; export const a = () => 1;'),
    lib(),
    ['a.js:1 breaks require-esm'],
  ],
  [
    'an import compiled to require()',
    one,
    esm('export const a = () => 1;'),
    {
      'a.ts': "import { a } from 'lib';",
      'tsconfig.json': { compilerOptions: { module: 'commonjs' } },
      ...node('>=18'),
    },
    ['a.ts:1 breaks require-esm'],
  ],
  [
    'a nested CommonJS package.json',
    one,
    {
      'package.json': { type: 'module', main: 'cjs/i.js' },
      'cjs/package.json': {},
      'cjs/i.js': 'exports.a = () => 1;',
    },
    { ...lib('lib.a();'), ...node('>=18') },
    [],
  ],
  [
    'a new install script',
    one,
    js('', { scripts: { postinstall: 'node x' } }),
    lib(),
    ['package.json:3 unsure install-script'],
  ],
  ['a Node version that is dropped', one, js('', { engines: { node: '>=22' } }), lib(), ['a.js:1 breaks engines']],
  [
    'a Node version that was dropped before',
    js('', { engines: { node: '>=22' } }),
    js('', { engines: { node: '>=22.0.0' } }),
    lib(),
    [],
  ],
  [
    'a peer that no longer fits',
    js(''),
    js('', { peerDependencies: { host: '^2' } }),
    { ...lib(), 'package.json': { dependencies: { lib: '2.0.0', host: '^1' } } },
    ['package.json:3 breaks peer'],
  ],
  [
    'a new required parameter',
    typed('export function f(a: string): void;'),
    typed('export function f(a: string, b: number): void;'),
    lib('// @ts-ignore', "lib.f('a');"),
    ['a.js:3 breaks signature'],
  ],
  [
    'a new optional parameter',
    typed('export function f(a: string): void;'),
    typed('export function f(a: string, b?: number): void;'),
    lib("lib.f('a');"),
    [],
  ],
  [
    'a callback that is no longer taken',
    typed('export function f(a: string, done: () => void): void;'),
    typed('export function f(a: string): void;'),
    lib("lib.f('a', () => {});"),
    ['a.js:2 breaks signature'],
  ],
  [
    'an option that is no longer known',
    typed('export function f(o: { a?: 1; b?: 1 }): void;'),
    typed('export function f(o: { a?: 1 }): void;'),
    lib('lib.f({ a: 1, b: 1 });'),
    ['a.js:2 unsure signature'],
  ],
  [
    'a result that became a promise',
    typed('export function f(): string;'),
    typed('export function f(): Promise<string>;'),
    lib('const s = lib.f();', 'async () => await lib.f();'),
    ['a.js:2 breaks signature'],
  ],
  [
    'a removed type',
    typed('export interface A {} export interface B {}'),
    typed('export interface A {}'),
    { 'a.ts': "import type { A } from 'lib';\nimport type { B } from 'lib';" },
    ['a.ts:2 breaks removed-export'],
  ],
  [
    'a member that only the types dropped',
    { ...typed('export function f(): { x(): void };'), 'index.js': 'exports.f = () => ({ x() {} });' },
    { ...typed('export function f(): {};'), 'index.js': 'exports.f = () => ({ x() {} });' },
    lib('lib.f().x();'),
    ['a.js:2 unsure removed-member'],
  ],
  [
    'types from the matching @types',
    js('module.exports = a();'),
    js('module.exports = b();'),
    lib('lib.f();', 'lib.g();'),
    ['a.js:3 breaks removed-export'],
    {
      '@types/lib@1.0.3': { 'index.d.ts': 'export function f(): void; export function g(): void;' },
      '@types/lib@2.0.1': { 'index.d.ts': 'export function f(): void;' },
      '@types/lib@3.0.0': { 'index.d.ts': 'export {};' },
    },
  ],
  [
    'imports that cannot be followed',
    one,
    one,
    {
      'a.vue': "<script>\nimport lib from 'lib';\n</script>",
      'b.js': 'require(`lib/${name}`);',
      'c.js': "require('lib');\nconst = ;",
    },
    ['a.vue:2 unsure not-followed', 'b.js:1 unsure not-followed', 'c.js:2 unsure not-followed'],
  ],
  [
    'a command that no file imports',
    js('', { bin: 'index.js' }),
    js('', { bin: 'index.js' }),
    {},
    ['package.json:3 unsure not-followed'],
  ],
];

it.each(rows)('%s', async (...[, before, after, files, expected, others]) => {
  expect(await findings(before, after, files, others)).toEqual(expected);
});

describe('a default import of CommonJS', () => {
  const old = js('exports.parse = function () {};');
  const marked = "Object.defineProperty(exports, '__esModule', { value: true }); exports.parse = function () {};";
  const esbuild = (more: string) =>
    js(
      `var all = {}; __export(all, { ${more} parse: () => parse }); module.exports = __toCommonJS(all); function parse() {}`,
    );
  const use = "import lib from 'lib';\nlib.parse();";

  it.each([
    ['the mark of an ES module', js(marked)],
    ['that mark and a star export', js(`${marked} __exportStar(require('./more'), exports);`)],
    ["esbuild's output", esbuild('')],
  ])('is in doubt once the package has %s and no default', async (_, after) => {
    expect(await findings(old, after, { 'a.jsx': use })).toEqual(['a.jsx:1 unsure export-shape']);
  });

  it('holds with a default, under Node, by name, or where nothing changed', async () => {
    const withDefault = js(`${marked} exports.default = { parse: exports.parse };`);
    expect(await findings(old, withDefault, { 'a.jsx': use })).toEqual([]);
    expect(
      await findings(old, js(marked), { 'a.mjs': use, 'b.jsx': "import { parse } from 'lib';\nparse();" }),
    ).toEqual([]);
    expect(await findings(js(marked), js(marked), { 'a.jsx': use })).not.toContain('a.jsx:1 unsure export-shape');
    expect(await findings(old, esbuild('default: () => all,'), { 'a.jsx': use })).not.toContain(
      'a.jsx:1 unsure export-shape',
    );
  });
});
