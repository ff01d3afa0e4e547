import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { PermitError } from '../../../src/core/model/errors.ts';
import { categorizer, ceilingOf, requiredClaims } from '../../../src/core/policy/categories.ts';
import { isListed } from '../../../src/core/policy/fields.ts';
import { hasRole, JOB_ROLES } from '../../../src/core/policy/jobs.ts';
import { defaultPolicy, parsePolicy } from '../../../src/core/policy/parse.ts';

const parse = (text: string) => parsePolicy(text, 'policy.yml');

describe('reading', () => {
  it.each([
    '',
    '# Nothing yet\n',
    'version: 1',
    'version: "1"',
    '---\nmerge:\n  # maxLines: 3\n',
    '{ "$schema": "policy.json" }',
  ])('%j is the default policy', (text) => expect(parse(text)).toEqual(defaultPolicy()));

  it('takes a lone item for a list, a claim with its argument unquoted, and merge keys', () => {
    const { agents, categories } = parse(`
      agents:
        renovate:
          accounts: renovate-bot
          standingClaims:
            - only_touches: [package.json, yarn.lock]
            - tests_pass: 3
      categories:
        billing: &careful { paths: src/billing, requires: [job_passes: audit] }
        tax: { <<: *careful, paths: 'src/{tax,vat}/**' }`);
    expect(agents.renovate).toMatchObject({
      accounts: ['renovate-bot'],
      standingClaims: ['only_touches: package.json, yarn.lock', 'tests_pass: 3'],
    });
    expect(categories.tax).toMatchObject({ paths: ['src/{tax,vat}/**'], requires: ['job_passes: audit'] });
  });

  // Each is the third line, under a section and a name.
  it.each([
    ['categories.auth', 'celing: assisted', 'unknown key (nearest: ceiling)'],
    ['categories.auth', 'ceiling: hands-off', '"hands_off"'],
    ['categories.auth', 'independent: yes', 'true or false'],
    ['categories.auth', 'paths: src/a/**, src/b/**', 'its own list item'],
    ['categories.auth', 'paths: src/a/** src/b/**', 'its own list item'],
    ['categories.auth', 'paths: src/{a, b}', 'with no space'],
    ['categories.auth', 'paths: src\\auth\\**', 'with /'],
    ['categories.auth', 'paths: “src/**”', 'straight quotes'],
    ['categories.auth', 'paths: "!src"', 'negated'],
    ['categories.auth', 'paths: **/login.js', 'needs quotes'],
    ['categories.auth', 'exclude: !vendor/**', 'needs quotes'],
    ['categories.auth', 'requires: tests_pass, lint_clean', 'its own list item'],
    ['categories.auth', 'requires: [test_pass]', 'nearest: tests_pass'],
    ['categories.ci', 'ceiling: hands_off', 'can never be hands_off'],
    ['categories.permit', 'exclude: AGENTS.md', 'nothing can be taken out'],
    ['agents.bot', 'accounts: @bot', 'needs quotes'],
    ['agents.bot', 'accounts: a, b', 'one GitLab username'],
    ['verifiers.api', 'ignore: fixtures\\**', 'with /'],
    ['verifiers.perf', 'patern: x', 'nearest: pattern'],
  ])('under %s, `%s` is refused at its line: %s', (place, line, cause) => {
    const [section, name] = place.split('.');
    const read = () => parse(`${section}:\n  ${name}:\n    ${line}\n`);
    expect(read).toThrow(/^policy\.yml:3: /);
    expect(read).toThrow(cause);
  });

  it.each([
    ['version: 2', 'a newer Permit Gate'],
    ['Mode: observe', 'nearest: mode'],
    ['mode:observe', '`key: value`'],
    ['mode: observe\nmode: enforce', ':2: Map keys must be unique'],
    ['mode: observe\n---\nmode: enforce', 'a second document'],
    ['merge:\n\tmaxLines: 3', ':2: Tabs'],
    ['merge: { waitLimit: 6 }', 'a duration such as'],
    ['licenses:\n  allow: MIT, ISC', 'its own list item'],
    ['categories: { Auth: { paths: a } }', 'spelt auth'],
    ['categories: { billing: { ceiling: assisted } }', 'needs paths'],
    ['agents: { a: { shared: true } }', 'needs accounts or duoFlows'],
    ['agents: { a: { accounts: Bot }, b: { accounts: "@bot" } }', 'already listed under agents.a'],
    ['agents: { a: { accounts: x } }\ntrust: { flowAccounts: x }', 'already listed under trust.flowAccounts'],
    ['trust: { flowAccounts: [ai-permit-acme, "@AI-Gate-Repair-acme"] }', 'must not record approvals'],
    ['agents: { a: { accounts: ai-gate-repair-acme } }', 'always needs a person'],
    ['agents: { a: { accounts: x, shared: true, standingClaims: docs_only } }', "the person's own work"],
  ])('%j is refused: %s', (text, cause) => expect(() => parse(text)).toThrow(cause));

  it('refuses what is past its limits', () => {
    const aliases = Array.from({ length: 30 }, (_, n) => `k${n + 1}: &a${n + 1} [*a${n}, *a${n}]`);
    expect(() => parse(['k0: &a0 [x]', ...aliases].join('\n'))).toThrow(/alias count/);
    expect(() => parse('['.repeat(20_000))).toThrow(PermitError);
    expect(() => parse('#'.repeat(2 ** 20 + 1))).toThrow('over 1 MB');
  });
});

