import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { CLAIM_NAMES } from '../../../src/core/claims/index.ts';
import { readClaims } from '../../../src/core/formats/claims-section.ts';
import { parsePolicy } from '../../../src/core/policy/parse.ts';
import { doctor } from '../../../src/features/install/doctor.ts';
import { putMarkedSection } from '../../../src/features/install/formats/marked-section.ts';
import { type InitOptions, init } from '../../../src/features/install/init.ts';
import { originAddress } from '../../../src/features/install/origin.ts';
import { CLAIMS_GUIDE } from '../../../src/features/install/render/claims-guide.ts';
import { openRepository } from '../../../src/io/git/repository.ts';
import { permit, ROOT } from '../../kit/cli.ts';
import { type Files, makeRepo, tempDir } from '../../kit/repo.ts';
import { junit } from '../../kit/scenario.ts';
import { NO_GITLAB, PYTHON_CI, PYTHON_PROJECT } from './kit.ts';

const [POLICY, CI, COPY, MCP] = [
  '.permit/policy.yml',
  '.gitlab-ci.yml',
  '.permit/ci/verify.yml',
  '.gitlab/duo/mcp.json',
];

function checkout(files: Files) {
  const repo = makeRepo(files);
  const read = (path: string) => readFileSync(join(repo.dir, path), 'utf8');
  return {
    ...repo,
    read,
    policy: () => parsePolicy(read(POLICY), POLICY),
    init: (options: InitOptions = {}) => init({ repo: repo.dir, env: {}, ...options }),
    faults: async () => (await doctor({ repo: repo.dir, env: {} })).findings.filter(({ status }) => status !== 'ok'),
  };
}

it('sets up the files of a Python project with no token, and a second run changes nothing', async () => {
  const repo = checkout(PYTHON_PROJECT);
  const { code, stdout } = await permit(['init'], { cwd: join(repo.dir, 'shop'), env: NO_GITLAB });
  expect(code).toBe(0);
  expect(stdout).toMatch(/migrations +shop\/migrations\/0001_initial.py\n +auth +shop\/login.py/);
  expect(stdout).toContain('Set GITLAB_TOKEN');
  expect(repo.policy()).toMatchObject({ mode: 'observe', jobs: { tests: ['pytest'] } });
  expect(repo.read(CI)).toBe(`${PYTHON_CI}\ninclude:\n  - local: ${COPY}\n    inputs:\n      stage: check\n`);
  repo.commit({});
  expect(new Set((await repo.init()).files.map(({ change }) => change))).toEqual(new Set(['unchanged']));
  expect(repo.git('status', '--porcelain')).toBe('');
  expect((await repo.faults()).map(({ check }) => check)).toEqual(['policy', 'gitlab']);
});

it('keeps comments, byte order marks, line endings, letter case and other servers', async () => {
  const saved = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  const policy = saved('# Ours.\nmode: enforce\n');
  const repo = checkout({
    [CI]: saved('# Shared jobs\ninclude: ci/jobs.yml # pinned\n'),
    'ci/jobs.yml': 'unit:\n  script: make test\n',
    'agents.md': saved('# Notes\n\nUse tabs.'),
    [POLICY]: policy,
    [MCP]: saved('{\n\t"mcpServers": { "docs": { "url": "http://localhost:1" } }\n}\n'),
  });
  const report = await repo.init({ mcp: true });
  expect(report.testJobs).toEqual(['unit']);
  expect(repo.read(POLICY)).toBe(policy);
  expect(repo.read(CI)).toBe(saved(`# Shared jobs\ninclude:\n  - ci/jobs.yml # pinned\n  - local: ${COPY}\n`));
  expect(repo.read('agents.md').startsWith(saved('# Notes\n\nUse tabs.\n\n<!-- permit:begin'))).toBe(true);
  expect(repo.read('agents.md')).not.toMatch(/[^\r]\n/);
  expect(JSON.parse(repo.read(MCP).slice(1)).mcpServers).toEqual({
    docs: { url: 'http://localhost:1' },
    'permit-gate': { type: 'stdio', command: 'permit', args: ['mcp'] },
  });
  expect((await repo.init({ mcp: true })).files.filter(({ change }) => change !== 'unchanged')).toEqual([]);
});

