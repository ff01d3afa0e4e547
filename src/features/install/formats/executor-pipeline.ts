import { parseDocument, stringify } from 'yaml';
import * as z from 'zod';
import { DASHBOARD_DIRECTORY } from '../../../core/model/setup.ts';

export const EXECUTOR_COMPONENT = 'permit-executor.yml';

/** The inputs are given in an include: those of a pipeline's own file could be set by whoever triggers it. */
export function writeExecutorPipeline(
  inputs: Record<string, unknown>,
  tags: readonly string[],
  jobs: object = {},
): string {
  const pipeline = {
    include: [{ local: EXECUTOR_COMPONENT, inputs }],
    ...(tags.length > 0 && { default: { tags } }),
    ...jobs,
  };
  const header = '# Written by `permit init` from the policy. To change it, edit the policy and run that again.';
  return `${header}\n${stringify(pipeline, { version: '1.1' })}`;
}

/** In a control project these override the component's jobs. Each shard queues by itself, and lingers until the next scheduled run is there to take over. */
export function groupJobs(group: string, shards: number, linger = '15m'): object {
  const merges = Array.from({ length: shards }, (_, index) => [
    index === 0 ? 'permit:merge' : `permit:merge-${index + 1}`,
    {
      ...(index > 0 && { extends: 'permit:merge' }),
      resource_group: `permit-${index + 1}`,
      script: [`node permit.mjs merge --group "${group}" --shard ${index + 1}/${shards} --linger "${linger}"`],
    },
  ]);
  const dashboard = { script: [`node permit.mjs dashboard --group "${group}" --out ${DASHBOARD_DIRECTORY}`] };
  return { ...Object.fromEntries(merges), 'permit:dashboard': dashboard };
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
