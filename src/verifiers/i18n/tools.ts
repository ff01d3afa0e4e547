import * as z from 'zod';
import { changeInputs, optionalText, READS_FILES, type Tool } from '../../io/mcp-tool.ts';
import { verifierTool } from '../tool.ts';

export default [
  verifierTool('i18n', {
    name: 'verify_i18n',
    title: 'Check translations',
    description: `Checks a translation against its source for keys, placeholders, tags and plural forms, or finds what a change \
made worse in any catalog. Behind the claim translations_valid.`,
    annotations: READS_FILES,
    input: z.strictObject({
      source: optionalText('The catalog in the source language. With target, in place of repo, base and head.'),
      target: optionalText('Its translation.'),
      locale: optionalText("The target's locale. Default: from its path or header."),
      ...changeInputs,
    }),
    run: async (input, context) => (await import('./run.ts')).verdictI18n(input, context),
  }),
] satisfies Tool[];
