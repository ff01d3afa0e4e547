import type TS from 'typescript';
import { accessedName, descendants, dottedName, isAccess, isAssignment, nameOf, ts } from '../compiler.ts';
import { remember } from '../remember.ts';
import { definedProperty } from './bindings.ts';

export interface Definition {
  /** What the code calls the object or class that gets the member. */
  owner: string;
  code: TS.Node;
}

/** Which member names some code defines, for objects that are put together at run time and so have no readable shape. */
export interface PackageVocabulary {
  definitions: Map<string, Definition[]>;
  /** Every defined name and every string, since a member may be made from a list of names. */
  words: Set<string>;
}

export function readVocabulary(files: readonly TS.SourceFile[]): PackageVocabulary {
  const definitions = new Map<string, Definition[]>();
  const words = new Set<string>();
  const define = (name: string | undefined, owner: TS.Node | undefined, code: TS.Node): void => {
    if (name === undefined) return;
    remember(definitions, name, () => []).push({ owner: owner ? ownerName(owner) : '', code });
    words.add(name);
  };
  for (const node of files.flatMap((file) => [...descendants(file)])) {
    if (ts.isStringLiteralLike(node)) words.add(node.text);
    else if (isAssignment(node) && isAccess(node.left))
      define(accessedName(node.left), node.left.expression, node.right);
    else if (ts.isClassElement(node) || ts.isObjectLiteralElement(node)) define(nameOf(node.name), node.parent, node);
    else if (ts.isExportSpecifier(node)) define(node.name.text, undefined, node.getSourceFile());
    else if (ts.isCallExpression(node)) define(definedProperty(node), node.arguments[0], node);
  }
  return { definitions, words };
}

function ownerName(node: TS.Node): string {
  if (node.kind === ts.SyntaxKind.ThisKeyword) {
    const scope = ts.findAncestor(node, (up) => ts.isClassLike(up) || ts.isFunctionDeclaration(up));
    return scope ? ownerName(scope) : '';
  }
  const holder = isAssignment(node.parent) ? node.parent.left : (node.parent as TS.NamedDeclaration).name;
  const name = dottedName(node) ?? nameOf((node as TS.NamedDeclaration).name) ?? (holder && dottedName(holder)) ?? '';
  return name.replace(/^module\.|\.prototype$/g, '');
}
