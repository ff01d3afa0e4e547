import { describe, expect, it } from 'vitest';
import { believedVerdicts } from '../../../src/core/claims/job-verdicts.ts';
import { memberPolicy } from '../../../src/core/group/member-policy.ts';
import { STRICTER } from '../../../src/core/group/stricter.ts';
import { parsePolicy, readPolicy } from '../../../src/core/policy/parse.ts';
import { testKey } from '../../kit/ledger.ts';
import { judge } from '../decide/judge.ts';

const nested = (key: string, value: unknown) =>
  key.split('.').reduceRight((inner, name) => ({ [name]: inner }), value) as object;
const at = (policy: object, key: string) => key.split('.').reduce((value, name) => value?.[name], policy as any);
const AGENTS = { agent: { accounts: ['agent'] } };

function merge(group: any, own: any, mayLoosen: string[] = [], member = {}) {
  const text = (policy: any) =>
    JSON.stringify({
      ...policy,
      agents: { ...AGENTS, ...policy.agents, agent: { ...AGENTS.agent, ...policy.agents?.agent } },
    });
  const shared = parsePolicy(text({ ...group, group: { projects: ['acme/shop'], mayLoosen } }), 'group');
  return memberPolicy(shared, { path: 'acme/shop', ...member }, readPolicy(text(own), 'own'));
}

const CASES: [key: string, strict: unknown, loose: unknown][] = [
  ['mode', 'observe', 'enforce'],
  ['agents.agent.ceiling', 'supervised', 'hands_off'],
  ['categories.backend.ceiling', 'assisted', 'supervised'],
  ['categories.backend.requires', ['tests_pass', 'lint_clean'], ['tests_pass']],
  ['categories.auth.independent', true, false],
  ['tests.partialRuns', false, true],
  ['coverage.tolerance', 0, 5],
  ['licenses.allow', ['MIT'], ['MIT', 'GPL-3.0']],
  ['verifiers.flaky.confidence', 0.99, 0.8],
  ['verifiers.flaky.residualRate', 0.01, 0.5],
  ['verifiers.perf.confidence', 0.99, 0.8],
  ['verifiers.perf.threshold', 0.05, 0.9],
  ['verifiers.proof.runs', 40, 1],
  ['approvals.role', 'maintainer', 'developer'],
  ['approvals.accounts', ['ann'], ['ann', 'bob']],
  ['approvals.via', ['gitlab'], ['gate', 'gitlab']],
  ['approvals.assistedSteps', ['ready', 'merge'], ['merge']],
  ['promotion.cleanMerges', 10, 1],
  ['promotion.demotion', 'everywhere', 'touched'],
  ['merge.maxLines', 50, 5000],
  ['merge.riskBudget', 0.1, 1],
  ['merge.spotChecks', 0.5, 0],
  ['merge.upToDate', 'always', 'never'],
  ['merge.waitLimit', '2d', '90m'],
  ['merge.updateDelay', '7d', '0s'],
];

