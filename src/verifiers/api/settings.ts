import * as z from 'zod';
import { Globs } from '../../core/policy/fields.ts';
import { applicationFields } from '../../core/policy/measured.ts';

export const ReplaySettings = z.strictObject({
  requests: z.string().min(1).optional().describe('With no contract: an `.http` or HAR file of requests to replay.'),
  ...applicationFields,
});
export type ReplaySettings = z.infer<typeof ReplaySettings>;

export const ApiSettings = z
  .strictObject({
    contracts: Globs.optional().describe(
      'Globs of the OpenAPI or Swagger root files. Default: JSON and YAML files whose path speaks of an API and whose content is such a document, outside tests, fixtures and vendored code.',
    ),
    ignore: Globs.default([]).describe('Globs of files that are not contracts of this project.'),
    ...ReplaySettings.shape,
  })
  .refine(({ start, requests }) => start || !requests, { path: ['start'], error: 'needed to replay the requests' });
export type ApiSettings = z.infer<typeof ApiSettings>;

export function hasRequests({ requests }: ApiSettings): boolean {
  return requests !== undefined;
}
