import type { Tree } from 'web-tree-sitter';

/** What the runtime's functions for a cursor are called, between `_ts_tree_cursor_` and `_wasm`. */
const EXPORTS = {
  type: 'current_node_type_id',
  field: 'current_field_id',
  start: 'start_index',
  end: 'end_index',
  isMissing: 'current_node_is_missing',
  gotoFirstChild: 'goto_first_child',
  gotoNextSibling: 'goto_next_sibling',
  gotoParent: 'goto_parent',
} as const;

export type Cursor = Record<keyof typeof EXPORTS, () => number>;

/** Given to `Parser.init`, which adds the runtime's exports to it. */
export const runtimeModule: Record<string, unknown> = {};

/**
 * The library's `TreeCursor` copies its state in and out of the runtime at each step, which takes longer than the
 * parse. This one leaves it there, so `walk` must not call the library. The package's version is pinned for this.
 */
export function withCursor<T>(tree: Tree, walk: (cursor: Cursor) => T): T {
  const bound = (name: string): (() => number) =>
    (runtimeModule[`_ts_tree_${name}_wasm`] as (tree: number) => number).bind(null, Reflect.get(tree, 0));
  const cursor = Object.fromEntries(Object.entries(EXPORTS).map(([key, name]) => [key, bound(`cursor_${name}`)]));
  bound('root_node')();
  bound('cursor_new')();
  try {
    return walk(cursor as Cursor);
  } finally {
    bound('cursor_delete')();
  }
}
