import * as z from 'zod';
import { changeInputs, RUNS_COMMANDS, type Tool } from '../../io/mcp-tool.ts';
import { overridesOf, verifierTool } from '../tool.ts';
import { A11ySettings } from './settings.ts';

export default [
  verifierTool('a11y', {
    name: 'verify_a11y',
    title: 'Check accessibility (runs commands)',
    description: `Lists the accessibility violations that a change adds to some pages. Behind the claim no_new_accessibility_issues.`,
    annotations: RUNS_COMMANDS,
    input: z.strictObject({ ...overridesOf(A11ySettings), ...changeInputs }),
    run: async (input, context) => (await import('./run.ts')).verdictA11y(input, context),
  }),
] satisfies Tool[];
