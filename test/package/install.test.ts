import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { VERIFIERS } from '../../src/core/verifiers.ts';
import { lastVerdict, ROOT } from '../kit/cli.ts';
import { buildLedger, entries, policyFile } from '../kit/ledger.ts';
import { makeRepo, tempDir, writeFiles } from '../kit/repo.ts';
import { connect } from '../mcp/kit.ts';
import { LIBRARY, REWORK, SHOP } from '../verifiers/shop.ts';
import { serveRegistry } from '../verifiers/upgrade/packages.ts';
import { emptyProjectWith, freshClone, npm, run } from './kit.ts';

const INSTALL_MS = 600_000;
const read = (...path: string[]) => readFileSync(join(...path), 'utf8');

const projects = { tarball: '', git: '' };
let [tarball, shop] = ['', ''];
let registry: Awaited<ReturnType<typeof serveRegistry>>;
let env: NodeJS.ProcessEnv;

beforeAll(async () => {
  const clone = freshClone();
  async function fromTarball() {
    symlinkSync(join(ROOT, 'node_modules'), join(clone, 'node_modules'));
    const packed = tempDir();
    await npm(['pack', '--pack-destination', packed], clone);
    tarball = join(packed, readdirSync(packed)[0]!);
    return emptyProjectWith(tarball);
  }
  [projects.tarball, projects.git] = await Promise.all([
    fromTarball(),
    emptyProjectWith(`git+${pathToFileURL(clone)}`),
  ]);

  const repo = makeRepo({ ...SHOP, 'cost.txt': '100\n' });
  repo.branch();
  repo.commit(REWORK, 'Rework the shop\n\n## Claims\n- no_migrations\n- docs_only\n');
  shop = repo.dir;
  registry = await serveRegistry(LIBRARY, 'token');
  env = registry.settings('token');
}, INSTALL_MS);
afterAll(() => registry?.close());

describe.each(['tarball', 'git'] as const)('installed from %s', (source) => {
  const bin = () => join(projects[source], 'node_modules/.bin/permit');
  const permit = (args: string[], cwd = shop) => run(bin(), args, cwd, env);

  it('verifies', async () => {
    const { code, stdout } = await permit(['verify', '--json']);
    expect([code, JSON.parse(stdout).claims]).toMatchObject([
      2,
      [{ verdict: 'verified' }, { verdict: 'contradicted' }],
    ]);
  });

  it('replays, and proves a change with the grammars that it ships', async () => {
    const repo = makeRepo({ 'cart.cjs': 'exports.fee = 1;\n', 'test/cart.cjs': '' });
    repo.branch();
    const test = "require('node:assert').equal(require('../cart.cjs').total(2, 3), 5);\n";
    repo.commit({ 'cart.cjs': 'exports.fee = 1;\nexports.total = (a, b) => a + b;\n', 'test/cart.cjs': test });
    const replayed = await permit(['replay', '--json'], repo.dir);
    expect(JSON.parse(replayed.stdout).changes.at(-1)).toMatchObject({ categories: ['tests', 'backend'] });
    const { stdout } = await permit(
      ['verdict', 'proof', '--base', 'main', '--command', 'node test/cart.cjs'],
      repo.dir,
    );
    expect(lastVerdict(stdout)).toMatchObject({
      outcome: 'PASS',
      evidence: expect.arrayContaining([expect.objectContaining({ kind: 'caught' })]),
    });
  });

  it('sets a project up from the files that it ships', async () => {
    const { dir } = makeRepo();
    expect(await permit(['init', '--mcp'], dir)).toMatchObject({ code: 0, stderr: '' });
    expect(read(dir, '.permit/policy.yml')).toContain('mode: observe');
    expect(read(dir, 'AGENTS.md')).toContain('## Claims');
    expect(read(dir, '.permit/ci/verify.yml')).toContain(read(ROOT, 'templates/verify.yml').slice(-200));

    const PATH = [dirname(bin()), process.env.PATH].join(delimiter);
    const server = await connect({
      ...JSON.parse(read(dir, '.gitlab/duo/mcp.json')).mcpServers['permit-gate'],
      cwd: dir,
      env: { PATH },
    });
    onTestFinished(server.close);
    expect((await server.call('check_claims', { claims: '## Claims\n- no_ci_change' })).data.decision).toBe('blocked');
  });

  it('lints the flows that it ships', async () => {
    const { code, stdout } = await permit(['flow', 'lint', '--json']);
    expect([code, JSON.parse(stdout).files.length]).toEqual([0, readdirSync(join(ROOT, 'flows')).length]);
  });

  // Both sources end in the same files, so one of them is enough here.
  it.runIf(source === 'tarball').each([
    ['api', [], 'FAIL', 2],
    ['i18n', [], 'FAIL', 2],
    ['upgrade', [], 'FAIL', 2],
    ['flaky', ['--command', 'sh cart.sh', '--residual-rate', '20%'], 'PASS', 0],
    ['perf', ['--command', 'cat cost.txt', '--metric', 'output', '--runs', '8'], 'FAIL', 2],
  ])('runs the %s verifier', async (verifier, args, outcome, exitCode) => {
    const { code, stdout } = await permit(['verdict', verifier, ...args]);
    expect([code, lastVerdict(stdout)]).toMatchObject([exitCode, { verifier, outcome }]);
  });

  it('brings the packages that verifiers load, and none of its own source or tests', () => {
    const visible = (folder: string) => readdirSync(join(projects[source], folder)).filter((name) => name[0] !== '.');
    const loaded = VERIFIERS.flatMap(({ packages }) => Object.keys(packages ?? {}));
    expect(Object.keys(JSON.parse(read(ROOT, 'package.json')).dependencies)).toEqual([...loaded, 'zod'].sort());
    expect(loaded.filter((name) => !existsSync(join(projects[source], 'node_modules', name)))).toEqual([]);
    const shipped = JSON.parse(read(ROOT, 'package.json')).files.filter((name: string) => existsSync(join(ROOT, name)));
    expect(visible('node_modules/permit-gate')).toEqual(['LICENSE', 'README.md', 'package.json', ...shipped].sort());
    expect(visible('node_modules/permit-gate/dist/types')).toEqual(['core', 'index.d.ts']);
  });
});

