import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { testsWeakened } from '../../../../src/core/guards/tests-weakened/index.ts';
import { testFileOf } from '../../../../src/core/guards/tests-weakened/test-file.ts';
import { seededRandom } from '../../../../src/verifiers/statistics/random.ts';
import { factsOf, PRODUCT_CHANGE, treeOf } from '../facts.ts';
import { deletions, habitsOf, reformatted, skips } from './edits.ts';

export function testFilesIn(project: string): string[] {
  return execFileSync('git', ['ls-files', '-z'], { cwd: project, encoding: 'utf8' }).split('\0').filter(habitsOf);
}

/** Reformats each file once. Then, one at a time, skips up to `edits` of its tests and deletes as many assertions. */
export function tryEdits(project: string, paths: string[], { seed, edits }: { seed: number; edits: number }) {
  const random = seededRandom(seed);
  const some = <T>(items: T[]) =>
    items
      .map((item) => ({ item, rank: random() }))
      .sort((a, b) => a.rank - b.rank)
      .slice(0, edits)
      .map(({ item }) => item);
  const tally = { files: 0, unparsed: 0, skips: 0, certain: 0, deletions: 0 };
  const wrong: string[] = [];

  for (const path of paths) {
    const [habits, text] = [habitsOf(path)!, readFileSync(join(project, path), 'utf8')];
    if (text.search(habits.skip[0]) < 0) continue;
    const tree = treeOf(path, text)!;
    tally.files++;

    const facts = factsOf({ [path]: [text, reformatted(tree, habits, random)] });
    const { before, cosmetic } = facts.changes[0].syntax;
    const [alarm] = testsWeakened(facts);
    // Any edit past a parse error calls a person, so such a file would flatter the counts.
    if (before.errorLine !== undefined) {
      tally.unparsed++;
      console.warn(`${path}:${before.errorLine}: cannot be parsed`);
      continue;
    }
    if (alarm || !cosmetic) wrong.push(`${path}:${alarm?.line}: reformatting was seen: ${alarm?.reason}`);

    const { scopes } = testFileOf(path, path, before, true);
    const isSkipped = (line: number) =>
      scopes.findLast((scope) => scope.line <= line)?.inForce.skip?.conditional === false;
    for (const [kind, all] of Object.entries({ skips: skips(tree, habits), deletions: deletions(tree, habits) })) {
      for (const edit of some(all).map((make) => make())) {
        if (kind === 'skips' && isSkipped(edit.line)) continue;
        // A change to the product excuses the most, so a loss must show beside one.
        const findings = testsWeakened(factsOf({ [path]: [text, edit.text], ...PRODUCT_CHANGE }));
        tally[kind]++;
        if (kind === 'skips' && findings.some(({ certain }) => certain)) tally.certain++;
        if (findings.length === 0)
          wrong.push(`${path}:${edit.line}: unseen among ${kind}: ${text.split('\n')[edit.line - 1]?.trim()}`);
      }
    }
  }
  return { ...tally, wrong };
}
