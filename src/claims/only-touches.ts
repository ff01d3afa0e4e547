import { globMatcher } from '../formats/globs.ts';
import { touchedPaths } from '../model/change.ts';
import type { Pointer } from '../model/verification.ts';
import { count } from '../model/words.ts';
import { type ClaimCheck, contradicted, NOTHING_CHANGED, unverifiable, verified } from './check.ts';

export const onlyTouches: ClaimCheck = {
  judge({ changes }, argument = '') {
    const items = splitGlobs(argument);
    if (items.length === 0) return unverifiable('it names no path; write only_touches: docs/**, README.md');
    if (items.length > 500 || items.some(isTooWild))
      return unverifiable('there are too many globs, or too many wildcards or braces in one');
    const paths = touchedPaths(changes);
    if (paths.length === 0) return NOTHING_CHANGED;

    const globs = items.filter((glob) => !glob.startsWith('!'));
    const excluded = globMatcher(items.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)));
    const allowed = globMatcher(globs);
    const outside = paths.filter((path) => !allowed(path) || excluded(path));
    if (outside.length === 0) return verified(`${count(paths.length, 'changed path')}, none outside`);

    const loosely = globMatcher(globs.flatMap((glob) => looseReadings(glob, paths)));
    const surely = outside.filter((path) => excluded(path) || !loosely(path));
    if (surely.length === 0)
      return unverifiable(
        'some paths match only on a loose reading; write them from the root, with ** for any depth',
        outside.map(pointer),
      );
    if (!paths.some(allowed) && /^[^/.*,]+ [^/.*]+$/.test(argument))
      return unverifiable('it reads as words, not as paths or globs');
    return contradicted(
      `${count(surely.length, 'changed path lies', 'changed paths lie')} outside`,
      surely.map(pointer),
    );
  },
};

function pointer(file: string): Pointer {
  return { message: 'matches none of the globs', file };
}

/** Matching time grows as a power of the number of wildcards. */
function isTooWild(glob: string): boolean {
  const times = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  return times(glob, /\*\*/g) > 4 || times(glob, /\{/g) > 4 || glob.split('/').some((name) => times(name, /\*+/g) > 3);
}

/** At commas outside braces. An item with spaces is one path or several, so it stands as both. */
function splitGlobs(argument: string): string[] {
  const items = argument
    .replace(/^\[(.*)\]$/, '$1')
    .split(/[,;](?![^{]*\})/)
    .map((item) => item.replace(/,\s+/g, ',').trim());
  const spellings = items.flatMap((item) =>
    (item.split('*').length > 2 && item.includes(' ') ? [] : [item]).concat(item.split(/\s+/)),
  );
  return [...new Set(spellings.map((glob) => glob.replace(/^["'“‘]|["'”’]$/g, '')))].filter(Boolean);
}

/** What a person may have meant: `*.md` at any depth, `docs/*` with its folders, a Windows path, a file by its name alone. */
function looseReadings(glob: string, paths: readonly string[]): string[] {
  const forward = glob.replaceAll('\\', '/').replace(/^\*\*([^/].*[^/])\*\*$/, '$1');
  const isName = /^[^/]*\.[^/]*$/.test(forward) && !paths.includes(forward);
  const deeper = forward.replace(/(^|\/)\*+([^/]*)$/, '$1**/*$2');
  return [forward, deeper, ...(isName ? [`**/${forward}`] : [])];
}
