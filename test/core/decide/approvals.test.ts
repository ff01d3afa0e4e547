import { describe, expect, it } from 'vitest';
import {
  AGENT,
  approval,
  atGate,
  judge,
  minute,
  OLD_HEAD,
  OTHER_AGENT,
  pushedBy,
  REQUESTER,
  REVIEWER,
} from './judge.ts';

function refusalOf(given, { request = {}, ...rest }: any = {}) {
  const { decision, reasons } = judge({ ...rest, request: { approvals: [given], ...request } });
  return decision === 'ready'
    ? undefined
    : (reasons.find(({ code }) => code === 'approval_refused')?.message ?? decision);
}

const SHARED = {
  policy: { agents: { laptop: { accounts: 'requester', shared: true } } },
  request: { ...pushedBy(REQUESTER), author: REQUESTER, writer: REQUESTER },
};
const ASKED = { request: { author: REQUESTER } };
const INDEPENDENT = { categories: { backend: { independent: true } } };
const REBASED = { request: { firstHead: false, patchId: 'same' } };
const beforeRebase = (make, patchId = 'same') => make({ at: -5, head: OLD_HEAD, patchId });
const changesRequested = (at) => ({
  request: {
    review: {
      labels: [],
      comments: [],
      pending: [],
      lifted: [],
      revisedAfter: [],
      changeRequests: [{ by: REVIEWER, at: minute(at) }],
    },
  },
});
const VANISHED = { level: 'supervised', tests: ['adds'] };

describe('an approval counts', () => {
  it.each<[string, object, object?]>([
    ['from a Developer', approval()],
    ['at the gate', atGate()],
    ['after a reviewer requested changes', approval(), changesRequested(15)],
    ['from the person who asked the agent', approval({ by: REQUESTER }), ASKED],
    ['from the owner of a shared account', approval({ by: REQUESTER }), SHARED],
    ['from a listed approver', approval(), { policy: { approvals: { accounts: ['@Reviewer'] } } }],
    ['before the pipeline ended, under supervised', approval({ at: 5 }), { level: 'supervised' }],
    ['across a rebase, under supervised', beforeRebase(approval), { level: 'supervised', ...REBASED }],
    ['across a rebase, from the gate', beforeRebase(atGate), { level: 'supervised', ...REBASED }],
    ['at the gate, across an edit that left the claims', atGate(), { request: { editedAt: minute(30) } }],
    ['for a guard that the gate showed', atGate({ guards: ['tests_vanished'] }), VANISHED],
  ])('%s', (_name, given, facts) => expect(refusalOf(given, facts)).toBeUndefined());
});

