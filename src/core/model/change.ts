import type { Manifest, ManifestSides } from './manifest.ts';
import type { ChangeSyntax } from './outline.ts';

export interface DiffLine {
  /** From 1: in the new file for an added line, in the old file for a removed one. */
  line: number;
  text: string;
}

export interface FileChange {
  status: 'added' | 'deleted' | 'modified' | 'renamed';
  /** The new path; for a deletion, the path that was deleted. */
  path: string;
  /** Differs from `path` only for a rename. */
  oldPath: string;
  /** The kind at head, or at base for a deletion. */
  kind: 'file' | 'symlink' | 'submodule';
  /** Git found a NUL byte, so `added` and `removed` are empty. UTF-16 text is binary to git. */
  binary: boolean;
  added: DiffLine[];
  removed: DiffLine[];
  /** Whole text at base. Undefined when the file did not exist, is no regular file, or is too large to load. */
  before?: string;
  after?: string;
  /** Set when a side is a file in a language that we parse. */
  syntax?: ChangeSyntax;
  /** Set when a side is a manifest or a lockfile. */
  asManifest?: Partial<Record<Manifest['role'], ManifestSides>>;
}

/** Both sides of a rename count as touched. */
export function touchedPaths(changes: readonly FileChange[]): string[] {
  return [...new Set(changes.flatMap((change) => [change.oldPath, change.path]))];
}
