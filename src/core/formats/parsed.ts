/** The keys that lead from the top of a file to a value. */
export type JsonPointer = readonly string[];

export interface Parsed {
  root: unknown;
  /** The line of each pointer, or of as much of it as exists. One call reads the file once. */
  linesOf(pointers: readonly JsonPointer[]): number[];
}
