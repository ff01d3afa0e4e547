import type { FileChange } from '../model/change.ts';
import type { Outline } from '../model/outline.ts';
import { isSourcePath } from '../policy/path-rules.ts';
import { isProductPath } from '../risk/size.ts';

const PICTURE_OR_FONT = /\.(png|jpe?g|gif|webp|avif|ico|woff2?|ttf|otf)$/i;

/** The changed files that can alter what the product does: no docs, tests or pictures, and no edit of comments or types alone. */
export function productChanges(changes: readonly FileChange[], categoryOf: (path: string) => string): FileChange[] {
  const isProduct = (path: string): boolean => isProductPath(path, categoryOf) && !PICTURE_OR_FONT.test(path);
  return changes.filter((change) => (isProduct(change.path) || isProduct(change.oldPath)) && !leavesBehaviour(change));
}

/** Whether a coverage tool could measure it, as it cannot a style sheet or a settings file. */
export function isSourceChange({ path, syntax }: FileChange): boolean {
  return syntax !== undefined || isSourcePath(path);
}

export function isInlineTest({ inlineTests }: Outline, line: number): boolean {
  return inlineTests.some(([first, last]) => line >= first && line <= last);
}

function leavesBehaviour({ syntax, path, oldPath }: FileChange): boolean {
  if (!syntax?.readable) return false;
  const { before, after, cosmetic } = syntax;
  const sides = [before, after].filter((side) => side !== undefined);
  if (sides.some(({ errorLine }) => errorLine !== undefined)) return false;
  const editsTestsOnly = path === oldPath && before?.productFingerprint === after?.productFingerprint;
  return cosmetic || editsTestsOnly || sides.every(({ executableLines }) => executableLines.length === 0);
}
