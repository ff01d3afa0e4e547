import { type Document, isMap, type Node } from 'yaml';

/** Where the text holds a path of the data, or else its nearest ancestor. */
export function offsetOf(document: Document, path: readonly PropertyKey[]): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const key = isMap(parent) && parent.items.find((pair) => String(pair.key) === String(path.at(-1)))?.key;
  const node = (key || document.getIn(path, true)) as Node | undefined;
  return node?.range?.[0] ?? offsetOf(document, path.slice(0, -1));
}
