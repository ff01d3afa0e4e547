import * as z from 'zod';
import { changeInputs, optionalText, READS_FILES, RUNS_COMMANDS, type Tool } from '../../io/mcp-tool.ts';
import { overridesOf, verifierTool } from '../tool.ts';
import { ReplaySettings } from './settings.ts';

export default [
  verifierTool('api', {
    name: 'verify_api',
    title: 'Classify API changes',
    description: `Classes each change to an OpenAPI or Swagger contract as breaking (FAIL), additive or cosmetic. Compares two \
files, or every contract that a change touches. Behind the claims no_api_change and no_breaking_api_change.`,
    annotations: READS_FILES,
    input: z.strictObject({
      baseFile: optionalText('The contract before. With headFile, in place of repo, base and head.'),
      headFile: optionalText('The contract after.'),
      ...changeInputs,
    }),
    run: async (input, context) => (await import('./run.ts')).verdictApi(input, context),
  }),
  verifierTool('api', {
    name: 'replay_api',
    title: 'Replay requests (runs commands)',
    description: `For a service with no contract: sends the same requests to base and head, and classes each change in the answers \
as breaking (FAIL) or additive. Behind the claims no_api_change and no_breaking_api_change.`,
    annotations: RUNS_COMMANDS,
    input: z.strictObject({ ...overridesOf(ReplaySettings), ...changeInputs }),
    run: async (input, context) => (await import('./replay/run.ts')).verdictReplay(input, context),
  }),
] satisfies Tool[];
