// Squawk on the migrations verifier's cases. Put its `squawk` on the PATH first: it is in the package squawk-cli.
import { spawnSync } from 'node:child_process';
import { CASES } from '../verifiers/migrations/cases.ts';

/** Rules on timeouts and style. They judge no case, and the first two fire on nearly all. */
const STYLE = /^(require-(lock|statement)-timeout|prefer-|require-enum-value-ordering)/;

function rulesBrokenBy(migration: string): string[] {
  const transaction = /concurrently|vacuum/.test(migration) && !migration.includes(';') ? 'no-assume' : 'assume';
  const flags = ['--reporter=json', '--pg-version=15.0', `--${transaction}-in-transaction`];
  const { stdout, error } = spawnSync('squawk', flags, { input: `${migration};`, encoding: 'utf8' });
  if (error) throw error;
  return JSON.parse(stdout).map(({ rule_name }: { rule_name: string }) => rule_name);
}

const rows = CASES.map(({ name, outcome, migrations }) => {
  const rules = [...new Set(migrations.flatMap(rulesBrokenBy))].filter((rule) => !STYLE.test(rule));
  return { name, outcome, squawk: rules.join(' '), agrees: (outcome === 'PASS') === (rules.length === 0) };
});
console.table(rows);
for (const outcome of ['PASS', 'FAIL', 'UNSURE']) {
  const of = rows.filter((row) => row.outcome === outcome);
  console.log(`${outcome}: Squawk agrees on ${of.filter(({ agrees }) => agrees).length} of ${of.length}`);
}