it('installs globally from the tarball', async () => {
  const prefix = tempDir();
  await npm(['install', '--global', '--prefix', prefix, tarball], prefix);
  expect(await run(join(prefix, 'bin/permit'), ['flow', 'lint'], shop, env)).toMatchObject({ code: 0, stderr: '' });
});

describe('the API', () => {
  it("compiles in a strict project, with the manual's examples, and runs", async () => {
    const examples = [...read(ROOT, 'docs/api.md').matchAll(/^```ts\n(.*?)^```/gms)].map(([, code], n) => [
      `example${n}.ts`,
      code,
    ]);
    const compilerOptions = {
      module: 'nodenext',
      target: 'es2022',
      lib: ['es2022'],
      strict: true,
      exactOptionalPropertyTypes: true,
      skipLibCheck: false,
      types: ['node'],
      typeRoots: [join(ROOT, 'node_modules/@types')],
    };
    const project = projects.tarball;
    writeFiles(project, {
      ...Object.fromEntries(examples),
      'consumer.ts': read(import.meta.dirname, 'consumer.ts'),
      'tsconfig.json': JSON.stringify({ compilerOptions }),
    });
    expect(examples).not.toEqual([]);
    expect(await run(join(project, 'node_modules/.bin/tsc'), [], project, env)).toMatchObject({ code: 0, stdout: '' });

    const { gitDir } = await buildLedger([1, 2, 3].map((mr) => entries.merge(mr)));
    const input = JSON.stringify({ repo: shop, ledger: { repo: gitDir, policy: policyFile() } });
    const { stdout, stderr } = await run(process.execPath, ['consumer.js', input], project, env);
    expect(stderr).toBe('');
    expect(JSON.parse(stdout)).toEqual({
      exported: [
        'PermitError',
        'auditLedger',
        'levels',
        'readLedger',
        'verify',
        'verifyA11y',
        'verifyApi',
        'verifyApiByReplay',
        'verifyFlaky',
        'verifyI18n',
        'verifyMergeRequest',
        'verifyMigrations',
        'verifyPerf',
        'verifyProof',
        'verifyUpgrade',
      ],
      claims: ['contradicted'],
      outcomes: ['FAIL', 'BROKEN', 'FAIL', 'FAIL', 'PASS', 'FAIL'],
      progressed: true,
      merged: [3, 2],
      level: 'supervised',
      checked: 3,
      errors: ['USAGE', 'USAGE', 'CANCELLED'],
    });
  });

  it('can be required, and keeps every other file out of reach', async () => {
    const script = "console.log(typeof require('permit-gate').verify); require('permit-gate/dist/cli.js')";
    const { stdout, stderr } = await run(process.execPath, ['-e', script], projects.tarball, env);
    expect([stdout, stderr]).toEqual(['function\n', expect.stringContaining('ERR_PACKAGE_PATH_NOT_EXPORTED')]);
  });
});

it('gives the licence of what each bundle holds', () => {
  const [all, executor, steps] = ['NOTICES.txt', 'bundle/permit.mjs', 'bundle/steps.mjs'].map((file) =>
    read(projects.tarball, 'node_modules/permit-gate/dist', file),
  );
  const yamlCopyright = read(ROOT, 'node_modules/yaml/LICENSE').split('\n')[0];
  for (const text of [all, executor, steps])
    expect([text!.includes(yamlCopyright!), /^(\/\/ )?zod@\d/m.test(text!)]).toEqual([true, true]);
  expect([all, executor, steps].map((text) => text!.includes('@modelcontextprotocol/server@'))).toEqual([
    true,
    false,
    false,
  ]);
});
