import { expect, it } from 'vitest';
import { outlineOfCi, readCiFile } from '../../../src/core/formats/gitlab-ci.ts';
import { generateKey } from '../../../src/core/ledger/keys.ts';
import { Policy } from '../../../src/core/policy/schema.ts';
import { diagnoseCheckout } from '../../../src/features/install/checks/checkout.ts';
import type { InstallationFacts } from '../../../src/features/install/checks/diagnosis.ts';
import { planSetup } from '../../../src/features/install/checks/installation.ts';
import type { RefRule, Site } from '../../../src/features/install/installation.ts';
import { PYTHON_CI } from './kit.ts';

const { publicKey } = generateKey();

function sound(): InstallationFacts {
  const rule = (name: string): RefRule => ({
    kind: 'branch',
    name,
    openTo: [],
    alsoOpenTo: [],
    push: true,
    merge: true,
    forcePush: false,
  });
  const site: Site = {
    id: 1,
    path: 'acme/shop',
    defaultBranch: 'main',
    ciPath: '.gitlab-ci.yml',
    ciEnabled: true,
    pushRules: [],
    pipelineVariablesRole: 'no_one_allowed',
    jobTokenPushes: false,
    rules: ['main', 'permit/ledger', 'permit/executor'].map(rule),
  };
  return {
    project: site,
    home: site,
    ledger: site,
    executorBranches: [{ site, exists: true, outdated: [] }],
    variables: [],
    leftBehind: [],
    pipelineVariableUses: [],
    tokenIsNew: false,
    pages: 'free',
    now: Date.parse('2026-01-01'),
    key: { state: 'valid', publicKey },
    token: {
      state: 'valid',
      id: 9,
      username: 'executor',
      bot: true,
      accessLevel: 40,
      ledgerAccessLevel: 40,
      scopes: ['api'],
    },
    rebaser: { state: 'valid', id: 10, username: 'rebaser', bot: true, accessLevel: 30, ledgerAccessLevel: 30 },
    canMakeRebaser: true,
    schedules: [{ description: '', forExecutor: true, active: true, cron: '1 * * * *', hasVariables: false }],
    webhooks: [{ events: ['merge_requests'], disabled: false }],
    members: [{ account: 'coder', accessLevel: 30 }],
    flows: [
      { name: 'Permit', account: { id: 8, username: 'ai-permit' }, isGate: true, isPrivate: true, isCurrent: true },
    ],
    policy: Policy.parse({
      agents: { coder: { accounts: ['coder'] } },
      trust: { keys: [{ publicKey }], flowAccounts: ['ai-permit'] },
    }),
  };
}

function planWith(change: (facts: InstallationFacts) => unknown) {
  const facts = sound();
  change(facts);
  return planSetup(facts);
}
const set = Object.assign;

