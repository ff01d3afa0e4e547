import { manifestKind } from '../../core/formats/manifests/names.ts';
import { manifestSidesOf, touchesManifest } from '../../core/formats/manifests/sides.ts';
import type { FileChange } from '../../core/model/change.ts';
import type { ManifestFile } from '../../core/model/manifest.ts';
import { listFiles, readTexts } from './objects.ts';
import type { Repository } from './repository.ts';

/** With their parsers they are a third of all that a verify would load. */
const loadReaders = () => import('../../core/formats/manifests/index.ts');

/** Reads the manifests and lockfiles among changes. In a history, one change's head is the next one's base. */
export function manifestReader(): (change: FileChange) => Promise<FileChange> {
  const latest = new Map<string, Partial<ManifestFile>>();
  return async (change) => {
    if (!touchesManifest(change)) return change;
    const { tryReadManifest } = await loadReaders();
    const asManifest = manifestSidesOf(change, (path, text) => {
      if (latest.get(path)?.text !== text) latest.set(path, { text, manifest: tryReadManifest(path, text) });
      return latest.get(path)?.manifest;
    });
    return { ...change, asManifest };
  };
}

/** Every manifest of a tree, by path. Lockfiles are left out. */
export async function manifestsAt(
  repo: Repository,
  tree: string,
  except?: ReadonlySet<string>,
): Promise<Map<string, ManifestFile>> {
  const files = (await listFiles(repo, tree)).filter(
    ({ path }) => manifestKind(path)?.role === 'manifest' && !except?.has(path),
  );
  const [texts, { tryReadManifest }] = await Promise.all([readTexts(repo, files), loadReaders()]);
  return new Map(Array.from(texts, ([path, text]) => [path, { text, manifest: tryReadManifest(path, text) }]));
}
