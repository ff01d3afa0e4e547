import { standingOf } from '../../../src/core/ledger/levels.ts';
import type { Level } from '../../../src/core/model/level.ts';
import type { Entry } from '../../../src/core/model/record.ts';
import { asRecords, buildLedger, entries, fakeSha, policyFile } from '../../kit/ledger.ts';

const PROJECT_URL = 'https://gitlab.example.com/acme/shop';
const [MINUTE, HOUR] = [60_000, 3_600_000];
const START = Date.UTC(2026, 1, 2, 9);
const CEILINGS: Record<string, Level> = { dependencies: 'supervised', auth: 'supervised', migrations: 'supervised' };

const TITLES: Record<string, string[]> = {
  backend: ['Round cart totals once', 'Retry the tax lookup', 'Page the order history', 'Reject an expired coupon'],
  frontend: ['Keep focus in the size picker', 'Show stock on the product card', 'Shorten the checkout form'],
  tests: ['Cover partial refunds', 'Test the empty cart', 'Cover gift cards at checkout'],
  docs: ['Document the refund webhook', 'Update the setup guide', 'Explain coupon stacking'],
  dependencies: ['Update stripe to 17.4', 'Update vite to 6.1', 'Update pg to 8.13'],
  auth: ['Expire idle sessions'],
};

/** Six weeks of a made-up shop with three agents, as a signed ledger. The README's picture shows it. */
export async function stagedLedger() {
  const list: Entry[] = [];
  const times: string[] = [];
  const unshipped: number[] = [];
  let [now, mr] = [START, 100];
  const iso = () => new Date(now).toISOString();
  const add = (entry: Entry, after = MINUTE) => {
    now += after;
    times.push(iso());
    return list.push(entry) - 1;
  };
  const pointer = (message: string) => [{ message, url: `${PROJECT_URL}/-/jobs/${mr * 7}` }];

  function open(agent: string, category: string, more: object = {}, make = entries.verification) {
    const level = standingOf(asRecords(list)).levelOf(agent, category);
    const titles = TITLES[category]!;
    const about = { title: titles[++mr % titles.length]!, url: `${PROJECT_URL}/-/merge_requests/${mr}`, agent, level };
    const claims = [
      { claim: 'tests_pass', reason: `${300 + mr} tests ran and none failed`, evidence: pointer('job test') },
      { claim: 'no_migrations', reason: 'none of the 3 changed files is a migration', evidence: [] },
      { claim: 'lint_clean', reason: 'the lint job passed, with no new finding', evidence: pointer('job lint') },
    ].map((claim) => ({ ...claim, verdict: 'verified' as const }));
    const reasons = [{ code: 'level', message: `${agent} is ${level} for ${category}` }];
    const decision = level === 'hands_off' ? 'ready' : 'needs_approval';
    const openedAt = iso();
    const body = { ...about, categories: [category], claims, reasons, decision, ...more } as const;
    return { ...about, openedAt, verification: add(make(mr, body as object), (7 + (mr % 9)) * MINUTE) };
  }

  function merge(agent: string, category: string) {
    now += (9 + (mr % 7) * 3) * HOUR;
    const opened = open(agent, category);
    const approvals = opened.level === 'hands_off' ? [] : [add(entries.approval(mr), (95 + (mr % 5) * 50) * MINUTE)];
    const categories = [{ name: category, ceiling: CEILINGS[category] ?? 'hands_off' }];
    unshipped.push(add(entries.merge(mr, { ...opened, approvals, categories, mergedAt: iso() })));
    if (unshipped.length === 3) add(entries.deployment(mr, { merges: unshipped.splice(0) }), 12 * MINUTE);
  }
  const rounds = (n: number, ...work: [string, string][]) => {
    for (let round = 0; round < n; round++) for (const [agent, category] of work) merge(agent, category);
  };

  rounds(3, ['backend-agent', 'backend'], ['backend-agent', 'tests'], ['web-agent', 'frontend'], ['web-agent', 'docs']);
  rounds(4, ['backend-agent', 'backend'], ['web-agent', 'docs'], ['update-bot', 'dependencies']);
  rounds(3, ['backend-agent', 'tests'], ['backend-agent', 'backend']);
  const outside = [{ message: 'is outside docs/**', file: 'src/checkout/form.tsx' }];
  const falseClaim = { claim: 'only_touches', argument: 'docs/**', verdict: 'contradicted', evidence: outside };
  const caught = {
    claims: [{ ...falseClaim, reason: '1 of 4 changed files is outside the stated paths' }],
    decision: 'blocked',
    reasons: [{ code: 'contradicted', message: 'only_touches: docs/** is contradicted' }],
  };
  open('web-agent', 'docs', caught, entries.contradiction);
  rounds(4, ['web-agent', 'docs'], ['backend-agent', 'backend'], ['update-bot', 'dependencies']);
  const issue = { iid: 58, url: `${PROJECT_URL}/-/issues/58` };
  const incident = add(entries.incident(0, { since: iso(), issue }), 4 * MINUTE);
  add(entries.recovery(0, { incident, commit: fakeSha('fix') }), 19 * MINUTE);
  rounds(1, ['backend-agent', 'auth'], ['web-agent', 'frontend'], ['backend-agent', 'tests']);
  rounds(4, ['backend-agent', 'backend']);

  open('backend-agent', 'tests', {
    title: 'Speed up the checkout tests',
    decision: 'needs_approval',
    clean: false,
    reasons: [{ code: 'guard', message: 'the guard tests_weakened fired' }],
    guards: [{ guard: 'tests_weakened', reason: 'an assertion was removed', file: 'test/checkout.test.ts', line: 48 }],
  });
  now += 2 * HOUR;
  open('update-bot', 'dependencies');
  now += HOUR;
  open('web-agent', 'frontend');
  open('web-agent', 'docs');
  open('backend-agent', 'backend', {
    decision: 'wait',
    reasons: [{ code: 'pipeline_running', message: 'the pipeline is still running' }],
    claims: [{ claim: 'tests_pass', verdict: 'unverifiable', reason: 'the pipeline is still running', evidence: [] }],
  });

  const { gitDir } = await buildLedger(list, { time: (seq) => times[seq]! });
  const agents = ['backend-agent', 'web-agent', 'update-bot'].map((name) => [name, { accounts: [name] }]);
  const production = { url: 'https://shop.example.com/version' };
  return {
    repo: gitDir,
    policy: policyFile({ mode: 'enforce', agents: Object.fromEntries(agents), production }),
    now: now + 25 * MINUTE,
  };
}
