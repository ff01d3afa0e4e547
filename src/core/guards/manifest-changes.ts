import { readManifest } from '../formats/manifests/index.ts';
import { isDependencyFile, manifestKind } from '../formats/manifests/names.ts';
import { looksLikeRequirements } from '../formats/manifests/requirements-shape.ts';
import type { FileChange } from '../model/change.ts';
import { PermitError } from '../model/errors.ts';
import type { Manifest } from '../model/manifest.ts';
import { isFixturePath } from '../policy/path-rules.ts';

export interface ManifestChange {
  change: FileChange;
  /** Unset when the file was no manifest on that side, or could not be read. */
  before?: Manifest;
  after?: Manifest;
  unreadable: boolean;
  /** Only its content says that it is a manifest. */
  guessed?: boolean;
}

export function tryReadManifest(path: string, text: string | undefined): Manifest | undefined {
  try {
    return text === undefined ? undefined : readManifest(path, text);
  } catch (error) {
    if (error instanceof PermitError) return undefined;
    throw error;
  }
}

/** Both sides of every changed manifest, or of every changed lockfile. */
export function manifestChanges(changes: readonly FileChange[], role: Manifest['role']): ManifestChange[] {
  return changes.flatMap((change) => {
    const was = change.status !== 'added' && manifestKind(change.oldPath)?.role === role;
    const is = change.status !== 'deleted' && manifestKind(change.path)?.role === role;
    if (!was && !is) return role === 'manifest' ? guessedRequirements(change) : [];
    const before = was ? tryReadManifest(change.oldPath, change.before) : undefined;
    const after = is ? tryReadManifest(change.path, change.after) : undefined;
    return [{ change, before, after, unreadable: (was && !before) || (is && !after) }];
  });
}

function guessedRequirements(change: FileChange): ManifestChange[] {
  const { path, before, after } = change;
  if (isDependencyFile(path) || isFixturePath(path) || !looksLikeRequirements(path, after)) return [];
  const [was, is] = [before, after].map((text) => tryReadManifest('requirements.txt', text));
  return [{ change, before: was, after: is, unreadable: !is, guessed: true }];
}

/** The first added line that names a package. */
export function lineNaming(change: FileChange, name: string): number | undefined {
  const plain = (text: string): string =>
    ` ${text
      .toLowerCase()
      .replace(/[_.]/g, '-')
      .replace(/[^a-z\d-]+/g, ' ')
      .trim()} `;
  const wanted = plain(name.slice(name.lastIndexOf(':') + 1));
  return change.added.find(({ text }) => plain(text).includes(wanted))?.line;
}
