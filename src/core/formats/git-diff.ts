import type { DiffLine } from '../model/change.ts';

export interface DiffSide {
  path: string;
  mode: string;
  /** All zeros on the side where the file does not exist. */
  id: string;
}

export interface LineChanges {
  binary: boolean;
  added: DiffLine[];
  removed: DiffLine[];
}

export interface DiffEntry extends LineChanges {
  status: string;
  old: DiffSide;
  new: DiffSide;
}

/**
 * Reads `git diff-tree -z --raw --patch --unified=0 --full-index`. Paths come from the raw part, where they are
 * never quoted, and a patch is tied to its entry by object ids.
 */
export function parseGitDiff(output: string): DiffEntry[] {
  const raw = /:(\d+) (\d+) (\w+) (\w+) (?:([RC])\d*\0([^\0]*)|([A-Z])\d*)\0([^\0]*)\0/y;
  const matches: RegExpExecArray[] = [];
  let patchStart = 0;
  for (let match = raw.exec(output); match; match = raw.exec(output)) {
    matches.push(match);
    patchStart = raw.lastIndex + 1;
  }
  const patches = parsePatches(output.slice(patchStart));
  return matches.map(([, oldMode = '', newMode = '', oldId = '', newId = '', moved, oldPath, status, path = '']) => ({
    status: moved ?? status ?? '',
    old: { path: oldPath ?? path, mode: oldMode, id: oldId },
    new: { path, mode: newMode, id: newId },
    ...(status === 'T' ? typeChange(patches, oldId, newId) : (patches.get(`${oldId}..${newId}`) ?? noLines())),
  }));
}

function noLines(): LineChanges {
  return { binary: false, added: [], removed: [] };
}

/** Git prints a file that becomes a link, or the reverse, as a deletion and an addition. */
function typeChange(patches: Map<string, LineChanges>, oldId: string, newId: string): LineChanges {
  const none = '0'.repeat(oldId.length);
  const deletion = patches.get(`${oldId}..${none}`) ?? noLines();
  const addition = patches.get(`${none}..${newId}`) ?? noLines();
  return { binary: deletion.binary || addition.binary, added: addition.added, removed: deletion.removed };
}

function parsePatches(text: string): Map<string, LineChanges> {
  const patches = new Map<string, LineChanges>();
  let current = noLines();
  let inHunk = false;
  let oldLine = 0;
  let newLine = 0;
  for (const line of text.split('\n')) {
    if (inHunk && line[0] === '+') current.added.push({ line: newLine++, text: content(line) });
    else if (inHunk && line[0] === '-') current.removed.push({ line: oldLine++, text: content(line) });
    else if (line.startsWith('@@ ')) {
      const [, from, to] = /^@@ -(\d+)\S* \+(\d+)/.exec(line) ?? [];
      [inHunk, oldLine, newLine] = [true, Number(from), Number(to)];
    } else if (line.startsWith('diff --git ')) [inHunk, current] = [false, noLines()];
    else if (line.startsWith('index ')) patches.set(line.split(' ')[1] ?? '', current);
    else if (line.startsWith('Binary files ')) current.binary = true;
  }
  return patches;
}

function content(line: string): string {
  return line.slice(1, line.endsWith('\r') ? -1 : undefined);
}
