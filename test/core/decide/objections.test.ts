import { describe, expect, it } from 'vitest';
import { isHoldLabel, isHoldTitle } from '../../../src/core/formats/hold-marks.ts';
import { readTitleChange } from '../../../src/core/formats/title-change.ts';
import { whyNoGate } from '../../../steps/lib/gate.ts';
import {
  AGENT,
  approval,
  atGate,
  HEAD,
  judge,
  minute,
  OLD_HEAD,
  OTHER_AGENT,
  pushedBy,
  REQUESTER,
  REVIEWER,
} from './judge.ts';

const BOT = { id: 9, username: 'scanner', bot: true };
const MAINTAINER = { by: { id: 8, username: 'maintainer' }, accessLevel: 40 };
const reviewOf = (review) => ({
  labels: [],
  comments: [],
  changeRequests: [],
  pending: [],
  lifted: [],
  revisedAfter: [],
  ...review,
});
const reviewed = (review, { request = {}, ...rest }: any = {}) =>
  judge({ level: 'hands_off', ...rest, request: { review: reviewOf(review), ...request } });
const thread = (by, resolvedBy?) => ({ comments: [{ by, resolved: resolvedBy !== undefined, resolvedBy }] });

describe('a title', () => {
  it.each([
    'WIP: DO NOT MERGE',
    'WIP add coupons',
    'wip: coupons',
    '[WIP] Coupons',
    'Coupons (wip)',
    'Coupons WIP',
    '[DNM] Coupons',
    'Do not merge: coupons',
    "Coupons - don't merge yet",
    'Coupons, don’t merge until Friday',
    'Coupons DO NOT MERGE testing CI',
    '[do-not-merge] Coupons',
    'DO_NOT_MERGE coupons',
    'feat(cart): [DoNotMerge] coupons',
    'Coupons do not merge',
    'HOLD: coupons',
    '[On hold] Coupons',
    'Coupons [blocked by !12]',
    'Blocked: coupons',
    '🚧 Work in progress 🚧 coupons',
    'Coupons (not ready)',
    'Draft: [hold] coupons',
    '[NOT FOR MERGE] Coupons',
  ])('holds: %s', (title) => expect(isHoldTitle(title)).toBe(true));

  it.each([
    'Fix wiper',
    'Hold timer fix',
    'blocked-users page',
    'Wipe the cache',
    'Do not merge duplicate carts',
    'Show orders on hold',
    'fix(hold): reset the timer',
    'Add order status: blocked',
    'Raise the WIP limit',
    'WIP limits for boards',
    'Blocked users cannot log in',
    'Retry when the database is not ready',
    'Add hold() to the timer',
    'Update dnmtools',
    '',
  ])('does not hold: %s', (title) => expect(isHoldTitle(title)).toBe(false));
});

describe('a label', () => {
  it.each([
    'do-not-merge',
    'Do Not Merge',
    'DO_NOT_MERGE',
    'DoNotMerge',
    "don't merge",
    'do-not-merge/hold',
    '⛔ do not merge',
    'no-merge',
    'DNM',
    'WIP',
    'work in progress',
    'hold',
    'on-hold',
    'blocked',
    'workflow::blocked',
    'Status: On Hold',
    'status-blocked',
    'blocked-by-backend',
    'not ready',
    'needs-work',
  ])('holds: %s', (label) => expect(isHoldLabel(label)).toBe(true));

  it.each([
    'blocked-users page',
    'Hold timer fix',
    'wiper',
    'threshold',
    'unblocked',
    'blocker',
    'ready to merge',
    'auto-merge',
  ])('does not hold: %s', (label) => expect(isHoldLabel(label)).toBe(false));

  it('never grants', () =>
    expect(reviewed({ labels: ['approved', 'auto-merge'] }, { level: 'assisted' }).decision).toBe('needs_approval'));
});

describe.each(['assisted', 'supervised', 'hands_off'])('at %s', (level) => {
  it.each<[string, object, object?]>([
    ['open_thread', thread(REVIEWER)],
    ['open_thread', thread(REVIEWER, AGENT)],
    ['open_thread', thread(REVIEWER, BOT)],
    ['hold_label', { labels: ['bug', 'do-not-merge'] }],
    ['hold_title', {}, { title: 'WIP: DO NOT MERGE' }],
  ])('%s makes it wait, approved or not: %j', (code, review, request) => {
    for (const approvals of [[], [approval(MAINTAINER), atGate()]]) {
      const { decision, codes } = reviewed(review, { level, request: { ...request, approvals } });
      expect([decision, codes[0]]).toEqual(['wait', code]);
    }
  });
});

