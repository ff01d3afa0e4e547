import { isSourceChange, productChanges } from '../coverage/code-changes.ts';
import { isLockfilePath } from '../formats/manifests/names.ts';
import type { DiffLine, FileChange } from '../model/change.ts';
import { isProductPath } from './size.ts';

/** A level here lets code merge alone, so only code can earn it. */
const CODE_ONLY = ['auth', 'payments', 'api', 'frontend', 'backend'];
/** For a language that we do not parse. */
const COMMENT = /^\s*(\/\/|\/?\*|#|--|<!--)/;

/** The lines that a change adds or removes in each category. Of code, only those that run. */
export function sizesByCategory(
  changes: readonly FileChange[],
  categoryOf: (path: string) => string,
): Map<string, number> {
  const behavioural = new Set(productChanges(changes, categoryOf));
  const sizes = new Map<string, number>();
  for (const change of changes) {
    const category = categoryOf(change.path);
    const isCode = isSourceChange(change) && isProductPath(change.path, categoryOf);
    const ofCode = isCode && behavioural.has(change) ? codeLines(change) : 0;
    const lines = isCode || CODE_ONLY.includes(category) ? ofCode : textLines(change);
    sizes.set(category, (sizes.get(category) ?? 0) + lines);
  }
  return sizes;
}

function codeLines({ syntax, added, removed }: FileChange): number {
  if (!syntax?.readable) return largerSide([added, removed], ({ text }) => text.trim() !== '' && !COMMENT.test(text));
  return Math.max(syntax.executableLines.length, syntax.removedExecutable.size);
}

/** Nobody reads a lockfile, so its length says nothing of what a person saw. */
function textLines({ path, added, removed }: FileChange): number {
  return isLockfilePath(path) ? 1 : largerSide([added, removed], ({ text }) => text.trim() !== '');
}

function largerSide(sides: readonly DiffLine[][], counts: (line: DiffLine) => boolean): number {
  return Math.max(...sides.map((lines) => lines.filter(counts).length));
}
