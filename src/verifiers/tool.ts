import pLimit from 'p-limit';
import * as z from 'zod';
import { type RunContext, Verdict, type VerifierResult } from '../core/model/verdict.ts';
import { renderVerifierResult, verdictLine } from '../core/render/verdict.ts';
import { RUNS_COMMANDS, type Tool, tool } from '../io/mcp-tool.ts';
import { orBroken } from './verdict.ts';

const COMMANDS_WARNING = `RUNS SHELL COMMANDS (command or start, and setup) many times in temporary checkouts, with the user's rights and no sandbox. \
It can take minutes. A setting that is left out comes from the default branch's policy.`;

// Two measurements at once would each disturb the other's timings and failure rates.
const machine = pLimit(1);

interface VerifierTool<Input extends z.ZodObject> extends Omit<Tool<Input>, 'output' | 'run'> {
  run(input: z.output<Input>, context: RunContext): Promise<VerifierResult>;
}

/** An MCP tool that answers with a verdict. A verifier's `tools.ts` has a list of its tools as the default export. */
export function verifierTool<Input extends z.ZodObject>(verifier: string, definition: VerifierTool<Input>): Tool {
  const runsCommands = definition.annotations === RUNS_COMMANDS;
  return tool({
    ...definition,
    description: runsCommands ? `${definition.description} ${COMMANDS_WARNING}` : definition.description,
    output: Verdict,
    async run(input, context) {
      const judge = (): Promise<VerifierResult> => orBroken(verifier, () => definition.run(input, context));
      if (runsCommands && machine.activeCount > 0)
        context.onProgress?.({ message: 'Waiting for an earlier measurement' });
      const result = await (runsCommands ? machine(judge) : judge());
      // Cut like the VERDICT line, since a model's context has no room for thousands of findings.
      return {
        data: JSON.parse(verdictLine(result.verdict).replace('VERDICT', '')),
        text: renderVerifierResult(result),
      };
    },
  });
}

type Overrides<Shape extends z.ZodRawShape> = { [Key in keyof Shape]: z.ZodOptional<z.ZodType<z.output<Shape[Key]>>> };

/** Settings that a caller may give for one run: the same limits without the defaults, which would hide the policy's. */
export function overridesOf<Shape extends Record<string, z.ZodType>>({ shape }: { shape: Shape }): Overrides<Shape> {
  const fields = Object.entries(shape).map(([key, field]) => {
    const bare = field instanceof z.ZodDefault ? z.optional(field.unwrap()) : field;
    return [key, bare.describe(field.description ?? '')];
  });
  return Object.fromEntries(fields);
}