describe('a thread', () => {
  it.each<[string, object]>([
    ['that its author resolved', thread(REVIEWER, REVIEWER)],
    ['that another person resolved', thread(REVIEWER, REQUESTER)],
    ['whose resolver GitLab does not tell', { comments: [{ by: REVIEWER, resolved: true }] }],
    ['by a bot', thread(BOT)],
    ['by an agent', thread(OTHER_AGENT)],
  ])('%s holds nothing', (_name, review) => expect(reviewed(review).decision).toBe('ready'));

  it("by a shared account holds, and that account settles no other person's", () => {
    const shared = {
      policy: { agents: { laptop: { accounts: 'requester', shared: true } } },
      request: pushedBy(REQUESTER),
    };
    const threads = [thread(REQUESTER), thread(REVIEWER, REQUESTER), thread(REQUESTER, REQUESTER)];
    expect(threads.map((review) => reviewed(review, shared).decision)).toEqual(['wait', 'wait', 'ready']);
  });

  it('that cannot be read stops hands-off', () =>
    expect(reviewed({ comments: undefined }).codes).toEqual(['threads_unread']));
});

it("a person's pending review stops hands-off, and no more", () => {
  expect(reviewed({ pending: [REQUESTER] }).codes).toEqual(['review_pending']);
  expect(reviewed({ pending: [REQUESTER] }, { request: { approvals: [approval()] } }).decision).toBe('ready');
  expect(reviewed({ pending: [BOT, OTHER_AGENT] }).decision).toBe('ready');
});

it("a person's mark that an agent took away needs a later approval", () => {
  const lifted = (setBy, by, approvals = []) =>
    reviewed({ lifted: [{ mark: 'the label hold', setBy, by, at: minute(15) }] }, { request: { approvals } }).decision;
  expect([lifted(REVIEWER, AGENT), lifted(REVIEWER, AGENT, [approval({ at: 12 })])]).toEqual([
    'needs_approval',
    'needs_approval',
  ]);
  expect([lifted(REVIEWER, AGENT, [approval()]), lifted(REVIEWER, REQUESTER), lifted(BOT, AGENT)]).toEqual([
    'ready',
    'ready',
    'ready',
  ]);
});

it.each([
  'changed title from **{-WIP: -}Coupons** to **Coupons**',
  '<p>changed title from <code class="idiff"><span class="idiff left right deletion">WIP: </span>Coupons</code> to <code class="idiff">Coupons</code></p>',
])('reads the titles in %s', (note) => expect(readTitleChange(note)).toEqual({ from: 'WIP: Coupons', to: 'Coupons' }));

describe('a request for changes', () => {
  const asked = (more = {}) => ({ by: REQUESTER, at: minute(15), head: HEAD, withdrawn: false, ...more });
  const pushedSince = asked({ at: minute(-5), head: OLD_HEAD });
  const objector = { by: REQUESTER };

  it.each<[string, object[], object[], boolean]>([
    ['another Developer', [asked()], [approval()], false],
    ['another Developer, after a push', [pushedSince], [approval()], false],
    ['a Maintainer, with no push since', [asked()], [approval(MAINTAINER)], false],
    ['a Maintainer, after a push', [pushedSince], [approval(MAINTAINER)], true],
    ['a Maintainer who pressed too soon', [pushedSince], [approval({ ...MAINTAINER, hasty: true }), approval()], false],
    ['the objector', [asked()], [approval(objector)], true],
    ['the objector, at the gate', [asked()], [atGate(objector)], true],
    ['the objector, before objecting', [asked()], [atGate({ ...objector, at: 12 }), approval()], false],
    ['one of two objectors', [asked(), asked({ by: REVIEWER })], [approval()], false],
    ['a Developer, once it is withdrawn', [asked({ withdrawn: true })], [approval()], true],
    ["a Developer, when it is a bot's", [asked({ by: BOT })], [approval()], true],
  ])('and an approval by %s', (_name, changeRequests, approvals, merges) =>
    expect(reviewed({ changeRequests }, { request: { approvals } }).decision).toBe(merges ? 'ready' : 'needs_approval'),
  );

  it('keeps the gate for those who can clear it', () => {
    const request = {
      author: AGENT,
      ...pushedBy(AGENT),
      approvals: [],
      review: reviewOf({ changeRequests: [asked()] }),
    };
    const advised: any = { facts: { request, head: HEAD, categories: [], policy: judge().policy } };
    const gateFor = (who) => whyNoGate(advised, { owner: approval({ by: who }).approver });
    expect([gateFor(REQUESTER), gateFor(REVIEWER)]).toEqual([undefined, expect.stringContaining('requested changes')]);
  });
});

describe("a shared account's owner", () => {
  const decisionOn = (path: string, categories = {}) =>
    judge({
      files: { [path]: ['a = 1', 'a = 2'] },
      policy: { agents: { laptop: { accounts: 'requester', shared: true } }, categories },
      request: { ...pushedBy(REQUESTER), author: REQUESTER, approvals: [approval({ by: REQUESTER })] },
    }).decision;

  it.each(['src/auth/login.py', '.gitlab-ci.yml', 'AGENTS.md', 'db/migrations/001_add.sql'])(
    'cannot approve %s',
    (path) => expect(decisionOn(path)).toBe('needs_approval'),
  );

  it('can approve elsewhere, or where the policy says so', () => {
    expect(decisionOn('src/cart.py')).toBe('ready');
    expect(decisionOn('src/auth/login.py', { auth: { independent: false } })).toBe('ready');
    expect(decisionOn('src/auth/login.py', { auth: { ceiling: 'supervised' } })).toBe('needs_approval');
  });
});
