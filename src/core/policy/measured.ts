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

const Seconds = z.number().positive().max(3600);

/** What the verifiers that start the application have in common. */
export const applicationFields = {
  start: ShellCommand.optional().describe('The shell command that serves the application on the port in `$PORT`.'),
  setup: measuredFields.setup,
  setupTimeoutSeconds: measuredFields.setupTimeoutSeconds,
  startTimeoutSeconds: Seconds.default(60).describe('The time that the application has to give its first answer.'),
  timeoutSeconds: Seconds.default(30).describe('The time limit of one request or page.'),
};
