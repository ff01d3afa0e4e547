import * as z from 'zod';
import { changeInputs, RUNS_COMMANDS, type Tool } from '../../io/mcp-tool.ts';
import { overridesOf, verifierTool } from '../tool.ts';
import { PerfSettings } from './settings.ts';

export default [
  verifierTool('perf', {
    name: 'verify_perf',
    title: 'Check for a slow-down (runs commands)',
    description: `Says whether a change slows a command down. Behind the claim no_perf_regression.`,
    annotations: RUNS_COMMANDS,
    input: z.strictObject({ ...overridesOf(PerfSettings), ...changeInputs }),
    run: async (input, context) => (await import('./run.ts')).verdictPerf(input, context),
  }),
] satisfies Tool[];
