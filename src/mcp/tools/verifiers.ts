import * as z from 'zod';
import { VERIFIER_NAMES } from '../../core/verifiers.ts';
import { VerdictValidation, validateVerdict } from '../../features/verdict/validate.ts';
import { READS_FILES, type Tool, tool } from '../../io/mcp-tool.ts';

const ownTools = await Promise.all(VERIFIER_NAMES.map((name) => import(`../../verifiers/${name}/tools.ts`)));

export const verifierTools: Tool[] = [
  ...ownTools.flatMap((module): Tool[] => module.default),
  tool({
    name: 'validate_verdict',
    title: 'Validate a verdict',
    description: 'Says whether text keeps the verdict-gate/1 contract, and which verdicts the gate would read in it.',
    annotations: READS_FILES,
    input: z.strictObject({ text: z.string().describe("A job log, a VERDICT line, or a verdict's JSON.") }),
    output: VerdictValidation,
    run: async ({ text }) => ({ data: validateVerdict(text) }),
  }),
];
