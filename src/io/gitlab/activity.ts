import * as z from 'zod';
import { parsed } from './client.ts';
import type { ProjectRef } from './projects.ts';

const NEWEST = { perPage: 1, maxPages: 1 };

/** Of any kind: a push, an approval, a comment. */
export async function newestEventId({ gitlab, id }: ProjectRef): Promise<number | undefined> {
  const listed = gitlab.api.Events.all({ projectId: id, ...NEWEST } as object);
  return (await parsed(z.array(z.object({ id: z.int() })), listed))[0]?.id;
}

/** When a pipeline last changed. Children are listed apart. */
export async function lastPipelineChange(
  { gitlab, id }: ProjectRef,
  source?: 'parent_pipeline',
): Promise<string | undefined> {
  const listed = gitlab.api.Pipelines.all(id, { source, orderBy: 'updated_at', ...NEWEST } as object);
  return (await parsed(z.array(z.object({ updated_at: z.string() })), listed))[0]?.updated_at;
}
