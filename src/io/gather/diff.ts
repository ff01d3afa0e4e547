import { isUnreadManifest, manifestKind } from '../../core/formats/manifests/names.ts';
import { touchedPaths } from '../../core/model/change.ts';
import type { Snapshot } from '../../core/model/snapshot.ts';
import { readChanges } from '../git/changes.ts';
import { manifestsAt } from '../git/manifests.ts';
import type { Range } from '../git/range.ts';
import { gatherPipelineFiles } from './pipeline-files.ts';

type DiffRange = Pick<Range, 'repo' | 'base' | 'tree' | 'target' | 'ciPath'>;

export async function gatherDiff(range: DiffRange): Promise<Pick<Snapshot, 'changes' | 'manifests' | 'pipelineFiles'>> {
  const changes = await readChanges(range.repo, range.base, range.tree);
  const [manifests, pipelineFiles] = await Promise.all([
    otherManifests(range, new Set(touchedPaths(changes))),
    gatherPipelineFiles(range, changes),
  ]);
  return { changes, manifests, pipelineFiles };
}

async function otherManifests({ repo, tree }: DiffRange, touched: ReadonlySet<string>): Promise<Snapshot['manifests']> {
  if (![...touched].some((path) => manifestKind(path) || isUnreadManifest(path))) return new Map();
  return manifestsAt(repo, tree, touched);
}
