import * as z from 'zod';
import { measuredFields, ShellCommand } from '../../core/policy/measured.ts';

const { setup, timeoutSeconds, setupTimeoutSeconds } = measuredFields;

export const MigrationsSettings = z
  .strictObject({
    command: ShellCommand.optional().describe('The shell command that applies the pending migrations to DATABASE_URL.'),
    setup,
    timeoutSeconds,
    setupTimeoutSeconds,
    databaseUrl: z
      .string()
      .trim()
      .min(1)
      .optional()
      .describe("A PostgreSQL server for a scratch database, such as the CI job's service. Default: an embedded one."),
  })
  .describe('The verifier behind the `migrations_safe` claim.');
export type MigrationsSettings = z.infer<typeof MigrationsSettings>;
