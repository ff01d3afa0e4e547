import { isUnreadManifest, manifestKind } from '../../core/formats/manifests/names.ts';
import { touchedPaths } from '../../core/model/change.ts';
import type { Snapshot } from '../../core/model/snapshot.ts';
import { matchesBuiltIn } from '../../core/policy/path-rules.ts';
import { readChanges } from '../git/changes.ts';
import { manifestsAt } from '../git/manifests.ts';
import type { Range } from '../git/range.ts';

type DiffRange = Pick<Range, 'repo' | 'base' | 'tree' | 'target' | 'ciPath'>;

export async function gatherDiff(range: DiffRange): Promise<Pick<Snapshot, 'changes' | 'manifests' | 'pipelineFiles'>> {
  const changes = await readChanges(range.repo, range.base, range.tree);
  const touched = touchedPaths(changes);
  const pipeline = touched.every(isPage) ? undefined : await import('./pipeline-files.ts');
  const [manifests, pipelineFiles] = await Promise.all([
    otherManifests(range, new Set(touched)),
    pipeline?.gatherPipelineFiles(range, changes),
  ]);
  return { changes, manifests, pipelineFiles };
}

/** No pipeline includes or runs one, so a change to pages alone spares reading the CI files. */
function isPage(path: string): boolean {
  return /\.(?:md|rst|adoc)$/.test(path) && matchesBuiltIn('docs', path);
}

async function otherManifests({ repo, tree }: DiffRange, touched: ReadonlySet<string>): Promise<Snapshot['manifests']> {
  if (![...touched].some((path) => manifestKind(path) || isUnreadManifest(path))) return new Map();
  return manifestsAt(repo, tree, touched);
}