describe("a project's own policy in a group", () => {
  it('has a case here for each key with a stricter direction', () => {
    expect(CASES.map(([key]) => key.replace(/^(agents|categories)\.\w+/, '$1.*'))).toEqual(Object.keys(STRICTER));
  });

  it.each(CASES)('tightens %s, and loosens it only where the group allows', (key, strict, loose) => {
    const outcome = (group: unknown, own: unknown, mayLoosen?: string[]) => {
      const { policy, overruled } = merge(nested(key, group), nested(key, own), mayLoosen);
      return [at(policy, key), overruled];
    };
    expect(outcome(loose, strict)).toEqual([strict, []]);
    expect(outcome(strict, loose)).toEqual([strict, [key]]);
    expect(outcome(strict, loose, [key])).toEqual([loose, []]);
  });

  it("does not put a default in place of the group's value, nor pass a default that the group left unwritten", () => {
    expect(
      merge({ mode: 'enforce', merge: { maxLines: 900 } }, { merge: { upToDate: 'always' } }).policy,
    ).toMatchObject({
      mode: 'enforce',
      merge: { maxLines: 900, upToDate: 'always' },
    });
    const { policy, overruled } = merge(
      {},
      { categories: { auth: { ceiling: 'hands_off', requires: [], independent: false } } },
    );
    expect(policy.categories.auth).toEqual({ ceiling: 'supervised', requires: ['tests_pass'], paths: [], exclude: [] });
    expect(overruled).toHaveLength(3);
  });

  it('sets what only describes, such as jobs, agents and exclusions, where the group allows', () => {
    const own = {
      jobs: { tests: 'unit' },
      agents: { mine: { accounts: 'mine' }, agent: { accounts: ['friend'] } },
      categories: { auth: { exclude: 'src/**' }, docs: { paths: 'src/**' } },
    };
    const refused = merge({}, own);
    expect(refused.policy).toEqual(merge({}, {}).policy);
    expect(refused.overruled.sort()).toEqual([
      'agents.agent.accounts',
      'agents.mine',
      'categories.auth.exclude',
      'categories.docs.paths',
      'jobs.tests',
    ]);
    expect(merge({}, own, ['jobs', 'agents.mine', 'categories.do']).policy).toMatchObject({
      jobs: { tests: ['unit'] },
      agents: { mine: { accounts: ['mine'] }, agent: { accounts: ['agent'] } },
      categories: {},
    });
  });

  it("takes no PASS from a CI job that read other settings than the group's", () => {
    const believed = (own: object, mayLoosen: string[] = [], outcome = 'PASS') => {
      const { policy } = merge(nested('verifiers.perf.threshold', 0.05), { verifiers: { perf: own } }, mayLoosen);
      const job = { name: 'verify', status: outcome === 'PASS' ? 'passed' : 'failed' };
      return believedVerdicts([{ job, verdicts: [{ verifier: 'perf', outcome, guards: [] }] }] as any, ['abc'], policy)
        .perf;
    };
    for (const own of [{ threshold: 0.9 }, {}])
      expect(believed(own)).toMatchObject({
        state: 'unreadable',
        detail: expect.stringMatching(/differs from the group's in verifiers.perf.threshold$/),
      });
    for (const counted of [
      believed({ threshold: 0.05 }),
      believed({ threshold: 0.01 }),
      believed({ threshold: 0.9 }, ['verifiers']),
      believed({ threshold: 0.9 }, [], 'FAIL'),
    ])
      expect(counted!.state).toBe('present');
  });

  it("never adds a key or a flow's account, or moves the ledger", () => {
    const [ours, old, forged] = ['group', 'old', 'forged'].map((name) => testKey(name).keys[0]!);
    const own = { trust: { keys: [forged], flowAccounts: ['flow'] }, ledger: { project: 'acme/mine' } };
    const { policy } = merge({ trust: { keys: [ours] } }, own, [], { keys: [{ ...old, lastSeq: 4 }] });
    expect([policy.trust, policy.ledger]).toEqual([{ keys: [ours, { ...old, lastSeq: 4 }], flowAccounts: [] }, {}]);
    expect(() => merge({}, own, ['trust'])).toThrow(/group.mayLoosen.0: expected a key under one of mode/);
  });

  it("adds a category to its files, which stay in the group's too", () => {
    const { policy, overruled } = merge({}, { categories: { billing: { paths: 'src/billing/**' } } });
    const decided = (path: string) =>
      judge({ level: 'hands_off', files: { [path]: ['a = 1', 'a = 2'] }, parsedPolicy: policy });
    expect(overruled).toEqual([]);
    expect(decided('src/billing/login.py').verification).toMatchObject({
      categories: ['billing', 'auth'],
      level: 'supervised',
    });
    expect(decided('src/billing/sum.py').sizes.get('billing')).toBe(1);
    expect(decided('src/cart.py').verification).toMatchObject({ categories: ['backend'], level: 'hands_off' });
  });
});

it.each([
  ['[acme/shop, ACME/Shop]', /policy.yml:1: group.projects.1: ACME\/Shop is listed twice/],
  ['[shop]', /group.projects.0: expected a project's path/],
  ['[acme/../shop]', /expected a project's path/],
  ['[acme/permit-control]', /leave it out/],
  [`[{ path: acme/shop, keys: [{ publicKey: "${testKey().publicKey}" }] }]`, /lastSeq/],
])('refuses the projects %s', (projects, message) => {
  expect(() => parsePolicy(`group: { projects: ${projects} }`, 'policy.yml')).toThrow(message);
});
