// npx tsx test/bench/proof-commits.ts OWNER/NAME CLONE
// Prints a JSON line for each commit. Needs the project's test runner on PATH, and for JavaScript also Stryker.
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { FileChange } from '../../src/core/model/change.ts';
import { isTestPath } from '../../src/core/policy/path-rules.ts';
import { hunksOf } from '../../src/core/risk/hunks.ts';
import { Source } from '../../src/core/syntax/source.ts';
import { walk } from '../../src/core/syntax/tree.ts';
import { readChanges } from '../../src/io/git/changes.ts';
import { openRepository } from '../../src/io/git/repository.ts';
import { withTempDir } from '../../src/io/system/files.ts';
import { parseSource } from '../../src/io/system/outlines.ts';
import { CLI } from '../kit/cli.ts';

const PYTEST = 'PYTHONPATH=src python3 -m pytest -qx -c /dev/null --rootdir . -p no:cacheprovider tests';
const STAMP = `echo '__version__ = "0"' > src/humanize/_version.py`;
const PROJECTS: Record<string, { from: string; source: RegExp; command: string; setup?: string }> = {
  'jshttp/cookie': { from: 'e206fd5', source: /^index\.js$/, command: 'mocha --bail --timeout 0 test' },
  'minimistjs/minimist': { from: '30b5621', source: /^index\.js$/, command: "tape 'test/*.js'" },
  'python-humanize/humanize': {
    from: 'c3a124c',
    source: /^src\/.*\.py$/,
    command: `${PYTEST} --ignore tests/test_benchmarks.py`,
    setup: STAMP,
  },
  'python-semver/python-semver': { from: 'd8813b6', source: /^src\/.*\.py$/, command: PYTEST },
  'dustin/go-humanize': {
    from: '4d1d908',
    source: /(?<!_test)\.go$/,
    command: 'go test -vet=off ./...',
    setup: '[ -f go.mod ] || go mod init github.com/dustin/go-humanize',
  },
  'Masterminds/semver': { from: '71f2b39', source: /(?<!_test)\.go$/, command: 'go test -vet=off .' },
};
const COMMITS_EACH = 4;
const MOST_LINES = 60;

const [name = '', clone = ''] = process.argv.slice(2);
const { from, source, command, setup } = PROJECTS[name]!;

await withTempDir(async (dir) => {
  const git = (...args: string[]) => execFileSync('git', args, { cwd: dir, encoding: 'utf8', stdio: 'pipe' }).trim();
  git('clone', '--quiet', '--shared', clone, '.');
  const repo = await openRepository(dir);
  let found = 0;
  for (const [, commit = '', listing = ''] of git('log', '--no-merges', '--format=@%h', '--name-only', from).matchAll(
    /^@(\w+)\n([^@]*)/gm,
  )) {
    const paths = listing.split('\n');
    if (!paths.some(isTestPath) || !paths.some((path) => source.test(path))) continue;
    const changes = await readChanges(repo, `${commit}^`, commit);
    const product = changes.filter(({ path }) => source.test(path));
    const lines = product.flatMap(({ syntax }) => syntax?.executableLines ?? []).length;
    const tests = changes.filter((change) => isTestPath(change.path) && newAssertions(change).length > 0);
    if (lines === 0 || lines > MOST_LINES || tests.length === 0) continue;

    git('checkout', '--quiet', '--force', commit);
    const whole = prove(dir, commit);
    const stryker =
      whole.outcome !== 'BROKEN' && product[0]?.path.endsWith('.js') ? runStryker(dir, product) : undefined;
    const tryFix = () => (whole.outcome === 'PASS' ? prove(dir, commit, '--fix', '--runs', '1').fix : undefined);
    const fix = tryFix();
    // The faults are the same with fewer assertions, so what did not pass cannot pass then.
    for (const test of tests) writeFileSync(join(dir, test.path), await withoutNewAssertions(test));
    const stripped = whole.outcome === 'PASS' ? prove(dir, commit) : undefined;
    console.log(JSON.stringify({ name, commit, whole, fix, stripped, strippedFix: tryFix(), stryker }));
    if (whole.outcome !== 'BROKEN' && ++found === COMMITS_EACH) break;
  }
});

function prove(dir: string, commit: string, ...flags: string[]) {
  const args = ['verdict', 'proof', '--json', '--base', `${commit}^`, '--command', command, ...flags];
  const started = performance.now();
  const { stdout } = spawnSync(process.execPath, [CLI, ...args, ...(setup ? ['--setup', setup] : [])], { cwd: dir });
  return { ...JSON.parse(stdout.toString()), ms: Math.round(performance.now() - started) };
}

/** With the same command, on the same lines, one run at a time. */
function runStryker(dir: string, product: FileChange[]) {
  const ranges = product.flatMap((change) =>
    hunksOf(change).flatMap(({ added }) => (added[0] ? `${change.path}:${added[0].line}-${added.at(-1)!.line}` : [])),
  );
  const settings = { mutate: ranges, commandRunner: { command }, concurrency: 1, reporters: ['json'], plugins: [] };
  writeFileSync(join(dir, 'stryker.conf.json'), JSON.stringify(settings));
  const started = performance.now();
  execFileSync('stryker', ['run'], { cwd: dir, stdio: 'pipe' });
  const ms = Math.round(performance.now() - started);
  const { files } = JSON.parse(readFileSync(join(dir, 'reports/mutation/mutation.json'), 'utf8'));
  for (const path of ['reports', 'stryker.conf.json']) rmSync(join(dir, path), { recursive: true });
  type Mutant = { status: string; replacement: string; location: { start: { line: number } } };
  const mutants = Object.values<{ mutants: Mutant[] }>(files).flatMap((file) => file.mutants);
  const survivors = mutants.filter(({ status }) => status === 'Survived');
  return { ms, faults: mutants.length, survivors: survivors.map((one) => [one.location.start.line, one.replacement]) };
}

function newAssertions({ syntax, added }: FileChange): number[] {
  const lines = syntax?.after?.scopes.flatMap(({ assertions }) => assertions.map(({ line }) => line)) ?? [];
  return lines.filter((line) => added.some((one) => one.line === line));
}

async function withoutNewAssertions(test: FileChange): Promise<string> {
  const { tree, grammar } = (await parseSource(test.path, test.after!))!;
  const code = new Source(tree, grammar.language);
  const lines = new Set(newAssertions(test));
  let [text, done] = ['', 0];
  walk(code.root, (node) => {
    if (!node.type.endsWith('_statement') || !lines.has(code.lineOf(node.start))) return true;
    text += code.text.slice(done, node.start) + grammar.language.faults.dropped.replace('@@', () => code.textOf(node));
    done = node.end;
    return false;
  });
  return text + code.text.slice(done);
}
