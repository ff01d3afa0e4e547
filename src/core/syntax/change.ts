import type { DiffLine, FileChange } from '../model/change.ts';
import type { ChangeSyntax, Outline } from '../model/outline.ts';
import { grammarOf } from './languages/index.ts';
import type { FileOutline } from './outline.ts';

/** Undefined unless a side of the change is a file in a language that we parse. */
export function syntaxOf(change: FileChange, before?: FileOutline, after?: FileOutline): ChangeSyntax | undefined {
  const { status, path, oldPath, added, removed } = change;
  const was = status !== 'added' && grammarOf(oldPath);
  const is = status !== 'deleted' && grammarOf(path);
  if (!was && !is) return undefined;

  const isWhole = change.binary || status === 'added' || status === 'deleted';
  const lastChanged = isWhole ? Infinity : Math.max(added.at(-1)?.line ?? 0, removed.at(-1)?.line ?? 0);
  // An edit can also break the parse further down, as an opened string does.
  const isNewlyBroken = after?.errorLine !== undefined && before?.errorLine === undefined;
  const isRead = (side?: Outline): boolean =>
    side !== undefined && (side.errorLine === undefined || side.errorLine > lastChanged);
  const readable = (!was || isRead(before)) && (!is || isRead(after)) && !isNewlyBroken;

  const parsedWell = before && after && before.errorLine === undefined && after.errorLine === undefined;
  const { sameCode = false, sameProduct = false } = (after && before?.compare(after)) ?? {};
  const cosmetic = parsedWell === true && path === oldPath && sameCode;
  const runs = executableAmong(added, after);
  const executable = cosmetic ? [] : added.filter(({ line, text }) => (readable ? runs.has(line) : text.trim() !== ''));
  const executableLines = executable.map(({ line }) => line);
  const removedExecutable = executableAmong(removed, before);
  return { before, after, readable, sameCode, sameProduct, cosmetic, executableLines, removedExecutable };
}

function executableAmong(lines: readonly DiffLine[], side?: Outline): Set<number> {
  const numbers = lines.map(({ line }) => line);
  const runs = side?.excerpt(numbers).executableLines;
  return new Set(numbers.filter((line) => runs?.has(line)));
}
