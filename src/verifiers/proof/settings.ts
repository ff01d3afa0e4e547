import * as z from 'zod';
import { measuredFields, ShellCommand } from '../../core/policy/measured.ts';

const { confidence: _confidence, ...runningFields } = measuredFields;

export const ProofSettings = z
  .strictObject({
    command: ShellCommand.optional().describe('The shell command that runs the tests. Exit code 0 is a pass.'),
    ...runningFields,
    runs: z.int().min(1).max(1000).default(12).describe('How many faults to try, with one test run each.'),
  })
  .describe('The verifier behind `changes_tested` and `fix_proven`. With a command, it runs on every code change.');
export type ProofSettings = z.infer<typeof ProofSettings>;
