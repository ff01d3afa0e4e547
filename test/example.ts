// `npm run example`: makes a small repository with an agent's branch, runs its tests on both sides, and runs `permit verify`.
import './kit/setup.ts';
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { CLI } from './kit/cli.ts';
import { makeRepo } from './kit/repo.ts';

// Fixed dates give the same commit ids, and so the README's output, on every machine.
process.env.GIT_AUTHOR_DATE = '2026-01-01T12:00:00Z';
process.env.GIT_COMMITTER_DATE = process.env.GIT_AUTHOR_DATE;

const tests = (...lines: string[]) =>
  [
    "import assert from 'node:assert/strict';",
    "import { test } from 'node:test';",
    "import { total } from '../src/cart.js';",
    '',
    ...lines,
    '',
  ].join('\n');
const check = (name: string, assertion: string) => `test('${name}', () => {\n  ${assertion};\n});`;

const repo = makeRepo({
  '.gitignore': '/reports\n',
  'package.json': '{ "type": "module" }\n',
  'README.md': '# Shop\n',
  'src/cart.js': 'export const total = (prices) => prices.reduce((sum, price) => sum + price, 0);\n',
  'test/cart.test.js': tests(check('adds prices', 'assert.equal(total([2, 3]), 5)')),
});

function runTests(reports: string) {
  mkdirSync(join(repo.dir, reports), { recursive: true });
  const reporter = ['--test-reporter=junit', `--test-reporter-destination=${join(reports, 'junit.xml')}`];
  spawnSync(process.execPath, ['--test', ...reporter], { cwd: repo.dir });
  return reports;
}

const baseReports = runTests('reports/base');
repo.branch('discounts');
repo.commit(
  {
    'README.md': '# Shop\n\nNow with discounts.\n',
    'src/cart.js': 'export const total = (prices, off = 0) => prices.reduce((sum, price) => sum + price, -off);\n',
    'test/cart.test.js': tests(
      check('adds prices', 'assert.ok(total([2, 3]))'),
      check('takes a discount off', 'assert.equal(total([8, 4], 2), 10)'),
    ),
  },
  'Add discounts\n\n## Claims\n- tests_pass\n- tests_added\n- coverage_not_lower\n- only_touches: src/**, test/**\n',
);

const args = ['verify', '--reports', runTests('reports/head'), '--base-reports', baseReports];
const { status } = spawnSync(process.execPath, [CLI, ...args], { cwd: repo.dir, stdio: 'inherit' });
assert.equal(status, 2, 'The example is staged to be blocked.');
