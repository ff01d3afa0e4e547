import * as z from 'zod';
import { Globs } from '../../core/policy/fields.ts';

export const UpgradeSettings = z.strictObject({
  node: z
    .string()
    .min(1)
    .optional()
    .describe(
      'The Node versions the project supports, as a semver range. Default: `engines.node` of the nearest package.json, then .nvmrc, then the running Node.',
    ),
  exclude: Globs.optional().describe('Globs of source files to leave out, such as fixtures or generated code.'),
  maxPackages: z
    .int()
    .min(1)
    .max(500)
    .optional()
    .describe('The most packages that one run fetches and compares; the rest are UNSURE. Default: 25.'),
});
export type UpgradeSettings = z.infer<typeof UpgradeSettings>;
