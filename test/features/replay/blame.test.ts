import { expect, it } from 'vitest';
import { startBlame } from '../../../src/features/replay/decide/blame.ts';

const linesAt = (lines: number[] = [], text = 'code') => lines.map((line) => ({ line, text }));
const edit = ({ path = 'a.py', oldPath = path, add, drop, text }: any) => ({
  path,
  oldPath,
  added: linesAt(add),
  removed: linesAt(drop, text),
});

/** Each step is a title, a day, and its edits or null for a diff that cannot be read. The history ends on day 400. */
function fixesIn(...steps: [string, number, object[] | null, string?][]) {
  const blame = startBlame((path) => path.endsWith('.py'));
  for (const [title, day, edits, change = title] of [...steps, ['End', 400, []] as const])
    blame.add({ commit: title, change, title, time: day * 86_400_000, files: edits?.map(edit) });
  return Object.fromEntries(blame.finish());
}

it('follows a line through insertions, removals and a rename to the fix that rewrites it', () => {
  expect(
    fixesIn(
      ['First', 0, [{ add: [10, 11] }]],
      ['Above', 1, [{ add: [1, 2, 3] }]],
      ['Move', 2, [{ path: 'b.py', oldPath: 'a.py', drop: [5] }]],
      ['Fix it', 3, [{ path: 'b.py', drop: [12], add: [12] }]],
      ['Fix again', 4, [{ path: 'b.py', drop: [13] }]],
    ),
  ).toEqual({ First: 'Fix it', Above: null, Move: null, 'Fix it': null, 'Fix again': null });
});

it.each([
  ['a fix within 90 days', 'fix(cart): tax', 90, {}, true],
  ['a revert', 'Revert "First"', 1, {}, true],
  ['a later fix', 'Fix', 91, {}, false],
  ['a rewrite that is no fix', 'Add a prefix to fixtures', 1, {}, false],
  ['an update that is titled as a fix', 'fix(deps): update dependency lib to v1.2.4', 1, {}, false],
  ['a fix of a blank line', 'Fix', 1, { text: ' ' }, false],
  ['a fix of its docs', 'Fix a typo', 1, { path: 'a.md' }, false],
])('%s', (_, title, day, where, counts) => {
  const fixes = fixesIn(
    ['First', 0, [{ add: [1] }, { path: 'a.md', add: [1] }]],
    [title, day, [{ drop: [1], ...where }]],
  );
  expect(fixes.First).toBe(counts ? title : null);
});

it('does not let a change fix itself', () => {
  expect(fixesIn(['Work', 0, [{ add: [1] }], 'mr'], ['Fix', 0, [{ drop: [1] }], 'mr'])).toEqual({ mr: null });
});

it('gives no label where 90 days were not seen whole', () => {
  const fixes = fixesIn(['Old', 0, []], ['Hidden', 100, []], ['Huge', 101, null], ['Seen', 102, []], ['New', 311, []]);
  expect(Object.keys(fixes)).toEqual(['Old', 'Seen']);
});
