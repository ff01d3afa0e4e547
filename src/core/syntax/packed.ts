export interface NodeKind {
  type: string;
  named: boolean;
  isComment: boolean;
  holdsStatements: boolean;
}

const HOLDS_STATEMENTS =
  /(?:block|_body|_case|statements|^(?:body|compound)_statement|(?:statement|declaration)_list|^then|^else)$/;

export function kindOf(type: string, named: boolean): NodeKind {
  return { type, named, isComment: type.endsWith('comment'), holdsStatements: HOLDS_STATEMENTS.test(type) };
}

/** A grammar's names for the numbers in a tree. */
export interface NodeNames {
  types: readonly NodeKind[];
  fields: readonly (string | undefined)[];
}

/** Where each number of a node stands in `SyntaxTree.nodes`. `length` counts its own numbers and its descendants'. */
export const NodeSlot = { type: 0, field: 1, start: 2, end: 3, length: 4 } as const;
export const SLOTS = 5;

/** A copy of tree-sitter's tree in ordinary memory, so nobody has to free it. Offsets index the text as a string. */
export interface SyntaxTree {
  text: string;
  lineStarts: readonly number[];
  /** Each node, then its descendants. As objects they would take six times the memory. */
  nodes: Int32Array;
  names: NodeNames;
  /** Where the first parse error starts. */
  errorAt?: number;
}
