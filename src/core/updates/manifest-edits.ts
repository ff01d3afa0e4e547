import { manifestFormat } from '../formats/manifests/names.ts';
import type { DiffLine, FileChange } from '../model/change.ts';
import type { Manifest, ManifestSides } from '../model/manifest.ts';
import { versioned } from './packages.ts';
import { VERSION } from './step.ts';

/** Each costs a reading of the file. */
const MAX_VERSIONS_MOVED = 100;
const HASH_OR_COMMENT = /^\s*(?:--hash[= ]\S+\s*\\?|#(?!.*coding[:=]).*)?\s*$/;

/** The first edit of a manifest that does not just move the version of a dependency. */
export function otherEditsIn(
  change: FileChange,
  after: Manifest,
  read: (text: string) => Manifest | undefined,
): ManifestSides['otherEdits'] {
  const isPip = manifestFormat(change.path)?.format === 'requirements';
  const counts = ({ text }: DiffLine): boolean => !(isPip && HASH_OR_COMMENT.test(text));
  // Line against line, and not by the diff, in which a line that moved to another section would look unchanged.
  const [earlier = [], later = []] = [change.before, change.after].map((text = '') =>
    text
      .trimEnd()
      .split('\n')
      .map((one, at) => ({ line: at + 1, text: one.trimEnd() }))
      .filter(counts),
  );
  const lines = (change.after ?? '').split('\n');
  const versionsOf = (manifest?: Manifest): string =>
    manifest
      ? versioned(manifest)
          .map((one) => one.version)
          .join('\n')
      : '';
  const message = 'more than the version of a dependency changes';
  let moved = 0;
  for (const [index, { line, text }] of later.entries()) {
    if (text === earlier[index]?.text) continue;
    const [was = [], is = []] = [earlier[index]?.text ?? '', text].map((one) => one.split(VERSION));
    if (was.length !== is.length) return [{ message, line }];
    for (const [at, part] of is.entries()) {
      if (part === was[at]) continue;
      if (at % 2 === 0) return [{ message, line }];
      if (++moved > MAX_VERSIONS_MOVED) return [{ message: `more than ${MAX_VERSIONS_MOVED} versions change`, line }];
      // A number is a dependency's version if putting it back moves one. The project's own version moves none.
      const undone = read(lines.with(line - 1, is.with(at, was[at] ?? '').join('')).join('\n'));
      if (!undone || versionsOf(undone) === versionsOf(after))
        return [
          { message: "a number changes that is no dependency's version, such as the project's own or a tool's", line },
        ];
    }
  }
  return earlier.length > later.length ? [{ message: 'lines are removed' }] : [];
}
