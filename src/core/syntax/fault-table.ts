import type { SyntaxNode } from './tree.ts';

/** How the `proof` verifier writes a fault in one language. In each template, `@@` stands for the code as it was. */
export interface FaultTable {
  negated: string;
  /** A condition that never holds, and one that always does. Default: with `&&` and `||`, which keep its names in use. */
  forced?: { never: string; always: string };
  /** A statement that does nothing, and is valid wherever the dropped one stood. */
  dropped: string;
  /** Another value of the same type: the first whose pattern matches the declared type, or an empty one. */
  otherValues: [type: RegExp, template: string][];
  /** The declared type of each of a function's results. Default: its field for that. */
  resultTypes?(definition: SyntaxNode): SyntaxNode[];
  /** For a grammar that does not wrap or name them as the others do. */
  isStatement?(node: SyntaxNode): boolean;
  isCondition?(node: SyntaxNode): boolean;
  /** A function's value, given with no `return`. */
  isResult?(node: SyntaxNode): boolean;
  /** Matches the start of code whose faults nobody would write a test for, beyond logging. */
  arid?: RegExp;
  /** Matches a line of output which says that the code did not build or load, so that no test judged it. */
  didNotBuild: RegExp;
  /** Matches a stack frame at the top level of a file, which the first group names. */
  loading?: RegExp;
  /** A compiler stands before the tests, so a failure that prints nothing may be the compiler's. */
  compiled?: true;
}
