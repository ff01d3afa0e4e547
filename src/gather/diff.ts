import { isUnreadManifest, manifestKind } from '../formats/manifests/names.ts';
import { readChanges } from '../git/changes.ts';
import { listFiles, readTexts } from '../git/objects.ts';
import type { Range } from '../git/range.ts';
import { touchedPaths } from '../model/change.ts';
import type { Snapshot } from '../model/snapshot.ts';

export async function gatherDiff({
  repo,
  base,
  tree,
}: Pick<Range, 'repo' | 'base' | 'tree'>): Promise<Pick<Snapshot, 'changes' | 'manifests'>> {
  const changes = await readChanges(repo, base, tree);
  const touched = new Set(touchedPaths(changes));
  if (![...touched].some((path) => manifestKind(path) || isUnreadManifest(path)))
    return { changes, manifests: new Map() };
  const others = (await listFiles(repo, tree)).filter(
    ({ path }) => manifestKind(path)?.role === 'manifest' && !touched.has(path),
  );
  return { changes, manifests: await readTexts(repo, others) };
}
