import type { Marker } from '../model/outline.ts';
import type { FaultTable } from './fault-table.ts';
import type { MarkerRule, Source, Vocabulary } from './source.ts';
import type { Span } from './spans.ts';
import type { SyntaxNode } from './tree.ts';

/** A test, or a group of tests, with the markers written on its declaration. */
export interface Block {
  kind: 'test' | 'suite';
  name: string;
  /** Unset for a test that is only announced. */
  body?: SyntaxNode;
  markers: Marker[];
}

/** All that is particular to one language: its grammar's node types, and how its test frameworks are written. */
export interface Language extends Vocabulary {
  /** File endings, each with the `.wasm` file of its grammar as a package path. */
  grammars: [ending: RegExp, file: string][];
  /** Comments that the compiler or the runtime obeys. */
  directives?: RegExp;
  /** Set where tests may stand in the file that they test. Code that holds one also holds a match of this. */
  inlineTests?: RegExp;
  /** The shortest default timeout among its runners, if they have one. */
  defaultTimeout?: number;
  faults: FaultTable;

  block(node: SyntaxNode, source: Source): Block | undefined;
  /** Matches the callee of an assertion. */
  assertions: RegExp;
  /** An assertion of another form. */
  otherAssertion?(node: SyntaxNode, source: Source): Span | undefined;
  /** The name that assertions take as their first argument, before the values. */
  testHandle?: RegExp;
  /** Markers that are calls or statements. */
  statements: MarkerRule[];
  /** Markers that hold for the whole file or suite in which they stand. */
  declaredMarkers?(node: SyntaxNode, source: Source): Marker[];
  /** How many cases this node lists, if it is a table of them. */
  rows?(node: SyntaxNode, source: Source): number;
  /** Matches the start of a handler that takes a failed assertion. */
  catchesFailure?: RegExp;
  /** Whether this node, which is or holds an assertion, keeps its failure from the test. */
  mutes?(node: SyntaxNode, source: Source): boolean;
  /** What this node does to disarm checks. `shared` says that the file holds no test, so it may serve them all. */
  disarms?(node: SyntaxNode, source: Source, shared: boolean): string | undefined;
}

/** The ways in which set-up disarms checks, as a finding words them. */
export const Disarms = {
  assertion: 'replaces an assertion',
  mocks: 'mocks code for every test',
  outcome: 'can turn a failed run into a pass',
  selection: 'decides which tests run',
} as const;
