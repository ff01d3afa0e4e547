import type { FileChange } from '../model/change.ts';
import type { Outline } from '../model/outline.ts';
import { isSourcePath } from '../policy/path-rules.ts';
import { isProductPath } from '../risk/size.ts';

const PICTURE_OR_FONT = /\.(png|jpe?g|gif|webp|avif|ico|woff2?|ttf|otf)$/i;
const TYPESCRIPT = /\.[cm]?tsx?$/;
const LOADS_OR_EXPORTS = /^(?:import ?['"]|export ?\{(?!\s*\}))/m;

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

function leavesBehaviour(change: FileChange): boolean {
  const { syntax, path, oldPath } = change;
  if (!syntax?.readable) return false;
  const { before, after, cosmetic } = syntax;
  const sides = [before, after].filter((side) => side !== undefined);
  if (sides.some(({ errorLine }) => errorLine !== undefined)) return false;
  const editsTestsOnly = path === oldPath && syntax.sameProduct;
  // Only TypeScript's types are gone at run time. A Go tag, a Rust attribute and an import all act.
  const isErased =
    TYPESCRIPT.test(path) && ![change.before, change.after].some((text = '') => LOADS_OR_EXPORTS.test(text));
  const isEmpty = (side: Outline): boolean => !(isErased ? side.runs : side.hasStatements);
  return cosmetic || editsTestsOnly || sides.every(isEmpty);
}
