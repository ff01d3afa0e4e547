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
    expect(pageOf(list).replace(/<[^>]+>/g, '')).toContain(`${bound} failed`);
  });
});

describe('what waits for a person', () => {
  const asking = [1, 2, 3].map((mr) => entries.verification(mr, { decision: 'needs_approval' }));
  const waiting = (list: Entry[], more = {}) => view(list, more).waiting.map(({ mr }) => mr);

  it('is the longest wait first, less what has merged', () => {
    expect(waiting([...asking, entries.merge(2), entries.verification(4)])).toEqual([1, 3]);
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
    expect(waiting([entries.verification(1)], { policy: { ...policy, mode: 'observe' } })).toEqual([1]);
  });
});

it("counts as avoided only the executor's merges with no approval", () => {
  const took = (mr: number, minutes: number) => entries.merge(mr, { openedAt: timeOf(0), mergedAt: timeOf(minutes) });
  const others = [entries.merge(4, { approvals: [0] }), entries.merge(5, { by: 'person' })];
  expect(view([took(1, 2), took(2, 90), took(3, 4), ...others, entries.revert(1)]).totals).toMatchObject({
    merges: 5,
    hands_off: { merges: 3, reverted: 1, medianMs: 4 * 60_000 },
    approved: { merges: 1 },
  });
});

it('charts each change of level, and keeps on show a false claim that was edited away', () => {
  const list = [...merges(6), entries.contradiction(7), entries.verification(7)];
  expect(pageOf(list)).toContain('aria-label="Assisted, then Supervised, then Hands-off, then Assisted"');
  expect(pageOf(list, 'merge-requests-1.html')).toMatch(/Earlier, at .*1 of 212 tests failed.*\/-\/jobs\/1"/);
});
