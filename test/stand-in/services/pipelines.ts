import type { Instance, Job, JobSpec, Pipeline, Project, User } from '../state.ts';
import { deliver } from './events.ts';
import { continueAutoMerge, FINISHED } from './merging.ts';
import { updateHeadPipeline } from './versions.ts';

export type NewPipeline = Pick<Pipeline, 'sha' | 'ref' | 'source' | 'user'> &
  Partial<Omit<Pipeline, 'jobs'>> & { jobs: JobSpec[] };

/** No CI file is read: the caller says which jobs ran and what they left. */
export async function createPipeline(gl: Instance, project: Project, { jobs, ...fields }: NewPipeline) {
  const now = gl.clock.now();
  const pipeline: Pipeline = {
    id: gl.nextId(),
    iid: project.pipelines.length + 1,
    project,
    status: 'created',
    jobs: [],
    createdAt: now,
    updatedAt: now,
    ...fields,
    variables: fields.variables ?? {},
  };
  project.pipelines.push(pipeline);
  for (const { parallel, ...spec } of jobs) {
    const shards = parallel?.map((shard, i) => ({
      ...spec,
      name: `${spec.name} ${i + 1}/${parallel.length}`,
      ...shard,
    }));
    for (const each of shards ?? [spec]) await addJob(gl, pipeline, each);
  }
  await settle(gl, pipeline);
  return pipeline;
}

export async function addJob(gl: Instance, pipeline: Pipeline, spec: JobSpec & Partial<Job>) {
  const job: Job = {
    id: gl.nextId(),
    type: spec.child ? 'bridge' : 'build',
    pipeline,
    user: pipeline.user,
    retried: false,
    createdAt: gl.clock.now(),
    ...spec,
    stage: spec.stage ?? 'test',
    status: spec.status ?? 'success',
  };
  pipeline.jobs.push(job);
  if (spec.child) {
    const { sha, ref, user, mergeRequest, sourceSha } = pipeline;
    const inherited = { sha, ref, user, mergeRequest, sourceSha, parent: pipeline };
    job.downstream = await createPipeline(gl, pipeline.project, {
      ...inherited,
      source: 'parent_pipeline',
      jobs: spec.child,
    });
  }
  return job;
}

export const latestJobs = (pipeline: Pipeline) => pipeline.jobs.filter((job) => !job.retried);

/** A pipeline and its children, at any depth. */
export function familyOf(pipeline: Pipeline): Pipeline[] {
  return [pipeline, ...pipeline.project.pipelines.filter((each) => each.parent === pipeline).flatMap(familyOf)];
}

export function jobNamed(pipeline: Pipeline, name: string) {
  const job = familyOf(pipeline)
    .flatMap(latestJobs)
    .find((each) => each.name === name);
  if (!job) throw new Error(`Pipeline ${pipeline.id} has no job named ${name}.`);
  return job;
}

export async function updateJob(gl: Instance, job: Job, changes: Partial<JobSpec>) {
  Object.assign(job, changes);
  await settle(gl, job.pipeline);
  return job;
}

/** A new attempt under the same name. It keeps the job's configuration and none of its results. */
export async function retryJob(gl: Instance, job: Job, result: Partial<JobSpec> = {}, user: User = job.user) {
  const { name, stage, allowFailure, access } = job;
  job.retried = true;
  const attempt = await addJob(gl, job.pipeline, { stage, allowFailure, access, ...result, name, user });
  await settle(gl, job.pipeline);
  return attempt;
}

function compositeStatus(jobs: Job[]) {
  const ignored = (job: Job) => job.allowFailure && ['failed', 'canceled', 'manual'].includes(job.status);
  const statuses = new Set(jobs.filter((job) => !ignored(job)).map((job) => job.status));
  const only = (...allowed: string[]) => [...statuses].every((status) => allowed.includes(status));
  const warned = jobs.some((job) => ignored(job) && job.status !== 'manual');
  if (only('skipped') && !warned) return 'skipped';
  if (only('success', 'skipped')) return 'success';
  if (only('created')) return 'created';
  if (only('canceled', 'success', 'skipped')) return 'canceled';
  if (only('pending', 'created', 'skipped')) return 'pending';
  if (statuses.has('running') || statuses.has('pending')) return 'running';
  const waiting = ['waiting_for_resource', 'manual', 'scheduled', 'preparing', 'canceling'].find((each) =>
    statuses.has(each),
  );
  return waiting ?? (statuses.has('created') ? 'running' : 'failed');
}

/** Works out the pipeline's status from its jobs, with all that follows from it. */
export async function settle(gl: Instance, pipeline: Pipeline) {
  for (const job of pipeline.jobs) {
    if (job.downstream && job.strategy) {
      job.status = FINISHED.includes(job.downstream.status) ? job.downstream.status : 'running';
    }
    job.finishedAt = FINISHED.includes(job.status) ? (job.finishedAt ?? gl.clock.now()) : undefined;
  }
  const { project, id, ref, sha, source } = pipeline;
  const status = pipeline.forcedStatus ?? (pipeline.yamlErrors ? 'failed' : compositeStatus(latestJobs(pipeline)));
  Object.assign(pipeline, { status, updatedAt: gl.clock.now() });
  deliver(gl, project, 'pipeline_events', {
    object_kind: 'pipeline',
    object_attributes: { id, ref, sha, source, status },
  });
  if (pipeline.parent) {
    if (pipeline.parent.jobs.some((job) => job.downstream === pipeline && job.strategy))
      await settle(gl, pipeline.parent);
    return;
  }
  const ofBranch = () =>
    gl.projects
      .flatMap((each) => each.mergeRequests)
      .filter((mr) => mr.sourceProject === project && mr.sourceBranch === ref);
  for (const mr of (pipeline.mergeRequest ? [pipeline.mergeRequest] : ofBranch()).filter(
    ({ state }) => state === 'opened',
  )) {
    updateHeadPipeline(mr);
    await continueAutoMerge(gl, mr);
  }
}
