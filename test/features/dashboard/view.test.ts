import { describe, expect, it } from 'vitest';
import type { Entry } from '../../../src/core/model/record.ts';
import { parsePolicy } from '../../../src/core/policy/parse.ts';
import { renderPages } from '../../../src/features/dashboard/render/site.tsx';
import { type DashboardFacts, viewOf } from '../../../src/features/dashboard/view/index.ts';
import { asRecords, entries, fakeSha, timeOf } from '../../kit/ledger.ts';

const policy = parsePolicy('{ mode: enforce, agents: { coder: { accounts: [coder-bot] } } }', 'policy.yml');
const check = { depth: 'full' as const, rewindChecked: false, problems: [] };
const view = (list: Entry[], more: Partial<DashboardFacts> = {}) =>
  viewOf({
    policy,
    check,
    records: asRecords(list),
    open: { source: 'ledger' },
    now: Date.parse(timeOf(999)),
    ...more,
  });
const pageOf = (list: Entry[], name = 'index.html') => renderPages(view(list)).get(name)!();
const textOf = (html: string) => html.replace(/<[^>]+>/g, '');
const merges = (length: number) => Array.from({ length }, (_, index) => entries.merge(index + 1));

describe('the bound beside a level', () => {
  // Clopper-Pearson, one-sided. With no failure it is 1 - 0.05^(1/n).
  it.each<[string, Entry[], string]>([
    ['three clean merges', merges(3), 'below 63.2% 0 of 3'],
    ['59 clean merges', merges(59), 'below 5.0% 0 of 59'],
    [
      'a false claim, which the demotion does not erase',
      [entries.contradiction(50), ...merges(9)],
      'below 39.5% 1 of 10',
    ],
    ['a revert', [...merges(10), entries.revert(1)], 'below 39.5% 1 of 10'],
    [
      'a pardoned claim',
      [entries.contradiction(50), entries.pardon(0, { withdraws: [0] }), ...merges(3)],
      'below 63.2% 0 of 3',
    ],
    ['a merge that was not clean', [...merges(3), entries.merge(4, { clean: false })], 'below 63.2% 0 of 3'],
    ['only a failure', [entries.contradiction(1)], 'up to 100% 1 of 1'],
  ])('after %s', (_, list, bound) => {
    expect(textOf(pageOf(list))).toContain(`${bound} failed`);
  });
});

describe('what waits for a person', () => {
  const asking = [1, 2, 3].map((mr) => entries.verification(mr, { decision: 'needs_approval' }));
  const waiting = (list: Entry[], more = {}) => view(list, more).waiting.map(({ mr }) => mr);

  it('is the longest wait first, less what has merged', () => {
    expect(waiting([...asking, entries.merge(2), entries.verification(4)])).toEqual([1, 3]);
  });

  it('keeps the place of one that is verified again, but not of one that was blocked meanwhile', () => {
    const again = (decision) => entries.verification(1, { decision, head: fakeSha('newer') });
    expect(waiting([...asking, again('wait'), again('needs_approval')])).toEqual([1, 2, 3]);
    expect(waiting([...asking, again('blocked'), again('needs_approval')])).toEqual([2, 3, 1]);
  });

  it('leaves out what GitLab shows as closed or pushed to', () => {
    const heads = new Map([
      [2, fakeSha('newer')],
      [3, fakeSha(3)],
    ]);
    expect(waiting(asking, { open: { source: 'gitlab', heads } })).toEqual([3]);
  });

  it('trusts the last sweep only about the records before it', () => {
    expect(waiting(asking, { open: { source: 'sweep', numbers: new Set([2]), seq: 1 } })).toEqual([2, 3]);
  });

  it('includes what is ready when nothing merges by itself', () => {
    expect(view([entries.verification(1)], { policy: { ...policy, mode: 'observe' } }).waiting).toMatchObject([
      { mr: 1, reasons: ['ready for a person to merge'] },
    ]);
  });
});

it("counts as avoided only the executor's merges with no approval", () => {
  const took = (mr: number, minutes: number) => entries.merge(mr, { openedAt: timeOf(0), mergedAt: timeOf(minutes) });
  const others = [entries.merge(4, { approvals: [0] }), entries.merge(5, { by: 'person' })];
  const page = textOf(pageOf([took(1, 2), took(2, 90), took(3, 4), ...others, entries.revert(1)]));
  expect(page).toContain('Approvals avoided3 of 5 mergesMerged past the gate1 0 of them while blocked');
  expect(page).toContain('Hands-off merges take4 min median of 3 merges');
});

