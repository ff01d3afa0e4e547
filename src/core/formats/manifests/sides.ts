import type { FileChange } from '../../model/change.ts';
import type { Manifest, ManifestSides } from '../../model/manifest.ts';
import { isFixturePath } from '../../policy/path-rules.ts';
import { otherEditsIn } from '../../updates/manifest-edits.ts';
import { isDependencyFile, manifestKind } from './names.ts';
import { looksLikeRequirements } from './requirements-shape.ts';

/** Passed in, so that a change to no manifest loads no reader. */
type Read = (path: string, text: string | undefined) => Manifest | undefined;

export function touchesManifest(change: FileChange): boolean {
  return Boolean(manifestKind(change.oldPath) ?? manifestKind(change.path)) || isUnnamedRequirements(change);
}

/** A rename can make a file a manifest on one side and a lockfile on the other. */
export function manifestSidesOf(change: FileChange, read: Read): FileChange['asManifest'] {
  return { manifest: sidesAs('manifest', change, read), lockfile: sidesAs('lockfile', change, read) };
}

function sidesAs(role: Manifest['role'], change: FileChange, read: Read): ManifestSides | undefined {
  const was = change.status !== 'added' && manifestKind(change.oldPath)?.role === role;
  const is = change.status !== 'deleted' && manifestKind(change.path)?.role === role;
  if (was || is) {
    const before = was ? read(change.oldPath, change.before) : undefined;
    const after = is ? read(change.path, change.after) : undefined;
    const otherEdits =
      role === 'manifest' && before && after
        ? otherEditsIn(change, after, (text) => read(change.path, text))
        : undefined;
    return { before, after, unreadable: (was && !before) || (is && !after), otherEdits };
  }
  if (role !== 'manifest' || !isUnnamedRequirements(change)) return undefined;
  const [before, after] = [change.before, change.after].map((text) => read('requirements.txt', text));
  return { before, after, unreadable: !after, guessed: true };
}

function isUnnamedRequirements({ path, after }: FileChange): boolean {
  return looksLikeRequirements(path, after) && !isDependencyFile(path) && !isFixturePath(path);
}
