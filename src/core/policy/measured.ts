import * as z from 'zod';

const DAY_SECONDS = 24 * 60 * 60;

export const ShellCommand = z.string().trim().min(1);

/** What the verifiers that run a command on both sides have in common. */
export const measuredFields = {
  setup: ShellCommand.optional().describe('A shell command run once in each fresh checkout, such as `npm ci`.'),
  timeoutSeconds: z.number().positive().max(DAY_SECONDS).default(300).describe('The time limit of one run.'),
  setupTimeoutSeconds: z.number().positive().max(DAY_SECONDS).default(1800).describe('The time limit of the set-up.'),
  confidence: z.number().min(0.8).max(0.9999).default(0.95).describe('A wrong PASS is at most 1 minus this likely.'),
};
