import type { FileChange } from '../model/change.ts';
import type { ManifestFile } from '../model/manifest.ts';

/** All that the guards and claims which read only the diff may know. */
export interface DiffFacts {
  changes: readonly FileChange[];
  categoryOf(path: string): string;
  /** Every unchanged manifest at head, by path. Filled only when some manifest or lockfile changed. */
  manifests: ReadonlyMap<string, ManifestFile>;
}
