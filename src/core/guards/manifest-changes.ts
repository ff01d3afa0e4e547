import type { FileChange } from '../model/change.ts';
import type { Manifest, ManifestSides } from '../model/manifest.ts';

export interface ManifestChange extends ManifestSides {
  change: FileChange;
}

/** Both sides of every changed manifest, or of every changed lockfile. */
export function manifestChanges(changes: readonly FileChange[], role: Manifest['role']): ManifestChange[] {
  return changes.flatMap((change) => {
    const sides = change.asManifest?.[role];
    return sides ? [{ change, ...sides }] : [];
  });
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
