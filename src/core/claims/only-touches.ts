import { globMatcher } from '../formats/globs.ts';
import { touchedPaths } from '../model/change.ts';
import type { Pointer } from '../model/verification.ts';
import { count } from '../model/words.ts';
import { type ClaimCheck, contradicted, NOTHING_CHANGED, unverifiable, verified } from './check.ts';

export const onlyTouches: ClaimCheck = {
  name: 'only_touches',
  guide: 'every changed, deleted or renamed path (old and new) matches one of the globs',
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

    const loosely = globMatcher(globs.flatMap((glob) => looseReadings(glob, paths)).map(folded));
    const surely = outside.filter((path) => excluded(path) || !loosely(folded(path)));
    if (surely.length === 0)
      return unverifiable(
        'some paths match only on a loose reading; write them from the root, with ** for any depth',
        outside.map(pointer),
      );
    if (describesPaths(argument, paths))
      return unverifiable('it describes paths in words; write globs, such as src/**, test/**', surely.map(pointer));
    return contradicted(
      `${count(surely.length, 'changed path lies', 'changed paths lie')} outside`,
      surely.map(pointer),
    );
  },
};

function pointer(file: string): Pointer {
  return { message: 'matches none of the globs', file };
}

/** Letter case, and how an accent is encoded, differ between systems for what people take as one name. */
function folded(path: string): string {
  return path.normalize().toLowerCase();
}

const FILLER = /^(and|or|only|files?|in|under|folder|directory)$/i;

/** "src/cart.ts and its tests", or "src/a.ts, etc.": a word that names no changed path stands for something else. */
function describesPaths(argument: string, paths: readonly string[]): boolean {
  if (/\betc\b(?!\/)|\s\.{3}|…/.test(argument)) return true;
  const words = argument
    .split(/[,;]/)
    .map((item) => item.trim().split(' '))
    .flatMap((item) => (item.length > 1 ? item : []));
  return words.some((word) => /^\p{L}+$/u.test(word) && !FILLER.test(word) && !paths.some(globMatcher([word])));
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

/** What a person may have meant: `*.md` at any depth, `docs/*` with its folders, a Windows path, `(ts|js)`, a path's end. */
function looseReadings(glob: string, paths: readonly string[]): string[] {
  const forward = glob
    .replaceAll('\\', '/')
    // What is left of a letter that was saved in a Windows code page.
    .replaceAll('\uFFFD', '?')
    .replace(/^\*\*([^/].*[^/])\*\*$/, '$1')
    .replace(/[@+]?\(([^()]*\|[^()]*)\)/, (_, choices: string) => `{${choices.replaceAll('|', ',')}}`)
    .replace(/\/\.{3}$/, '/**')
    .replace(/:\d+(-\d+)?$/, '');
  const isName = /^([^/]*\.[^/]*|[^*]*\.\w+)$/.test(forward) && !paths.includes(forward);
  const deeper = forward.replace(/(^|\/)\*+([^/]*)$/, '$1**/*$2');
  return [forward, deeper, ...(isName ? [`**/${forward}`] : [])];
}
