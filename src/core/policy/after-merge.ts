import * as z from 'zod';
import { Duration, durationMs } from './fields.ts';

const Positive = Duration.refine((duration) => durationMs(duration) > 0, 'expected a duration above zero');

const Production = z
  .strictObject({
    url: z
      .url({ protocol: /^https?$/, error: 'expected a web address, such as https://shop.example.com/version' })
      .refine((url) => !/^\w+:\/\/[^/?#]*@/.test(url), 'the address may hold no user name or password')
      .describe('Where the running instance names its commit. No token is sent to it.'),
    environment: z
      .string()
      .regex(/^\w[\w./-]{0,63}$/, 'an environment name has letters, digits, _ . / or -')
      .default('production'),
    branch: z
      .string()
      .regex(/^\w[\w./+-]*$/, 'expected the name of a branch')
      .optional()
      .describe('The branch that is deployed. Unset: the default branch.'),
    commitField: z
      .string()
      .min(1)
      .optional()
      .describe('The JSON field that holds the commit, such as build.commit. With no header either: plain text.'),
    commitHeader: z
      .string()
      .regex(/^[\w-]+$/, 'expected the name of a header, such as X-Commit')
      .optional()
      .describe('The response header that holds the commit.'),
    deployTimeout: Duration.default('20m').describe('How long a commit may take from its merge to production.'),
    incidentAfter: Duration.default('4m').describe('How long production must be unhealthy to be an incident.'),
    interval: Positive.default('15s').describe('The pause between two looks.'),
    requestTimeout: Positive.default('10s').describe('How long one look waits for an answer.'),
  })
  .refine(({ commitField, commitHeader }) => commitField === undefined || commitHeader === undefined, {
    path: ['commitHeader'],
    error: 'set commitField or commitHeader, not both',
  });
export type Production = z.infer<typeof Production>;

export const AfterMerge = z.strictObject({
  production: Production.optional().describe('Switches on `permit deployed` and `permit monitor`.'),
  releaseNotes: z
    .strictObject({
      publish: z.boolean().default(false).describe('Create a GitLab release for each new tag.'),
      tags: z.string().min(1).default('*').describe('The tags that are releases, such as v*; `*` matches anything.'),
    })
    .prefault({}),
  dashboard: z
    .strictObject({
      publish: z.enum(['artifact', 'pages']).optional().describe('Where the executor puts the dashboard.'),
    })
    .prefault({}),
});
