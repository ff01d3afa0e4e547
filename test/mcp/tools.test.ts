import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { ROOT } from '../kit/cli.ts';
import { type ExecutorWorld, startExecutorWorld } from '../kit/executor.ts';
import { makeRepo } from '../kit/repo.ts';
import { junit } from '../kit/scenario.ts';
import { FLAKY, FLAKY_SETTINGS, LIBRARY, policyWith, REWORK, SHOP, STEADY } from '../verifiers/shop.ts';
import { serveRegistry } from '../verifiers/upgrade/packages.ts';
import { connect, type Server } from './kit.ts';

let shop: ReturnType<typeof makeRepo>;
let world: ExecutorWorld;
let registry: Awaited<ReturnType<typeof serveRegistry>>;
let server: Server;

beforeAll(async () => {
  shop = makeRepo({ ...SHOP, 'cost.txt': '100\n', '.permit/policy.yml': policyWith({ flaky: FLAKY_SETTINGS }) });
  shop.branch();
  shop.commit(REWORK);
  [world, registry] = await Promise.all([startExecutorWorld(), serveRegistry(LIBRARY, 'token')]);
  server = await connect({ cwd: shop.dir, env: { ...world.executorEnv, ...registry.settings('token') } });
});
afterAll(() => Promise.all([server.close(), world.close(), registry.close()]));

describe('the list of tools', () => {
  it('says of each whether it writes, can do harm or reaches out', () => {
    const hints = server.tools.map(({ name, annotations: a }) => [
      name,
      [a?.readOnlyHint, a?.destructiveHint, a?.openWorldHint],
    ]);
    const [readsFiles, readsGitLab, downloads, runsCommands] = [
      [true, false, false],
      [true, false, true],
      [false, false, true],
      [false, true, true],
    ];
    expect(Object.fromEntries(hints)).toEqual({
      check_claims: readsFiles,
      verify_merge_request: readsGitLab,
      agent_levels: readsGitLab,
      verify_api: readsFiles,
      verify_i18n: readsFiles,
      verify_upgrade: downloads,
      verify_flaky: runsCommands,
      verify_perf: runsCommands,
      verify_proof: runsCommands,
      verify_migrations: runsCommands,
      verify_a11y: runsCommands,
      replay_api: runsCommands,
      bisect_flaky: runsCommands,
      flaky_runs_needed: readsFiles,
      validate_verdict: readsFiles,
    });
  });

  it('gives each a closed input schema with every field described, an output schema and a row in the manual', () => {
    const manual = readFileSync(join(ROOT, 'docs/mcp.md'), 'utf8');
    for (const { name, inputSchema, outputSchema } of server.tools) {
      const undescribed = Object.entries<any>(inputSchema.properties!).filter(([, field]) => !field.description);
      expect([name, inputSchema.additionalProperties, undescribed, outputSchema?.type]).toEqual([
        name,
        false,
        [],
        'object',
      ]);
      expect(manual).toContain(`| \`${name}\``);
    }
  });
});

describe('check_claims', () => {
  it('judges claims against uncommitted work and reports, and leaves the repository as it was', async () => {
    const repo = makeRepo({ 'README.md': '# Shop\n', '.gitignore': 'reports\n' });
    repo.write({ 'src/cart.py': 'total = 3\n', 'reports/junit.xml': junit(['cart totals']) });
    const before = [repo.git('status', '--porcelain'), repo.git('count-objects')];
    const { data, text, isError } = await server.call('check_claims', {
      repo: repo.dir,
      reports: join(repo.dir, 'reports'),
      claims: '\uFEFFAdds a cart.\r\n\r\n## Claims\r\n- tests_pass\r\n- docs_only\r\n- lint_clean\r\n',
    });
    expect(data).toMatchObject({
      decision: 'blocked',
      dirty: true,
      claims: [{ verdict: 'verified' }, { verdict: 'contradicted' }, { verdict: 'unverifiable' }],
    });
    expect([text, isError]).toEqual([expect.stringContaining('src/cart.py'), undefined]);
    expect([repo.git('status', '--porcelain'), repo.git('count-objects')]).toEqual(before);
  });
});

describe('on GitLab', () => {
  it("verifies a merge request that is ready, and writes nothing even with the executor's token and key", async () => {
    await world.earn('hands_off');
    const mr = await world.greenMr();
    const before = [world.gitlab.writes().length, await world.branches()];
    const verified = await server.call('verify_merge_request', {
      url: `${world.projectUrl}/-/merge_requests/${mr.iid}`,
    });
    const levels = await server.call('agent_levels', { url: world.projectUrl, agent: 'agent' });
    expect(verified.data).toMatchObject({ decision: 'ready', agent: 'agent', claims: [{ verdict: 'verified' }] });
    expect(levels.data.rows).toContainEqual(expect.objectContaining({ category: 'backend', level: 'hands_off' }));
    expect([world.gitlab.writes().length, await world.branches()]).toEqual(before);
  });
});

