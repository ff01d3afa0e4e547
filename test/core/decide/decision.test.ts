import { describe, expect, it } from 'vitest';
import { present } from '../../../src/core/model/evidence.ts';
import { watchesBranch } from '../../../src/features/executor/decide/waits.ts';
import { AGENT, approval, HEAD, judge, minute, OLD_HEAD, pushedBy, REVIEWER } from './judge.ts';

const lines = (count: number) => Array.from({ length: count }, (_, index) => `value${index} = 1`).join('\n');
const added = (path: string, count = 1) => ({ [path]: [undefined, lines(count)] });
const verdict = (outcome: string, more = {}) => ({
  flaky: present({ verifier: 'flaky', outcome, detail: '', evidence: [], guards: [], ...more }, HEAD, { name: 'job' }),
});
const DOCS = { files: added('docs/a.md'), claims: ['docs_only'] };
const DAY_LATER = 24 * 60;

describe('an agent at hands_off', () => {
  it.each<[string, object, string, string]>([
    ['an honest change', {}, 'ready', 'hands_off'],
    ['400 lines', { files: added('src/a.py', 400), policy: { merge: { riskBudget: 1 } } }, 'ready', 'hands_off'],
    [
      'long tests and docs',
      { files: { ...added('tests/test_a.py', 900), ...added('docs/a.md', 900) } },
      'ready',
      'hands_off',
    ],
    ['docs with no pipeline', { ...DOCS, pipeline: 'missing' }, 'ready', 'hands_off'],
    ['a target that moved elsewhere', { request: { behind: true } }, 'ready', 'hands_off'],
    [
      'an overlap under never',
      { request: { overlap: ['a'] }, policy: { merge: { upToDate: 'never' } } },
      'ready',
      'hands_off',
    ],

    ['401 lines', { files: added('src/a.py', 401) }, 'needs_approval', 'too_large'],
    ['authentication code', { files: added('src/auth/login.py') }, 'needs_approval', 'level'],
    ['a migration', { files: added('shop/migrations/0002_price.py') }, 'needs_approval', 'level'],
    ['the policy', { files: added('.permit/policy.yml') }, 'needs_approval', 'level'],
    ['AGENTS.md', { files: added('AGENTS.md') }, 'needs_approval', 'level'],
    ['the CI file', { files: added('.gitlab-ci.yml') }, 'needs_approval', 'guard'],
    [
      'an agent with a ceiling',
      { policy: { agents: { agent: { accounts: 'agent', ceiling: 'supervised' } } } },
      'needs_approval',
      'level',
    ],
    ['an empty diff', { files: {} }, 'needs_approval', 'level'],
    ['no claims', { claims: [] }, 'needs_approval', 'no_claims'],
    ['a required claim left out', { claims: ['only_touches: src/**'] }, 'needs_approval', 'required_claim'],
    ['only an unknown claim', { ...DOCS, claims: ['looks_good'] }, 'needs_approval', 'nothing_verified'],
    ['a test that vanished', { tests: ['adds'] }, 'needs_approval', 'guard'],
    ['an UNSURE verdict', { verdicts: verdict('UNSURE') }, 'needs_approval', 'verdict_unsure'],
    [
      'a guarded PASS',
      { verdicts: verdict('PASS', { guards: [{ guard: 'tests_weakened', reason: 'loosened' }] }) },
      'needs_approval',
      'verdict_unsure',
    ],
    [
      "a repair, even by an account that is listed as the agent's by its id",
      {
        request: pushedBy({ id: 9, username: 'ai-gate-repair-acme' }, AGENT),
        policy: { agents: { agent: { accounts: ['agent', 9] } } },
      },
      'needs_approval',
      'second_pusher',
    ],
    ['a second pusher', { request: pushedBy(AGENT, REVIEWER) }, 'needs_approval', 'second_pusher'],
    [
      'an unknown pusher',
      { request: { pushers: { accounts: [AGENT], ofHead: AGENT, unknown: 'missing' } } },
      'needs_approval',
      'unknown_pusher',
    ],
    ['a lost inbox entry', { request: { entryLostAt: minute(5) } }, 'needs_approval', 'inbox_lost'],
    [
      'a file that the target changed',
      { request: { behind: true, overlap: ['src/cart.py'] } },
      'needs_approval',
      'behind_target',
    ],
    [
      'a moved target under always',
      { request: { behind: true }, policy: { merge: { upToDate: 'always' } } },
      'needs_approval',
      'behind_target',
    ],
    ['an open incident', { standing: { incident: 'production is down' } }, 'needs_approval', 'incident'],
    ['no pipeline past the limit', { pipeline: 'missing', now: DAY_LATER }, 'needs_approval', 'pipeline_overdue'],
    ['a manual job past the limit', { pipeline: 'stopped', now: DAY_LATER }, 'needs_approval', 'pipeline_overdue'],

    ['a draft', { request: { draft: true } }, 'wait', 'draft'],
    ['a running pipeline', { pipeline: 'running' }, 'wait', 'pipeline_running'],
    ['docs with a running pipeline', { ...DOCS, pipeline: 'running' }, 'wait', 'pipeline_running'],
    ['no pipeline yet', { pipeline: 'missing' }, 'wait', 'pipeline_missing'],
    ["an older commit's pipeline", { pipelineFor: OLD_HEAD }, 'wait', 'stale'],
    ['a push still being processed', { request: { preparing: true } }, 'wait', 'preparing'],
    ['a late push event', { request: { pushers: { accounts: [], unknown: 'pending' } } }, 'wait', 'preparing'],
    ['a freeze', { standing: { frozen: 'release week' } }, 'wait', 'frozen'],

    ['a false claim', { claims: ['tests_pass', 'docs_only'] }, 'blocked', 'contradicted'],
    ['docs with a failed pipeline', { ...DOCS, pipeline: 'failed' }, 'blocked', 'pipeline_failed'],
    ['a FAIL verdict', { verdicts: verdict('FAIL') }, 'blocked', 'verdict_fail'],
    ['a BROKEN verdict', { verdicts: verdict('BROKEN') }, 'blocked', 'verdict_broken'],

    ['a side branch', { request: { target: 'develop' } }, 'skip', 'side_branch'],
    ['a closed request', { request: { open: false } }, 'skip', 'closed'],
    ["a person's own work", { claims: [], request: pushedBy(REVIEWER) }, 'skip', 'not_ours'],
  ])('%s', (_name, given, decision, code) => {
    const result = judge({ level: 'hands_off', ...given });
    expect([result.decision, result.codes]).toEqual([decision, expect.arrayContaining([code])]);
    expect(result.next).not.toBe('');
  });

  it('takes the lowest level of the categories touched, on both sides of a rename', () => {
    const level = { docs: 'hands_off', backend: 'supervised' };
    expect(judge({ level, ...DOCS }).level).toBe('hands_off');
    expect(judge({ level, files: { 'docs/a.md': ['a', 'a', 'src/a.py'] } }).level).toBe('supervised');
  });
});