describe('any policy', () => {
  const RUNS = { seed: 2026, numRuns: 100 };
  const globs = fc.array(fc.constantFrom('**/*.sql', 'src/{a,b}/**', 'app/[id]', '#1', 'my docs', 'null', '@scope/*'));
  const written = fc.record({
    mode: fc.constantFrom('observe', 'enforce'),
    categories: fc.dictionary(fc.constantFrom('auth', 'docs'), fc.record({ paths: globs, independent: fc.boolean() })),
    jobs: fc.record({ tests: fc.array(fc.string({ minLength: 1 })) }),
    merge: fc.record({ maxLines: fc.nat() }),
  });

  it('reads back from YAML and from JSON', () => {
    const property = fc.property(written, fc.constantFrom(stringify, JSON.stringify), (policy, write) => {
      expect(parse(write(policy))).toMatchObject(policy);
    });
    fc.assert(property, RUNS);
  });

  it('is read or refused with a line when it is damaged', () => {
    const noise = fc.string({ unit: fc.constantFrom(...'*&!:-[]{}"\n\t #<?|a') });
    const property = fc.property(written, fc.nat(120), fc.nat(9), noise, (policy, at, removed, added) => {
      const text = stringify(policy);
      try {
        expect(parse(text.slice(0, at) + added + text.slice(at + removed)).version).toBe(1);
      } catch (error) {
        expect(error).toMatchObject({ code: 'POLICY_INVALID', message: expect.stringMatching(/^policy\.yml:\d+: /) });
      }
    });
    fc.assert(property, { ...RUNS, numRuns: 300 });
  });
});

describe('meaning', () => {
  const policy = parse(`
    agents:
      trusted: { accounts: ['@Bot', 7] }
      capped: { accounts: other, ceiling: supervised }
    categories:
      billing: { paths: billing, requires: [tests_pass, lint_clean] }
      auth: { exclude: src/access-log.ts, ceiling: hands_off }
      docs: { paths: 'site/**' }
    jobs:
      tests: ['check:*']`);

  it.each([
    ['billing/README.md', 'billing'],
    ['billing/AGENTS.md', 'permit'],
    ['billing/migrations/1.sql', 'migrations'],
    ['src/access-log.ts', 'backend'],
    ['site/index.html', 'docs'],
  ])('%s is in %s', (path, category) => expect(categorizer(policy)(path)).toBe(category));

  it.each([
    ['backend', 'trusted', 'hands_off'],
    ['auth', 'trusted', 'hands_off'],
    ['billing', 'trusted', 'supervised'],
    ['dependencies', 'trusted', 'hands_off'],
    ['payments', 'trusted', 'supervised'],
    ['ci', 'trusted', 'supervised'],
    ['docs', 'capped', 'supervised'],
    ['docs', 'unlisted', 'assisted'],
  ])('in %s, %s stops at %s', (category, agent, level) => expect(ceilingOf(policy, category, agent)).toBe(level));

  it('requires the claims of every category touched', () => {
    expect(requiredClaims(policy, ['docs', 'permit'])).toEqual([]);
    expect(requiredClaims(policy, ['backend', 'billing'])).toEqual(['tests_pass', 'lint_clean']);
  });

  it('knows an account by its name in any case, or by its id', () => {
    const accounts = [
      [1, 'bot'],
      [7, 'renamed'],
      [2, '7'],
    ] as const;
    const listed = accounts.map(([id, username]) => isListed(policy.agents.trusted!.accounts, { id, username }));
    expect(listed).toEqual([true, true, false]);
  });

  it.each([
    ['rspec', [], ['tests']],
    ['check', ['junit'], ['tests']],
    ['eslint', ['junit'], ['lint']],
    ['build-and-test', [], ['tests', 'build']],
    ['deploy-test-env', [], []],
    ['latest', [], []],
    ['semgrep-sast', [], ['vulnerabilities']],
    ['leaks', ['secret_detection'], ['secrets']],
    ['verdict-gate:verify', ['junit'], []],
  ])('by default the job %s with reports %j is for %j', (name, reports, roles) => {
    expect(JOB_ROLES.filter((role) => hasRole(defaultPolicy(), role)({ name, group: name, reports }))).toEqual(roles);
  });

  it('a list of jobs replaces the guess', () => {
    const isTests = (name: string) => hasRole(policy, 'tests')({ name, group: name, reports: ['junit'] });
    expect(['check:unit', 'test'].map(isTests)).toEqual([true, false]);
  });
});
