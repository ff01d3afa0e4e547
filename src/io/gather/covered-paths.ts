import { isPresent } from '../../core/model/evidence.ts';
import type { Reports } from '../../core/model/snapshot.ts';
import { listFiles } from '../git/objects.ts';
import type { Range } from '../git/range.ts';

/** The files that the paths in a coverage report may name. */
export async function pathsFor(coverage: Reports['coverage'], { repo, tree }: Range): Promise<string[] | undefined> {
  if (!isPresent(coverage) || !coverage.value.value.reports) return undefined;
  return (await listFiles(repo, tree)).map(({ path }) => path);
}