it('keeps a failure with the agent that was demoted, when another takes the request over', () => {
  const takenOver = (first: Entry) => view([first, entries.verification(1, { agent: 'other' })]).requests;
  expect(takenOver(entries.contradiction(1))).toMatchObject([{ agent: 'coder' }]);
  expect(takenOver(entries.verification(1))).toMatchObject([{ agent: 'other' }]);
});

it('shows that a revert was pardoned, by whom and why, where it no longer counts', () => {
  const reverted = [...merges(2), entries.revert(1)];
  const pardoned = [...reverted, entries.pardon(0, { withdraws: [2] })];
  expect(textOf(pageOf(pardoned))).toMatch(/Reverted0 of 2.*what a Maintainer pardoned, in 1 merge request/);
  expect(textOf(pageOf(pardoned, 'merge-requests-1.html'))).toMatch(/Pardoned.*#2, by maintainer: Asked for/);
  expect(textOf(pageOf(reverted))).not.toContain('pardoned');
});

it("says on an agent's page what keeps its level from applying, and how a freeze is lifted", () => {
  const page = (...more: Entry[]) => textOf(pageOf([...merges(6), ...more], 'agent-coder.html'));
  expect(page(entries.freeze())).toMatch(/merge alone in backend.*Merging is frozen.*permit freeze --lift\./);
  expect(page(entries.freeze(1, { group: true }))).toContain('permit freeze --lift --group');
  expect(page(entries.incident())).toContain('Every merge needs a person');
  expect(page()).not.toMatch(/frozen|needs a person/);
});

it('charts each change of level, and keeps on show a false claim that was edited away', () => {
  const list = [...merges(6), entries.contradiction(7), entries.verification(7)];
  expect(pageOf(list)).toContain('aria-label="Assisted, then Supervised, then Hands-off, then Assisted"');
  expect(pageOf(list, 'merge-requests-1.html')).toMatch(/Earlier, at .*1 of 212 tests failed.*\/-\/jobs\/1"/);
});

it("keeps one agent's demotion beside another's hundred changes", () => {
  const busy = merges(150).flatMap(({ body: { mr } }) => [
    entries.merge(mr + 100, { agent: 'busy', promoteAfter: 1 }),
    entries.contradiction(mr + 1000, { agent: 'busy' }),
  ]);
  const page = pageOf([...merges(3), entries.contradiction(4), ...busy]);
  expect(page).toContain('aria-label="Assisted, then Supervised, then Assisted"');
  expect(page).toContain('<title>Demoted on 1 Jan 2026, 00:03</title>');
});

it('lists the only hands-off agent among sixty busier ones, and gives each a page', () => {
  const names = Array.from({ length: 60 }, (_, n) => `Agent.${n}`);
  const work = names.flatMap((agent, n) => [0, 1, 2].map((k) => entries.merge(100 + n * 3 + k, { agent })));
  const agents = { ...policy.agents, ...Object.fromEntries(names.map((name) => [name, policy.agents.coder])) };
  const quiet = [1, 2].map((mr) => entries.merge(mr, { promoteAfter: 1 }));
  const pages = renderPages(view([...quiet, ...work], { policy: { ...policy, agents } }));
  const index = pages.get('index.html')!();
  expect(textOf(index)).toMatch(/coder 2 mergesbackendHands-off/);
  const linked = new Set(index.match(/agent-[\w-]+\.html/g));
  expect([linked.size, [...linked].filter((name) => !pages.has(name))]).toEqual([61, []]);
});

it.each([
  [0, 3, 'The intervals for reverts overlap', '0 of 395% interval: 0.0% to 70.8%'],
  [0, 100, 'reverted less often', '0 of 10095% interval: 0.0% to 3.7%'],
  [9, 10, 'reverted more often', '9 of 1095% interval: 55.4% to 99.8%'],
])('compares %i reverts of %i hands-off merges with 10 of 50 reviewed', (reverted, alone, verdict, interval) => {
  const reviewed = Array.from({ length: 50 }, (_, n) => entries.merge(500 + n, { approvals: [0] }));
  const reverts = [...merges(reverted), ...reviewed.slice(0, 10)].map(({ body }) => entries.revert(body.mr));
  const page = textOf(pageOf([...merges(alone), ...reviewed, ...reverts]));
  expect(page).toContain(verdict);
  expect(page).toContain(`Reverted${interval}10 of 5095% interval: 10.0% to 33.8%`);
});
