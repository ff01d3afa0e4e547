/** How a pipeline uses a file of the repository. */
export interface PipelineUse {
  /**
   * `included`: surely a part of the pipeline's definition. `whole`: a script, a tool's settings, or what may be a part
   * of the definition. `make` and `package`: only the `parts` count.
   */
  kind: 'included' | 'whole' | 'make' | 'package';
  /** The file that leads to it. */
  by: string;
  /** Make targets, with an empty name for the default one, or package scripts. */
  parts: string[];
}

export interface PipelineFiles {
  uses: ReadonlyMap<string, PipelineUse>;
  /** Why the pipeline may use more files than these. */
  gap?: string;
}
