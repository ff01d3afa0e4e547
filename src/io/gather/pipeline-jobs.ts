import type { EvidenceSource } from '../../core/model/evidence.ts';
import type { Job, JobStatus, Pipeline } from '../../core/model/pipeline.ts';
import { ifAllowed } from '../gitlab/client.ts';
import { type JobItem, listBridges, listJobs, type PipelineItem } from '../gitlab/pipelines.ts';
import type { ProjectRef } from '../gitlab/projects.ts';

export interface CiJob extends Job {
  id: number;
  pipelineId: number;
  item: JobItem;
  /** It ran in the branch pipeline beside a merge request pipeline. */
  ofTwin?: boolean;
}

/** A pipeline with its children, and what it takes to fetch its reports. */
export interface CiRun extends Pipeline {
  id: number;
  source: EvidenceSource;
  jobs: CiJob[];
}

const ENDED = ['success', 'failed', 'canceled', 'skipped', 'manual'];
const MAX_CHILD_DEPTH = 2;
/** What GitLab takes off a job's name to group it. */
const SHARD_OR_BRACKETS = /([\s:]+(\[.*\]|\d+[\s:/\\]+\d+)){1,3}\s*$/;

const remembered = new WeakMap<ProjectRef, Map<number, Promise<CiRun>>>();

/** For a command that looks once: the base's pipeline is often the branch's too. An executor must read afresh. */
export function rememberRuns(project: ProjectRef): void {
  remembered.set(project, new Map());
}

export function readRun(project: ProjectRef, pipeline: PipelineItem): Promise<CiRun> {
  const run = remembered.get(project)?.get(pipeline.id) ?? readWithChildren(project, pipeline, 0);
  remembered.get(project)?.set(pipeline.id, run);
  return run;
}

async function readWithChildren(project: ProjectRef, pipeline: PipelineItem, depth: number): Promise<CiRun> {
  const [items, bridges] = await Promise.all([
    ifAllowed(listJobs(project, pipeline.id)),
    ifAllowed(listBridges(project, pipeline.id)),
  ]);
  const jobs = lastAttempts(items ?? [], pipeline.id);
  const statuses = [ownStatus(pipeline, jobs)];
  const starts = [ENDED.includes(pipeline.status) ? undefined : pipeline.updated_at];
  let gap = items && bridges ? undefined : `the jobs of pipeline #${pipeline.id} cannot be read with this token`;

  for (const bridge of lastAttempts(bridges ?? [], pipeline.id)) {
    const downstream = bridge.item.downstream_pipeline;
    const isChild =
      downstream &&
      downstream.sha === pipeline.sha &&
      (downstream.project_id ?? project.id) === project.id &&
      depth < MAX_CHILD_DEPTH;
    if (!isChild) {
      jobs.push(asJob(bridge));
      if (!downstream && bridge.status === 'passed') gap ??= `the pipeline that ${bridge.name} started cannot be read`;
      continue;
    }
    // Unless told to wait, a parent is green as soon as its child exists.
    const child = await readWithChildren(project, downstream, depth + 1);
    jobs.push(...child.jobs.map((job) => ({ ...job, allowFailure: job.allowFailure || bridge.allowFailure })));
    if (!bridge.allowFailure || child.status === 'running') statuses.push(child.status);
    starts.push(child.runningSince);
    gap ??= child.gap;
  }
  const source = { name: `pipeline #${pipeline.id}`, url: pipeline.web_url };
  return {
    id: pipeline.id,
    source,
    status: worstStatus(statuses),
    jobs,
    finishedAt: lastFinish(jobs) ?? pipeline.updated_at,
    runningSince: latest(starts),
    rerun: false,
    gap,
  };
}

/** A project can run some jobs for the merge request and the rest for the branch. */
export function withTwin(run: CiRun, twin: CiRun): CiRun {
  const names = new Set(run.jobs.map((job) => job.name));
  const others = twin.jobs.filter((job) => !names.has(job.name));
  if (others.length === 0) return run;
  const jobs = [...run.jobs, ...others.map((job) => ({ ...job, ofTwin: true }))];
  return {
    ...run,
    jobs,
    status: worstStatus([run.status, twin.status]),
    finishedAt: lastFinish(jobs),
    runningSince: latest([run.runningSince, twin.runningSince]),
    gap: run.gap ?? twin.gap,
  };
}

function worstStatus(statuses: readonly Pipeline['status'][]): Pipeline['status'] {
  return (['failed', 'running', 'stopped'] as const).find((status) => statuses.includes(status)) ?? 'passed';
}

function lastFinish(jobs: readonly CiJob[]): string | undefined {
  return latest(jobs.map(({ item }) => item.finished_at));
}

function latest(times: readonly (string | null | undefined)[]): string | undefined {
  return times
    .flatMap((time) => time ?? [])
    .sort((a, b) => Date.parse(a) - Date.parse(b))
    .at(-1);
}

function ownStatus({ status }: PipelineItem, jobs: readonly CiJob[]): Pipeline['status'] {
  if (!ENDED.includes(status)) return 'running';
  if (status === 'success') return 'passed';
  const culprits = jobs.filter((job) => job.item.status === 'failed' && !job.allowFailure);
  const runnersAlone = culprits.length > 0 && culprits.every((job) => job.status === 'not_run');
  return status === 'failed' && !runnersAlone ? 'failed' : 'stopped';
}

function statusOf({ status, failure_reason }: JobItem): JobStatus {
  if (status === 'success') return 'passed';
  if (status === 'failed' && (failure_reason ?? 'script_failure') === 'script_failure') return 'failed';
  return ENDED.includes(status) ? 'not_run' : 'pending';
}

/** GitLab lists a retried job's attempts under one name; the highest id is the one that counts. */
function lastAttempts(items: readonly JobItem[], pipelineId: number): CiJob[] {
  const byName = new Map<string, CiJob>();
  for (const item of items.toSorted((a, b) => a.id - b.id)) {
    const earlier = byName.get(item.name);
    byName.set(item.name, {
      id: item.id,
      pipelineId,
      item,
      name: item.name,
      group: item.name.replace(SHARD_OR_BRACKETS, ''),
      status: statusOf(item),
      detail: (item.status === 'failed' && item.failure_reason) || item.status,
      allowFailure: item.allow_failure,
      url: item.web_url,
      failedAttempts: (earlier?.failedAttempts ?? 0) + (earlier?.status === 'failed' ? 1 : 0),
      reports: item.artifacts.map((artifact) => artifact.file_type),
    });
  }
  return [...byName.values()];
}

/** A trigger of another project stands as one job. Its failure there need not be this change's. */
function asJob(bridge: CiJob): CiJob {
  const downstream = bridge.item.downstream_pipeline;
  if (!downstream) return { ...bridge, status: bridge.status === 'pending' ? 'pending' : 'not_run' };
  const { status, project_id: project, ref } = downstream;
  return {
    ...bridge,
    started: project === undefined ? undefined : { project, ref },
    detail: status,
    status: status === 'success' ? 'passed' : ENDED.includes(status) ? 'not_run' : 'pending',
  };
}
