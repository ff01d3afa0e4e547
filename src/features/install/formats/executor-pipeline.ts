import { parseDocument, stringify } from 'yaml';
import * as z from 'zod';

export const EXECUTOR_COMPONENT = 'permit-executor.yml';

/** The inputs are given in an include: those of a pipeline's own file could be set by whoever triggers it. */
export function writeExecutorPipeline(inputs: Record<string, unknown>, tags: readonly string[]): string {
  const pipeline = { include: [{ local: EXECUTOR_COMPONENT, inputs }], ...(tags.length > 0 && { default: { tags } }) };
  const header = '# Written by `permit init` from the policy. To change it, edit the policy and run that again.';
  return `${header}\n${stringify(pipeline, { version: '1.1' })}`;
}

const Written = z.object({
  include: z.tuple([
    z.object({ local: z.literal(EXECUTOR_COMPONENT), inputs: z.object({ project: z.coerce.number().optional() }) }),
  ]),
});

/** The id of the project that such a file, kept in project `holder`, gates. Undefined for any other file. */
export function servedProject(text: string, holder: number): number | undefined {
  const written = Written.safeParse(parseDocument(text, { logLevel: 'silent' }).contents?.toJSON()).data;
  return written && (written.include[0].inputs.project ?? holder);
}
