import { expect, it } from 'vitest';
import { Policy } from '../../../src/core/policy/schema.ts';
import { renderReplay } from '../../../src/features/replay/render/report.ts';
import { replay } from '../../../src/features/replay/run.ts';
import { readRecentSizes } from '../../../src/io/gather/recent-sizes.ts';
import { openRepository } from '../../../src/io/git/repository.ts';
import { historyOf, policyWith } from './history.ts';

const lines = (length: number, value = 1) => Array.from({ length }, (_, at) => `v${at} = ${value}\n`).join('');
const code = (name: string | number, length: number) => ({ files: { [`src/p${name}.py`]: lines(length) } });
const policy = policyWith({ promotion: { cleanMerges: 1 } });

it('ranks a change among the code changes before it, as the gatherer does', async () => {
  const sizes = Array.from({ length: 25 }, (_, at) => at + 1);
  const { repo, commits } = historyOf([
    { files: { 'README.md': 'Shop\n' } },
    ...sizes.map((size) => ({ files: { ...code(size, size).files, [`tests/test_${size}.py`]: lines(9) } })),
    { files: { 'docs/a.md': lines(70), 'settings.json': lines(70) } },
    code('judged', 6),
    code('later', 300),
  ]);
  const gathered = await readRecentSizes(await openRepository(repo), commits.at(-3)!, Policy.parse({}));
  expect(gathered).toEqual(sizes);
  for (const limit of [2, 12, 100]) {
    const { changes } = await replay({ repo, limit, outcomes: false });
    expect(changes.at(-2)?.risk).toMatchObject({ size: 6, compared: 25, rank: 20, budget: 10 });
  }
});

it('sets the later fixes of what would merge alone beside the rest, at several budgets', async () => {
  const { repo, commits } = historyOf([
    code('first', 40),
    code('second', 40),
    code('small', 2),
    code('large', 30),
    { files: { 'src/plarge.py': lines(29) + lines(1, 2) }, message: 'Fix the last value', day: 5 },
    { files: { 'docs/a.md': 'Page\n' }, day: 100 },
  ]);
  const report = await replay({ repo, policy });
  expect(report.changes.map(({ fixedBy }) => fixedBy)).toEqual([null, null, null, commits[4], null, undefined]);
  expect(report.outcomes).toMatchObject({
    code: { alone: { changes: 2, fixed: 0 }, reviewed: { changes: 3, fixed: 1 } },
    all: { reviewed: { changes: 4, labelled: 3, fixed: 1 } },
  });
  expect(report.outcomes?.budgets.at(-1)).toMatchObject({ riskBudget: 1, code: { alone: { changes: 3, fixed: 1 } } });
  const text = renderReplay(report, { colour: false });
  expect(text).toMatch(/Code changes +0\.0% \(0 of 2\) +33\.3% \(1 of 3\) +0\.00/);
  expect(text).toContain('taken to be covered by tests');

  const quick = await replay({ repo, policy, outcomes: false });
  expect([quick.outcomes, quick.changes[3]?.fixedBy]).toEqual([undefined, undefined]);
});

it('judges the other budgets by the record as it was before the change', async () => {
  const { repo } = historyOf([code('first', 2), code('second', 2), code('large', 30), code('again', 30)]);
  const { changes } = await replay({ repo, policy });
  expect(changes.map(({ aloneUnder }) => aloneUnder)).toEqual([[], [], [], [1]]);
});