it("replaces an older release's parts, and neither the team's text nor a formatter's work", async () => {
  const repo = checkout({
    'AGENTS.md': 'Before\n\n<!-- permit:begin -->\nOld\n<!-- permit:end -->\n\nAfter\n',
    [COPY]: '# old\n',
    [CI]: `include: /${COPY}\n`,
  });
  expect((await repo.faults()).map(({ message }) => message)).toEqual(
    expect.arrayContaining([expect.stringContaining('AGENTS.md differs'), `${COPY} is outdated`]),
  );
  await repo.init();
  expect(repo.read('AGENTS.md')).toMatch(/^Before\n\n<!-- permit:begin.*\n\n## Claims\n[\s\S]*-->\n\nAfter\n$/);
  expect(repo.read(COPY)).toContain('verdict-gate:verify:');
  expect(repo.read(CI)).toBe(`include: /${COPY}\n`);
  repo.write({ 'AGENTS.md': repo.read('AGENTS.md').replaceAll('| --- |', '| ------- |').replaceAll(' |\n', '   |\n') });
  expect((await repo.init()).files).toContainEqual({ path: 'AGENTS.md', change: 'unchanged' });
});

it('writes through a link to CLAUDE.md', async () => {
  const repo = checkout({ 'CLAUDE.md': '# Notes\n' });
  symlinkSync('CLAUDE.md', join(repo.dir, 'AGENTS.md'));
  await repo.init();
  expect(repo.read('CLAUDE.md')).toContain('## Claims');
});

it.each([
  { ci: 'unit: { script: x }', stage: undefined, tests: ['unit'] },
  {
    ci: '.t: { stage: qa, artifacts: { reports: { junit: a } } }\nstages: [make, qa]\ngo: { extends: .t }',
    stage: 'qa',
    tests: ['go'],
  },
  { ci: 'include: { template: Jobs/SAST.gitlab-ci.yml }\nunit: { script: x }', stage: undefined },
  { ci: 'include: { project: a/b, file: c.yml }\nunit: { stage: qa, script: x }', stage: 'qa' },
  { ci: 'include: { project: a/b, file: c.yml }\nunit: { extends: .theirs }', stage: '.post' },
  { ci: 'unit: { script: x }\nchild: { trigger: { include: c.yml } }', stage: undefined },
  { ci: 'spec: { inputs: {} }\n---\nunit: { script: !reference [.a, b] }', stage: undefined, tests: ['unit'] },
])('picks a stage that exists, and lists test jobs only when it sees them all: $ci', async ({ ci, stage, tests }) => {
  const repo = checkout({ [CI]: ci });
  await repo.init();
  const { include } = parse(repo.read(CI).split('---\n').at(-1)!, { logLevel: 'error' });
  expect(include.at(-1)).toEqual({ local: COPY, ...(stage && { inputs: { stage } }) });
  expect(repo.policy().jobs.tests).toEqual(tests);
});

it('leaves a project that runs the verifiers its own way alone', async () => {
  const repo = checkout({ [CI]: 'verdict-gate:verify:\n  script: permit verdict auto\n' });
  expect((await repo.init()).files.map(({ path }) => path)).toEqual([POLICY, 'AGENTS.md']);
});

it.each<[string, Files, RegExp, InitOptions?]>([
  ['a broken CI file', { [CI]: 'a: [\n' }, /\.gitlab-ci\.yml is not a valid CI file/],
  ['a wrong policy', { [POLICY]: 'version: 1\nmood: observe\n' }, /policy\.yml:2: mood: unknown key/],
  ['two policies', { [POLICY]: '', '.permit/policy.json': '{}' }, /Keep one/],
  ['UTF-16', { 'AGENTS.md': Buffer.from('\uFEFF# Notes\n', 'utf16le') }, /AGENTS\.md: it is not UTF-8/],
  ['a lost end mark', { 'AGENTS.md': '<!-- permit:begin -->\nMine\n' }, /needs one permit:begin/],
  ['broken JSON', { [MCP]: '{ // mine\n}' }, /mcp\.json:1: not valid JSON/, { mcp: true }],
  ['a URL for a path', { a: '' }, /--executor-project takes/, { executorProject: 'https://example.com/a/b' }],
  ['a project but no token', { a: '' }, /no token for acme\/shop/, { project: 'acme/shop' }],
])('names the cause of %s, and writes nothing', async (_, files, message, options) => {
  const repo = checkout(files);
  await expect(repo.init(options)).rejects.toThrow(message);
  expect(repo.git('status', '--porcelain')).toBe('');
});

it.each([
  ['git@gitlab.com:acme/shop.git', {}, 'https://gitlab.com/acme/shop'],
  [
    'ssh://git@code.example.com:2222/acme/web/shop',
    { GITLAB_HOST: 'https://code.example.com/lab' },
    'https://code.example.com/lab/acme/web/shop',
  ],
  ['https://me:secret@code.example.com/acme/shop.git/', {}, 'https://code.example.com/acme/shop'],
  ['git@code.example.com:acme/shop.git', {}, expect.stringContaining('not on https://gitlab.com. Set GITLAB_HOST')],
  ['../shop', {}, expect.stringContaining('No project is named')],
])('takes the project from the origin %s', async (origin, env, address) => {
  const repo = makeRepo();
  repo.git('remote', 'add', 'origin', origin);
  expect(await originAddress(await openRepository(repo.dir), env).catch((error) => error.message)).toEqual(address);
});

describe('the guide in AGENTS.md', () => {
  const example = /```markdown\n([^`]*)```/.exec(CLAIMS_GUIDE)![1]!;

  it('names every claim, and its example reads as claims', () => {
    for (const name of CLAIM_NAMES) expect(CLAIMS_GUIDE).toContain(`| \`${name}\` |`);
    expect(readClaims(example).claims.map(({ claim }) => claim)).toEqual(['tests_pass', 'only_touches']);
  });

  it('gives a command that tells a true description from a false one', async () => {
    const repo = makeRepo();
    const scratch = tempDir({ 'description.md': example, 'junit.xml': junit(['totals']) });
    const command = /^permit (verify .*)$/m.exec(CLAIMS_GUIDE)![1]!.replaceAll('/tmp', scratch).split(' ');
    repo.write({ 'src/cart/total.py': 'total = 1\n' });
    expect((await permit(command, { cwd: repo.dir })).code).toBe(0);
    repo.write({ 'README.md': 'Changed\n' });
    expect((await permit(command, { cwd: repo.dir })).code).toBe(2);
  });
});

it('this project uses itself: its policy is valid and its guide is current', () => {
  const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');
  expect(parsePolicy(read(POLICY), POLICY).jobs.tests).toEqual(['test']);
  expect(putMarkedSection(read('AGENTS.md'), CLAIMS_GUIDE, 'AGENTS.md')).toBe(read('AGENTS.md'));
  expect(readClaims(read('.gitlab/merge_request_templates/Default.md')).claims).toEqual([]);
});

it('starts the verifier job for code, unless that would only make an idle pipeline beside the branch pipeline', async () => {
  const startsForCode = async (files: Files) => {
    const repo = checkout(files);
    await repo.init();
    return parse(repo.read(COPY).split('---\n')[0]!).spec.inputs['start-for-code'].default;
  };
  const onBranches = { [CI]: 'unit: { script: pytest }\n' };
  expect(await startsForCode(onBranches)).toBe(false);
  expect(
    await startsForCode({ ...onBranches, [POLICY]: 'version: 1\nverifiers: { proof: { command: pytest } }\n' }),
  ).toBe(true);
  expect(await startsForCode({ [CI]: 'unit: { script: pytest, only: [merge_requests] }\n' })).toBe(true);
});