describe('an approval does not count', () => {
  it.each<[string, object, object, string]>([
    [
      "before the base's run showed that tests vanished",
      approval(),
      { ...VANISHED, onBase: { finishedAt: minute(30) } },
      'before this was known',
    ],
    ['before a reviewer requested changes', atGate(), changesRequested(30), 'reviewer requested changes'],
    ['from a bot', approval({ bot: true }), {}, 'a bot'],
    ['from another agent', approval({ by: OTHER_AGENT }), {}, 'an agent'],
    ["from a flow's account", approval(), { policy: { trust: { flowAccounts: 'reviewer' } } }, 'a bot'],
    ['from a Reporter', approval({ accessLevel: 20 }), {}, 'role developer'],
    ['below the role', approval(), { policy: { approvals: { role: 'maintainer' } } }, 'role maintainer'],
    ['from someone not listed', approval(), { policy: { approvals: { accounts: 'requester' } } }, 'does not list'],
    ['from someone who pushed', approval(), { request: pushedBy(AGENT, REVIEWER) }, 'they pushed'],
    [
      'from an author who may have pushed',
      approval({ by: REQUESTER }),
      { request: { author: REQUESTER, pushers: { accounts: [], unknown: 'missing' } } },
      'its author',
    ],
    [
      'from the asker, in an independent category',
      approval({ by: REQUESTER }),
      { ...ASKED, policy: INDEPENDENT },
      'someone other',
    ],
    [
      "from a shared account's owner there",
      approval({ by: REQUESTER }),
      { ...SHARED, policy: { ...SHARED.policy, ...INDEPENDENT } },
      'someone other',
    ],
    ['by the button, where only the gate counts', approval(), { policy: { approvals: { via: 'gate' } } }, 'button'],
    ['at the gate, where only the button counts', atGate(), { policy: { approvals: { via: 'gitlab' } } }, 'the gate'],
    ['for an earlier head', approval({ head: OLD_HEAD }), {}, 'before the last push'],
    ['at the gate, for an earlier head', atGate({ head: OLD_HEAD }), {}, 'before the last push'],
    [
      'from before the same commit was pushed again',
      approval({ at: -5 }),
      { level: 'supervised' },
      'before the last push',
    ],
    ['across a rebase, under assisted', beforeRebase(approval), REBASED, 'before the last push'],
    [
      'across a push that changed the patch',
      beforeRebase(approval, 'other'),
      { level: 'supervised', ...REBASED },
      'before the last push',
    ],
    ['across a retarget', approval(), { request: { retargetedAt: minute(30) } }, 'target branch'],
    ['at the gate, for another target', atGate({ target: 'develop' }), {}, 'target branch'],
    ['across an edit', approval(), { request: { editedAt: minute(30) } }, 'description'],
    ['at the gate, for other claims', atGate({ claims: ['docs_only'] }), {}, 'description'],
    ['before the pipeline ended, under assisted', approval({ at: 5 }), {}, 'follow the pipeline'],
    ['from before a guard fired', approval({ at: 5 }), VANISHED, 'before this was known'],
    ['for a guard that the gate did not show', atGate(), VANISHED, 'did not show'],
    [
      'from before the pipeline was overdue',
      approval(),
      { level: 'supervised', pipeline: 'missing', now: 1000 },
      'before this was known',
    ],
    ['once withdrawn', approval({ withdrawn: true }), {}, 'needs_approval'],
  ])('%s', (_name, given, facts, why) => expect(refusalOf(given, facts)).toContain(why));
});

describe('assisted in two steps', () => {
  const step = (approvals, request = {}, more = {}) =>
    judge({
      policy: { approvals: { assistedSteps: ['ready', 'merge'] } },
      request: { approvals, ...request },
      ...more,
    });

  it("asks for the draft's scope while its pipeline runs", () => {
    const { decision, codes } = step([], { draft: true }, { pipeline: 'running' });
    expect([decision, codes[0]]).toEqual(['needs_approval', 'step_ready']);
  });

  it('lets one approval answer one step only', () => {
    expect(step([approval()]).codes[0]).toBe('step_merge');
    expect(step([approval({ at: 5, withdrawn: true }), approval()]).decision).toBe('ready');
    expect(step([atGate({ at: 5 }), atGate()]).decision).toBe('ready');
  });

  it('takes the result only after the pipeline, and both steps for one commit', () => {
    expect(step([atGate({ at: 4 }), atGate({ at: 5 })]).codes[0]).toBe('step_merge');
    expect(step([atGate({ at: 5, head: OLD_HEAD }), atGate()]).codes[0]).toBe('step_merge');
  });

  it('is one step from supervised on', () => {
    expect(step([approval()], {}, { level: 'supervised' }).decision).toBe('ready');
  });
});

describe('the agent', () => {
  const FLOW = { policy: { agents: { duo: { duoFlows: 'developer/v1' } } } };
  const inSession = (duoFlow) => ({
    request: { author: REQUESTER, pushers: { accounts: [AGENT], ofHead: AGENT, duoFlow } },
  });

  it.each<[string, object, string | undefined]>([
    ['is who pushed, not the author', { request: { author: OTHER_AGENT } }, 'agent'],
    ['is not the author when a person pushed', { request: { author: AGENT, ...pushedBy(REVIEWER) } }, undefined],
    ['may be listed by id', { policy: { agents: { numbered: { accounts: AGENT.id } } } }, 'numbered'],
    ['may be a Duo flow', { ...FLOW, ...inSession('developer/v1') }, 'duo'],
    ['is not another flow', { ...FLOW, ...inSession('other/v1') }, undefined],
    ['is a shared account that writes claims', SHARED, 'laptop'],
    ['is not a shared account that writes none', { ...SHARED, claims: [] }, undefined],
  ])('%s', (_name, given, agent) => {
    const result = judge({ level: 'hands_off', ...given });
    expect([result.agent, result.level]).toEqual([agent, agent ? 'hands_off' : 'assisted']);
  });
});
