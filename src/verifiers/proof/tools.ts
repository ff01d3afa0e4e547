import * as z from 'zod';
import { changeInputs, RUNS_COMMANDS, type Tool } from '../../io/mcp-tool.ts';
import { overridesOf, verifierTool } from '../tool.ts';
import { ProofSettings } from './settings.ts';

export default [
  verifierTool('proof', {
    name: 'verify_proof',
    title: 'Check that tests catch faults in the change (runs commands)',
    description: `Plants small faults in the changed lines and says which ones the tests miss. Add a test for each survivor \
and call it again. Behind the claims changes_tested and fix_proven.`,
    annotations: RUNS_COMMANDS,
    input: z.strictObject({
      ...overridesOf(ProofSettings),
      fix: z.boolean().optional().describe('Also check that the tests fail without the product changes.'),
      ...changeInputs,
    }),
    run: async (input, context) => (await import('./run.ts')).verdictProof(input, context),
  }),
] satisfies Tool[];
