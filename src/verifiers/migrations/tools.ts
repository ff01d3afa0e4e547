import * as z from 'zod';
import { changeInputs, RUNS_COMMANDS, type Tool } from '../../io/mcp-tool.ts';
import { overridesOf, verifierTool } from '../tool.ts';
import { MigrationsSettings } from './settings.ts';

export default [
  verifierTool('migrations', {
    name: 'verify_migrations',
    title: 'Check database migrations (runs commands)',
    description: `Says whether a change's migrations break or hold up an existing PostgreSQL table. Behind the claim migrations_safe.`,
    annotations: RUNS_COMMANDS,
    input: z.strictObject({ ...overridesOf(MigrationsSettings), ...changeInputs }),
    run: async (input, context) => (await import('./run.ts')).verdictMigrations(input, context),
  }),
] satisfies Tool[];
