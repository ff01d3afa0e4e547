import fc from 'fast-check';
import { minimatch } from 'minimatch';
import { expect, it } from 'vitest';
import { globMatcher } from '../../../src/core/formats/globs.ts';

const joined = (pieces: string[], maxLength: number) =>
  fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength }).map((list) => list.join(''));
const globs = joined(
  ['a', 'b', '.', '*', '?', '/', '/**/', '{a,b/}', '{,a}', '[ab]', '[!a]', '[]a]', '[', '\\', '/../'],
  5,
);
const paths = fc.array(joined(['a', 'b', '.b', '['], 2), { minLength: 1, maxLength: 3 }).map((list) => list.join('/'));

it('passes over no path that the glob matches', () => {
  let matched = 0;
  const property = fc.property(globs, fc.array(paths, { minLength: 20 }), (glob, some) => {
    fc.pre(!/^\.?\/|\/$/.test(glob));
    const matching = some.filter((path) => minimatch(path, glob, { dot: true }));
    matched += matching.length;
    expect(matching.filter(globMatcher([glob]))).toEqual(matching);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
  expect(matched).toBeGreaterThan(500);
});
