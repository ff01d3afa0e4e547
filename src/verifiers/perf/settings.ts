import * as z from 'zod';
import { measuredFields, ShellCommand } from '../../core/policy/measured.ts';

export const PerfSettings = z
  .strictObject({
    command: ShellCommand.optional().describe('The shell command to measure. It must exit with 0.'),
    ...measuredFields,
    threshold: z.number().positive().lt(1).default(0.1).describe('The slow-down that is tolerated: 0.1 is 10%.'),
    runs: z.int().min(5).max(10_000).default(20).describe('Measured runs a side.'),
    warmup: z.int().min(0).max(1000).default(2).describe('Runs a side that are thrown away first.'),
    metric: z
      .enum(['time', 'output'])
      .optional()
      .describe(
        'Wall time, or a number on standard output. Default: `output` with `pattern` or `higherIsBetter`, else `time`.',
      ),
    pattern: z
      .string()
      .refine(capturesOneGroup, 'Expected a regular expression with one capturing group, around the number')
      .optional()
      .describe('A regular expression whose group is the number. Default: the only number on the last line.'),
    higherIsBetter: z.boolean().default(false).describe('The printed number is a rate, such as requests a second.'),
  })
  .describe('The verifier behind the `no_perf_regression` claim.');
export type PerfSettings = z.infer<typeof PerfSettings>;

function capturesOneGroup(pattern: string): boolean {
  try {
    // The empty alternative always matches, and a match has one entry for each group.
    return new RegExp(`${new RegExp(pattern).source}|`).exec('')?.length === 2;
  } catch {
    return false;
  }
}
