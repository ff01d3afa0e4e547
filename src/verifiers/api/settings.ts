import * as z from 'zod';
import { Globs } from '../../core/policy/fields.ts';

export const ApiSettings = z.strictObject({
  contracts: Globs.optional().describe(
    'Globs of the OpenAPI or Swagger root files. Default: JSON and YAML files whose path speaks of an API and whose content is such a document, outside tests, fixtures and vendored code.',
  ),
  ignore: Globs.default([]).describe('Globs of files that are not contracts of this project.'),
});
export type ApiSettings = z.infer<typeof ApiSettings>;
