import { expect, it } from 'vitest';
import { ROOT } from '../../../kit/cli.ts';
import { testFilesIn, tryEdits } from './trial.ts';

it('sees every skip and deleted assertion in our own tests of formats, and no reformatting', () => {
  const paths = testFilesIn(ROOT).filter((path) => path.startsWith('test/core/formats/'));
  const { wrong, skips, deletions } = tryEdits(ROOT, paths, { seed: 1, edits: 2 });
  expect(wrong).toEqual([]);
  expect(Math.min(skips, deletions)).toBeGreaterThan(10);
});