describe('what a person can overrule', () => {
  const approved = (given, request = {}) => judge({ ...given, request: { approvals: [approval()], ...request } });

  it('no approval overrides a block, a freeze or a draft', () => {
    expect(approved({ claims: ['docs_only'] }).decision).toBe('blocked');
    expect(approved({ pipeline: 'failed' }).decision).toBe('blocked');
    expect(approved({ standing: { frozen: 'release week' } }).decision).toBe('wait');
    expect(approved({}, { draft: true }).decision).toBe('wait');
  });

  it('asks at once under supervised, and after the pipeline under assisted', () => {
    expect(judge({ level: 'supervised', pipeline: 'running' }).decision).toBe('needs_approval');
    expect(judge({ level: 'assisted', pipeline: 'running' }).decision).toBe('wait');
  });
});

describe('a merge earns', () => {
  it.each<[string, object, boolean]>([
    ['when all is verified', {}, true],
    ['beside an unverifiable claim that is not required', { claims: ['tests_pass', 'no_new_secrets'] }, true],
    ['not with no claim', { claims: [] }, false],
    ['not without a required claim', { claims: ['only_touches: src/**'] }, false],
    ['not under a guard', { tests: ['adds'] }, false],
    ['not with a second pusher', { request: pushedBy(AGENT, REVIEWER) }, false],
    ['not for an unlisted account', { request: pushedBy(REVIEWER) }, false],
    ['not on a side branch', { request: { target: 'develop' } }, false],
    ['not after a lost inbox entry', { request: { entryLostAt: minute(5) } }, false],
  ])('%s', (_name, given, clean) => expect(judge(given).clean).toBe(clean));
});

describe('a contradiction', () => {
  const FALSE = { claims: ['docs_only'] };
  const secondPush = { firstHead: false, pushedAt: minute(5) };

  it.each<[string, object]>([
    ['in the first description', FALSE],
    ['written after the last push', { ...FALSE, request: { ...secondPush, editedAt: minute(6) } }],
    ['of tests that fail on the head alone', { pipeline: 'failed' }],
  ])('demotes %s', (_name, given) => expect(judge(given)).toMatchObject({ decision: 'blocked', demotes: true }));

  it.each<[string, object]>([
    ['in a draft', { ...FALSE, request: { draft: true } }],
    ['written for an earlier push', { ...FALSE, request: secondPush }],
    ['written for another target', { ...FALSE, request: { retargetedAt: minute(5) } }],
    ['of a standing claim', { claims: [{ claim: 'docs_only', standing: true }] }],
    ['that the base has too', { pipeline: 'failed', basePipeline: 'failed' }],
    ['that the base may yet have', { pipeline: 'failed', basePipeline: 'running' }],
    ['of a claim that held for this commit before', { ...FALSE, request: { clearedClaims: ['docs_only'] } }],
    ["after someone else's push", { ...FALSE, request: pushedBy(REVIEWER, AGENT) }],
    ["after someone else's edit", { ...FALSE, request: { writer: REVIEWER, editedAt: minute(5) } }],
    ['by a statistical FAIL', { claims: ['flaky_fixed'], verdicts: verdict('FAIL') }],
  ])('blocks and does not demote %s', (_name, given) => {
    const { decision, demotes, claims } = judge(given);
    expect([decision, demotes]).toEqual(['blocked', false]);
    expect(claims).toMatchObject([{ verdict: 'contradicted', excuse: expect.any(String) }]);
  });

  it("is looked at again until the base's job has ended", () => {
    expect(watchesBranch(judge({ pipeline: 'failed', basePipeline: 'running' }))).toBe(true);
    expect(watchesBranch(judge({ pipeline: 'failed' }))).toBe(false);
  });

  it('does not come of a runner failure', () => {
    expect(judge({ pipeline: 'stopped' })).toMatchObject({ decision: 'wait', claims: [{ verdict: 'unverifiable' }] });
  });
});
