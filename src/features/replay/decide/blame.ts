import type { FileChange } from '../../../core/model/change.ts';

/** A fix that comes later than this is no longer laid at the change's door. */
export const FIX_DAYS = 90;
const FIX_MS = FIX_DAYS * 86_400_000;
const MARKS_A_FIX = /\b(?:fix(?:e[sd]|ing)?|(?:bug|hot)-?fix(?:es)?|bug|regression|revert(?:s|ed)?)\b/i;
/** Renovate's title for any update of a runtime dependency. */
const MARKS_AN_UPDATE = /^fix\(deps\): (?:update|bump|pin) /i;

export interface LandedLines {
  commit: string;
  /** The change that the commit belongs to: itself, but for a merge request that landed as several commits. */
  change: string;
  title: string;
  time: number;
  /** Unset when the diff cannot be read. */
  files?: Pick<FileChange, 'path' | 'oldPath' | 'added' | 'removed'>[];
}

/** By change: the first later fix, or null. A change whose 90 days were not seen whole is left out. */
export type LaterFixes = ReadonlyMap<string, string | null>;

interface Origin {
  change: string;
  time: number;
  isCode: boolean;
  fixedBy: string | null;
}
/** By line. Those older than the first commit have none. */
type Origins = (Origin | undefined)[];

/** First-parent blame, carried forward through the diffs, oldest first: one pass in place of a `git blame` a fix. */
export function startBlame(isCode: (path: string) => boolean): {
  add(landed: LandedLines): void;
  finish(): LaterFixes;
} {
  const byFile = new Map<string, Origins>();
  const byChange = new Map<string, Origin>();
  let end = 0;

  function add({ commit, change, title, time, files }: LandedLines): void {
    end = time;
    if (!files) {
      byFile.clear();
      for (const origin of byChange.values()) if (time - origin.time <= FIX_MS) byChange.delete(origin.change);
      return;
    }
    const own = byChange.get(change) ?? { change, time, isCode: false, fixedBy: null };
    byChange.set(change, own);
    own.time = time;
    own.isCode ||= files.some(({ path, oldPath }) => isCode(path) || isCode(oldPath));

    const before = files.map((file) => ({ file, origins: byFile.get(file.oldPath) ?? [] }));
    for (const { oldPath } of files) byFile.delete(oldPath);
    for (const { file, origins } of before) {
      byFile.set(file.path, carried(origins, file, own));
      if (!MARKS_A_FIX.test(title) || MARKS_AN_UPDATE.test(title)) continue;
      for (const { line, text } of file.removed) {
        const origin = origins[line - 1];
        if (!origin || origin === own || text.trim() === '' || time - origin.time > FIX_MS) continue;
        // A typo in the changelog, or a test that was mended, is no fault of the code.
        if (!origin.isCode || isCode(file.oldPath)) origin.fixedBy ??= commit;
      }
    }
  }

  function finish(): LaterFixes {
    const seenWhole = [...byChange.values()].filter(({ time }) => end - time >= FIX_MS);
    return new Map(seenWhole.map(({ change, fixedBy }) => [change, fixedBy]));
  }

  return { add, finish };
}

function carried(origins: Origins, { added, removed }: Pick<FileChange, 'added' | 'removed'>, own: Origin): Origins {
  const gone = new Set(removed.map(({ line }) => line));
  const kept = origins.filter((_, index) => !gone.has(index + 1));
  const fresh = new Set(added.map(({ line }) => line));
  const length = Math.max(kept.length + added.length, added.at(-1)?.line ?? 0);
  let next = 0;
  return Array.from({ length }, (_, index) => (fresh.has(index + 1) ? own : kept[next++]));
}
