import type { Language } from '../../../core/syntax/language.ts';
import type { Source } from '../../../core/syntax/source.ts';
import { functionsAround } from '../../../core/syntax/surroundings.ts';
import { type SyntaxNode, walk } from '../../../core/syntax/tree.ts';
import { isArid } from './arid.ts';
import type { CodeFault } from './fault.ts';
import { editsAt } from './operators.ts';

/** What one hunk changes in one function. Each needs a fault of its own. */
export interface ChangedPlace {
  line: number;
  faults: CodeFault[];
}

const BODY = /block$|^(?:function_body|body_statement|compound_statement|class_body|then|else)$/;

/** `hunks` gives the number of its hunk for each changed line that runs. */
export function findPlaces(source: Source<Language>, hunks: ReadonlyMap<number, number>): ChangedPlace[] {
  const places = new Map<string, ChangedPlace>();
  const lines = [...hunks.keys()];
  const placeOf = (node: SyntaxNode, line: number): ChangedPlace => {
    const holder = functionsAround(node, source).find((outer) => source.functionName(outer));
    const key = `${hunks.get(line)}:${holder?.start}`;
    const place = places.get(key) ?? { line, faults: [] };
    places.set(key, place);
    return place;
  };
  const visit = (node: SyntaxNode, around: readonly number[]): void => {
    const [first, last] = [source.lineOf(node.start), source.lineOf(node.end - 1)];
    const changed = around.filter((line) => line >= first && line <= last);
    if (changed.length === 0 || isPassedOver(node, source)) return;
    for (const { node: target, kind, replacement } of editsAt(node, source)) {
      const line = ownLines(target, source).find((own) => hunks.has(own));
      if (line) placeOf(target, line).faults.push({ kind, line, start: target.start, end: target.end, replacement });
    }
    const isLeaf = node.children.length === 0 || source.isString(node);
    // Code that does something is a place even with no fault to plant, so that it is not taken for tested.
    if (changed[0] && node.named && isLeaf && doesSomething(node, source)) placeOf(node, changed[0]);
    if (!isLeaf) for (const child of node.children) visit(child, changed);
  };
  visit(source.root, lines);
  return [...places.values()];
}

function isPassedOver(node: SyntaxNode, source: Source<Language>): boolean {
  return node.named && (source.isProse(node) || source.language.inert.has(node.type) || isArid(node, source));
}

/** Without the bodies inside it: dropping a call says nothing of a changed line in its callback. */
function ownLines(node: SyntaxNode, source: Source<Language>): number[] {
  const lines: number[] = [];
  walk(node, (inner) => {
    if (BODY.test(inner.type) || source.isProse(inner)) return false;
    if (inner.children.length > 0 && !source.isString(inner)) return true;
    for (let line = source.lineOf(inner.start); line <= source.lineOf(inner.end - 1); line++) lines.push(line);
    return false;
  });
  return lines;
}

/** It stands in the body of a function or in a call, unlike a signature or the name of a class. */
function doesSomething(leaf: SyntaxNode, { language: { functions, calls } }: Source<Language>): boolean {
  for (let inner = leaf; inner.parent; inner = inner.parent) {
    if (calls.has(inner.parent.type)) return true;
    if (functions.has(inner.parent.type)) return inner.field === 'body' || BODY.test(inner.type);
  }
  return false;
}
