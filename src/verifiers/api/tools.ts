import * as z from 'zod';
import { changeInputs, optionalText, READS_FILES, type Tool } from '../../io/mcp-tool.ts';
import { verifierTool } from '../tool.ts';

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
] satisfies Tool[];
