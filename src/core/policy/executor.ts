import * as z from 'zod';
import { Duration, oneOrMany } from './fields.ts';

const Text = z.string().min(1);

/** `permit init` builds the executor's pipeline from these, so a change takes effect when it is run again. */
export const ExecutorSettings = z.strictObject({
  project: z
    .string()
    .regex(/^[\w.-]+(\/[\w.-]+)+$/, "expected a project's path, such as group/permit-executor")
    .optional()
    .describe('The project whose pipeline runs the executor and holds its secrets. Unset: this one.'),
  image: Text.optional().describe('An image with git and Node 20.19 or later. Unset: node:22.'),
  tags: oneOrMany(Text).default([]).describe('The tags of the runners that may run it.'),
  linger: Duration.optional().describe(
    'How long a run keeps going while a candidate waits for its pipeline. Unset: 70m.',
  ),
});
