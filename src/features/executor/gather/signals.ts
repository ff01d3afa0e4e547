import { OWN_BRANCHES } from '../../../core/model/setup.ts';
import type { EventLog, ProjectEvent } from '../../../io/gitlab/events.ts';
import { listPipelines, type PipelineItem } from '../../../io/gitlab/pipelines.ts';
import type { ProjectRef } from '../../../io/gitlab/projects.ts';
import type { Cursors } from '../bookmarks/model.ts';

/** What happened since the last sweep. An MR's `updated_at` is no guide: a pipeline never moves it, an approval not always. */
export interface Signals {
  cursors: Cursors;
  /** Newest first. */
  pushes: ProjectEvent[];
  iids: Set<number>;
  /** The merge requests that were merged, oldest first. */
  merged: number[];
  branches: Set<string>;
  /** The refs with a pipeline that has changed and is neither green nor under way. */
  troubled: Set<string>;
  /** How many rows it took to learn this. */
  rows: number;
}

export async function readSignals(
  project: ProjectRef,
  events: EventLog,
  last: Cursors | undefined,
  mergedSince: number,
): Promise<Signals> {
  const changed = (source?: string): Promise<PipelineItem[]> =>
    listPipelines(project, { source, updatedAfter: last?.pipelines, maxPages: last?.pipelines ? undefined : 1 });
  // A first sweep visits everything, so it only needs to learn where the lists end.
  const [pushes, approvals, ...listed] = await Promise.all([
    newerThan(last?.pushed, events.read('pushed')),
    newerThan(last?.approved, events.read('approved'), last ? Infinity : 1),
    changed(),
    // Children are listed only on request, and a retry in one need not touch its parent.
    changed('parent_pipeline'),
  ]);
  const changedAt = ({ updated_at }: { updated_at?: string }): number => Date.parse(updated_at ?? '') || 0;
  const pipelines = listed
    .flat()
    .filter((pipeline) => changedAt(pipeline) > changedAt({ updated_at: last?.pipelines }));
  const newest = pipelines.toSorted((a, b) => changedAt(b) - changedAt(a))[0]?.updated_at;
  const ofRequest = pipelines.flatMap(({ ref }) => /^refs\/merge-requests\/(\d+)\//.exec(ref)?.[1] ?? []).map(Number);
  // Every merge pushes, and events of all kinds share one series of ids, so merges need no cursor of their own.
  const mayHaveMerged = pushes.some(({ push_data }) => !push_data?.ref?.startsWith(OWN_BRANCHES));
  const merges = mayHaveMerged ? await newerThan(last?.pushed, events.read('merged', { since: mergedSince })) : [];
  return {
    cursors: {
      pushed: pushes[0]?.id ?? last?.pushed ?? 0,
      approved: approvals[0]?.id ?? last?.approved ?? 0,
      pipelines: newest ?? last?.pipelines,
    },
    pushes,
    iids: new Set([...approvals.flatMap(({ target_iid }) => target_iid ?? []), ...ofRequest]),
    merged: merges.flatMap(({ target_iid }) => target_iid ?? []).reverse(),
    branches: new Set([...pushes.flatMap(({ push_data }) => push_data?.ref ?? []), ...pipelines.map(({ ref }) => ref)]),
    troubled: new Set(pipelines.filter(({ status }) => ['failed', 'canceled'].includes(status)).map(({ ref }) => ref)),
    rows: pushes.length + approvals.length + pipelines.length,
  };
}

async function newerThan(
  id: number | undefined,
  events: AsyncIterable<ProjectEvent>,
  most = Infinity,
): Promise<ProjectEvent[]> {
  const found: ProjectEvent[] = [];
  for await (const event of events) if (event.id <= (id ?? 0) || found.push(event) >= most) break;
  return found;
}
