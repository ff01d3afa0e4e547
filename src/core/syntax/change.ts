import type { FileChange } from '../model/change.ts';
import type { ChangeSyntax, Outline } from '../model/outline.ts';
import { grammarOf } from './languages/index.ts';

/** Undefined unless a side of the change is a file in a language that we parse. */
export function syntaxOf(change: FileChange, before?: Outline, after?: Outline): ChangeSyntax | undefined {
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
  const cosmetic = parsedWell === true && path === oldPath && before.fingerprint === after.fingerprint;
  const runs = new Set(after?.executableLines);
  const executable = cosmetic ? [] : added.filter(({ line, text }) => (readable ? runs.has(line) : text.trim() !== ''));
  return { before, after, readable, cosmetic, executableLines: executable.map(({ line }) => line) };
}
