import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { SEGMENT_RECORDS, segmentPath } from '../../../src/core/ledger/layout.ts';
import { expectedTrees } from '../../../src/features/ledger/expected-trees.ts';
import { tempDir } from '../../kit/repo.ts';

it.each(['sha1', 'sha256'])('gives the ids that git does with %s, also in a second folder', (format) => {
  const lines = Array.from({ length: SEGMENT_RECORDS }, (_, index) => `é${index}`);
  const starts = Array.from({ length: 52 }, (_, index) => index * SEGMENT_RECORDS);
  const cwd = tempDir(Object.fromEntries(starts.map((first) => [segmentPath(first), `${lines.join('\n')}\n`])));
  const git = (...args: string[]) => execFileSync('git', args, { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();
  git('init', `--object-format=${format}`, '--template=');
  git('add', '.');
  const blob = git('hash-object', segmentPath(0));
  const treesOf = expectedTrees(starts.map(() => blob));
  expect(starts.flatMap((first) => treesOf(first, lines)).at(-1)).toEqual({ tree: git('write-tree'), blob });
});