describe('the verifiers', () => {
  it.each([
    ['verify_api', {}, { outcome: 'FAIL', evidence: [{ class: 'breaking' }] }],
    ['verify_api', { baseFile: 'openapi.yml', headFile: 'openapi.yml' }, { outcome: 'PASS' }],
    ['verify_api', { baseFile: 'cart.sh', headFile: 'openapi.yml' }, { outcome: 'BROKEN' }],
    ['verify_i18n', {}, { outcome: 'FAIL', evidence: [{ kind: 'placeholders', key: 'hi' }] }],
    ['verify_upgrade', {}, { outcome: 'FAIL', evidence: [{ file: 'src/app.js', line: 2 }, { kind: 'compared' }] }],
    ['verify_flaky', {}, { outcome: 'PASS', detail: expect.stringContaining('20%') }],
    ['verify_perf', { command: 'cat cost.txt', metric: 'output', runs: 8, warmup: 0 }, { outcome: 'FAIL' }],
  ])('%s with %o', async (name, input, expected) => {
    const { data, text } = await server.call(name, input);
    expect(data).toMatchObject({ verifier: name.replace('verify_', ''), ...expected });
    const validation = await server.call('validate_verdict', { text });
    expect(validation.data).toMatchObject({ valid: true, verdicts: [{ outcome: expected.outcome }] });
  });

  it('names the commit that made a test flaky', async () => {
    const repo = makeRepo({ 'cart.sh': STEADY });
    repo.branch();
    const culprit = repo.commit({ 'cart.sh': FLAKY });
    repo.commit({ 'README.md': '# Shop\n' });
    const { data } = await server.call('bisect_flaky', { repo: repo.dir, ...FLAKY_SETTINGS });
    expect(data).toMatchObject({ outcome: 'FAIL', detail: expect.stringContaining(culprit.slice(0, 7)) });
  });

  it('cuts thousands of findings to what a model can read, and says how many it left out', async () => {
    const source = Object.fromEntries(Array.from({ length: 3000 }, (_, n) => [`key${n}`, `Text ${n}`]));
    shop.write({ '.git/en.json': JSON.stringify(source), '.git/de.json': '{"key0": "Wort"}' });
    const { data, text } = await server.call('verify_i18n', { source: '.git/en.json', target: '.git/de.json' });
    expect(data.evidence.length + data.omitted).toBe(2999);
    expect(text.length + JSON.stringify(data).length).toBeLessThan(30_000);
  });

  it('works out the runs needed', async () => {
    // The least n with 0.95^n <= 0.05, and with 0.99^n <= 0.05.
    expect((await server.call('flaky_runs_needed')).data.runs).toBe(59);
    expect((await server.call('flaky_runs_needed', { residualRate: 0.01 })).data.runs).toBe(299);
  });
});

describe('validate_verdict', () => {
  const verdict = {
    schema: 'verdict-gate/1',
    verifier: 'flaky',
    outcome: 'UNSURE',
    detail: '',
    evidence: [],
    guards: [],
    needs_human: true,
  };
  const line = (changes = {}) => `VERDICT ${JSON.stringify({ ...verdict, ...changes })}\n`;

  it('reads the file that --out writes, as Windows saves it', async () => {
    const text = `\uFEFF${JSON.stringify(verdict, null, 2).replaceAll('\n', '\r\n')}`;
    expect((await server.call('validate_verdict', { text })).data).toMatchObject({
      valid: true,
      verdicts: [{ exitCode: 3 }],
    });
  });

  it.each([
    [line({ outcome: 'pass' }), 'outcome: Invalid option'],
    [line().slice(0, 50), 'not JSON'],
    [line() + line({ outcome: 'PASS' }), 'two verdicts'],
    [`$ echo ${line()}`, 'No line starts with VERDICT'],
    [`${line()}Job's log exceeded limit of 4194304 bytes.\n`, 'cut off'],
  ])('refuses %j', async (text, problem) => {
    const { data } = await server.call('validate_verdict', { text });
    expect(data).toMatchObject({ valid: false, problems: [expect.stringContaining(problem)] });
  });
});

it.each([
  ['check_claims', { claim: '- docs_only' }, '"claim"'],
  ['check_claims', { base: 'no-such-branch' }, 'no-such-branch'],
  ['check_claims', { repo: 'no-such-folder' }, 'no-such-folder'],
  ['agent_levels', { agent: 'nobody' }, 'There is no agent nobody'],
  ['verify_api', { baseFile: 'openapi.yml' }, 'two files'],
  ['verify_perf', {}, 'no command to run'],
  ['verify_perf', { command: 'true', threshold: 10 }, 'threshold'],
  ['verify_upgrade', { package: 'lib', from: '^1', to: '2.0.0' }, 'not an exact version'],
])('answers %s with %o by an error that names the cause', async (name, input, cause) => {
  expect(await server.call(name, input)).toEqual({
    isError: true,
    data: undefined,
    text: expect.stringContaining(cause),
  });
});
