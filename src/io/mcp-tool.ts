import type { ToolAnnotations } from '@modelcontextprotocol/server';
import * as z from 'zod';
import type { RunContext } from '../core/model/verdict.ts';

export interface Tool<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodObject = z.ZodObject> {
  name: string;
  title: string;
  description: string;
  annotations: ToolAnnotations;
  input: Input;
  output: Output;
  /** `text` is for the model to read. Default: the data, as JSON. */
  run(input: z.output<Input>, context: RunContext): Promise<{ data: z.input<Output>; text?: string }>;
}

export function tool<Input extends z.ZodObject, Output extends z.ZodObject>(definition: Tool<Input, Output>): Tool {
  return definition;
}

const hints = (readOnly: boolean, destructive: boolean, openWorld: boolean): ToolAnnotations => ({
  readOnlyHint: readOnly,
  destructiveHint: destructive,
  idempotentHint: !destructive,
  openWorldHint: openWorld,
});

export const READS_FILES = hints(true, false, false);
export const READS_GITLAB = hints(true, false, true);
/** Not read-only: npm writes to its cache. */
export const DOWNLOADS_PACKAGES = hints(false, false, true);
/** A shell command can do whatever the user can. */
export const RUNS_COMMANDS = hints(false, true, true);

export const optionalText = (description: string): z.ZodOptional<z.ZodString> =>
  z.string().min(1).optional().describe(description);

export const changeInputs = {
  repo: optionalText("A directory in the repository. Default: the server's."),
  base: optionalText('Compare from the merge base with this revision. Default: the default branch.'),
  head: optionalText('The revision to judge. Default: the working tree, with uncommitted work.'),
};
