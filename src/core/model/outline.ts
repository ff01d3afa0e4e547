/** What the parser finds in one version of a source file. Each part is worked out when it is asked for. */
export interface Outline {
  /** The first line with a parse error. From there on, the rest may be wrong. */
  readonly errorLine?: number;
  /** The first and last line of each test, in a language that keeps them beside the code. */
  readonly inlineTests: readonly [number, number][];
  /** It holds a statement, if only an import or a type. */
  readonly hasStatements: boolean;
  /** It holds a line that runs. */
  readonly runs: boolean;
  /** The file itself first, then its suites and tests in order. */
  readonly scopes: readonly OutlineScope[];
  readonly disarmings: readonly Disarming[];
  /** Every name that it mentions other than to define a function. */
  readonly namesUsed: ReadonlySet<string>;
  readonly defaultTimeout?: number;
  /** What stands on any of these lines, or else in the whole file. */
  excerpt(lines?: readonly number[]): Excerpt;
}

export interface Excerpt {
  /** Lines that hold something that runs. */
  executableLines: Set<number>;
  /** The first and last line of each statement, an outer one before those in it. */
  statements: [first: number, last: number, inFunction: boolean][];
  /** Where each function with a body starts, decorators included, where its code starts, and where it ends. */
  functions: [first: number, code: number, last: number][];
  /** Offsets into the text, in order. */
  comments: { start: number; end: number }[];
  strings: { start: number; end: number }[];
}

export interface OutlineScope {
  kind: 'file' | 'suite' | 'test';
  name: string;
  line: number;
  /** An index into `scopes`. */
  parent?: number;
  /** The tokens of its body that no inner scope holds. Unset for a test that is only announced. */
  body?: string;
  /** Only suites and loops stand around it: no `if`, and no wrapper that may be skipping it. */
  alwaysDeclared: boolean;
  markers: Marker[];
  /** Those in helpers and hooks belong to the file, wherever they stand. */
  assertions: Assertion[];
  /** How many cases its tables list. */
  rows: number;
}

export interface Marker {
  kind: 'skip' | 'only' | 'xfail' | 'retry' | 'timeout' | 'exit';
  line: number;
  /** It applies only sometimes, as on one platform. */
  conditional: boolean;
  /** Its code and the `if` around it, less layout and the wording of its reason. */
  condition: string;
  /** It is written on one row of a table of cases. */
  onRow?: boolean;
  /** The length of a timeout, or the attempts of a retry. */
  amount?: number;
}

export interface Assertion {
  line: number;
  /** The same after reformatting. */
  key: string;
  /** On one line and with its strings emptied, so that none can be taken for a matcher. */
  code: string;
  /** The first thing it names that is no literal: what is being tested. */
  subject: string;
  /** The values written into it, its failure message aside. */
  literals: string[];
  /** If it fails, the test still passes. */
  muted: boolean;
  /** It runs only when a branch lets it. */
  conditional: boolean;
  /** Outside a test: the function that holds it. Unset in a hook and at the top of the file. */
  helper?: string;
  /** It stands in a function that has no name and is no test or hook that we know. */
  stray?: boolean;
  /** It only calls this helper of the same file, which asserts. */
  calls?: string;
}

/** Set-up that can make checks pass whatever the code does. */
export interface Disarming {
  line: number;
  does: string;
  /** The same after reformatting. */
  key: string;
}

/** What the parser says about a change to a file in a language that it knows. */
export interface ChangeSyntax {
  /** Unset when there is no such side, or it is too large or too deeply nested to read. */
  before?: Outline;
  after?: Outline;
  /** Each side that exists was read, with no parse error in or before what changed. */
  readable: boolean;
  /** Both sides were read, and they differ at most in comments and formatting. */
  sameCode: boolean;
  /** The same but for their inline tests. */
  sameProduct: boolean;
  /** Only comments or formatting changed. Never true after a parse error. */
  cosmetic: boolean;
  /** The added lines that run. All that are not blank, if the file is not readable. */
  executableLines: number[];
  /** The removed lines that ran. */
  removedExecutable: ReadonlySet<number>;
}
