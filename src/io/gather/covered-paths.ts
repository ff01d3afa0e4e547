import { isPresent } from '../../core/model/evidence.ts';
import type { Reports } from '../../core/model/snapshot.ts';
import { listFiles } from '../git/objects.ts';
import type { Range } from '../git/range.ts';

/** The files that the paths in a coverage report, or in the output of a failed test, may name. */
export async function pathsFor({ coverage, tests }: Reports, { repo, tree }: Range): Promise<string[] | undefined> {
  const hasLines = isPresent(coverage) && coverage.value.value.reports;
  if (!hasLines && !(isPresent(tests) && tests.value.cases.some(({ output }) => output))) return undefined;
  return (await listFiles(repo, tree)).map(({ path }) => path);
}