it.each<[string, string, (facts: InstallationFacts) => unknown]>([
  ['nothing', '', () => {}],
  ['a branch that nobody may push', 'ledger_branch problem', ({ home }) => set(home.rules[1]!, { push: [] })],
  ['one that names the executor', '', ({ home }) => set(home.rules[1]!, { push: [9] })],
  ['an open default branch', 'default_branch problem', ({ home }) => home.rules.shift()],
  ['one closed to the executor', 'default_branch problem', ({ home }) => set(home.rules[0]!, { push: [], merge: [3] })],
  ['a deploy key', 'protected_refs warning', ({ home }) => home.rules[0]!.alsoOpenTo.push('deploy key 1')],
  ['an old GitLab', 'pipeline_variables problem', ({ home }) => set(home, { pipelineVariablesRole: undefined })],
  ['an old bundle', 'executor_branch warning', (facts) => facts.executorBranches[0]!.outdated.push('permit.mjs')],
  ['a retired key', 'signing_key problem', ({ policy }) => set(policy.trust.keys[0]!, { lastSeq: 4 })],
  ['a hidden key', 'signing_key unknown', (facts) => set(facts, { key: { state: 'hidden' } })],
  ['no key at all in the variable', 'signing_key problem', (facts) => set(facts, { key: { state: 'invalid' } })],
  ['a refused token', 'executor_token problem', (facts) => set(facts, { token: { state: 'invalid' } })],
  ["a Developer's token", 'executor_token problem', ({ token }) => set(token, { accessLevel: 30 })],
  ['a read-only token', 'executor_token problem', ({ token }) => set(token, { scopes: ['read_api'] })],
  ["an agent's token", 'executor_token problem', ({ token }) => set(token, { username: 'coder' })],
  ["a person's token", 'executor_token warning', ({ token }) => set(token, { bot: false })],
  ['a token about to expire', 'executor_token warning', ({ token }) => set(token, { expiresAt: '2026-01-20' })],
  ['one with months to go', '', ({ token }) => set(token, { expiresAt: '2026-06-01' })],
  ['no account that rebases', 'rebase_account warning', (facts) => set(facts, { rebaser: { state: 'missing' } })],
  ['a Maintainer that rebases', 'rebase_account problem', ({ rebaser }) => set(rebaser, { accessLevel: 40 })],
  ['an agent that rebases', 'rebase_account problem', ({ rebaser }) => set(rebaser, { username: 'coder' })],
  ['secrets left after a move', 'variables problem', (facts) => facts.leftBehind.push('PERMIT_TOKEN')],
  ['a misspelt account', 'agent_roles warning', ({ members }) => set(members[0]!, { accessLevel: 0 })],
  ['an untrusted gate', 'flow warning', ({ policy }) => policy.trust.flowAccounts.pop()],
  ['an edited gate', 'flow warning', ({ flows }) => set(flows![0]!, { isCurrent: false })],
  ['trust in another flow', 'flow problem', ({ flows }) => set(flows![0]!, { isGate: false })],
  [
    'trust in the repair flow, by its id',
    'flow problem',
    ({ flows, policy }) => {
      const account = { id: 11, username: 'ai-gate-repair-acme' };
      flows!.push({ name: 'Gate Repair', account, isGate: false, isPrivate: true, isCurrent: false });
      policy.trust.flowAccounts.push(account.id);
    },
  ],
  ["trust in another project's flow", 'flow warning', ({ flows }) => flows!.pop()],
  ['a catalog that cannot be read', 'flow unknown', (facts) => set(facts, { flows: undefined })],
  ['a schedule with variables', 'schedule problem', ({ schedules }) => set(schedules[0]!, { hasVariables: true })],
  ['a paused webhook', 'webhook warning', ({ webhooks }) => set(webhooks[0]!, { disabled: true })],
  ['a failed run', 'executor_pipeline warning', (facts) => set(facts, { lastRun: { status: 'failed', url: '' } })],
])('%s: %s', (_, expected, change) => {
  const faults = planWith(change).findings.filter(({ status }) => status !== 'ok');
  expect(faults.map(({ check, status }) => `${check} ${status}`).join()).toBe(expected);
});

it.each<[string, string[], (facts: InstallationFacts) => unknown]>([
  ['a safe project', ['store_key', 'create_account', 'create_schedule'], () => {}],
  ['job tokens that push', [], ({ home }) => set(home, { jobTokenPushes: true })],
  ['a Developer on a protected ref', [], ({ home }) => home.rules[0]!.openTo.push('user 4')],
  [
    'a ledger that a new account could not join',
    ['store_key'],
    (facts) => set(facts, { ledger: { ...facts.home, id: 2 } }),
  ],
  [
    'a given token of too low a role',
    ['store_key'],
    (facts) => set(facts, { tokenIsNew: true, token: { ...sound().token, accessLevel: 30 } }),
  ],
  [
    'a branch that was there before its protection',
    ['protect_branch', 'push_executor', 'store_key', 'create_account', 'create_schedule'],
    ({ home }) => home.rules.pop(),
  ],
])('plans for %s: %j', (_, expected, change) => {
  const { changes } = planWith((facts) =>
    change(set(facts, { key: { state: 'missing' }, token: { state: 'missing' }, schedules: [] })),
  );
  expect(changes.map(({ type }) => type)).toEqual(expected);
});

it.each([
  [PYTHON_CI, 'tests run in pytest'],
  [`${PYTHON_CI}e2e: { script: x }`, 'tests_pass ignores e2e'],
  [PYTHON_CI.replace(/reports.*/, ''), 'no JUnit report comes from pytest'],
  [PYTHON_CI.replace(/.*MERGE_REQUEST.*/, ''), 'only in branch pipelines'],
  ['lint: { script: x }', 'no job runs tests'],
])('says of the test jobs (%#)', (text, words) => {
  const ci = outlineOfCi([readCiFile(text, '.gitlab-ci.yml')]);
  const findings = diagnoseCheckout({
    ci,
    policy: Policy.parse({ jobs: { tests: 'pytest' } }),
    claimsSection: 'current',
    verifyCopy: 'current',
  });
  expect(findings.filter(({ check }) => check === 'test_jobs').map(({ message }) => message)).toEqual([
    expect.stringContaining(words),
  ]);
});
