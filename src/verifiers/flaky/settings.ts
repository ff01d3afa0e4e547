import * as z from 'zod';
import { measuredFields, ShellCommand } from '../../core/policy/measured.ts';

const Runs = z.int().min(1).max(100_000);

export const FlakySettings = z
  .strictObject({
    command: ShellCommand.optional().describe('The shell command that runs the flaky test. Exit code 0 is a pass.'),
    ...measuredFields,
    residualRate: z.number().min(0.001).max(0.5).default(0.05).describe('FIXED means head fails less often than this.'),
    maxRuns: Runs.optional().describe('The most runs a side in the sequential design. Default: 300 at a rate of 0.05.'),
    runs: Runs.optional().describe('Use the fixed design: judge the counts after every this many runs a side.'),
    looks: z.int().min(1).max(20).default(3).describe('How many times the fixed design may judge the counts.'),
    quarantined: z.array(ShellCommand).default([]).describe('Test commands that the scheduled monitor measures again.'),
  })
  .describe('The verifier behind the `flaky_fixed` claim.');
export type FlakySettings = z.infer<typeof FlakySettings>;
