import {
  createPipeline,
  familyOf,
  jobNamed,
  type NewPipeline,
  retryJob,
  settle,
  updateJob,
} from '../../stand-in/services/pipelines.ts';
import type { JobSpec, Project } from '../../stand-in/state.ts';
import { testJob } from './jobs.ts';
import type { Stage, Who } from './stage.ts';

export interface PipelineOptions {
  /** Default: one green `testJob()`. */
  jobs?: JobSpec[];
  by?: Who;
  /** Overrides the kind's own, as with `schedule`, `web` or `api`. */
  source?: string;
  sha?: string;
  variables?: Record<string, string>;
  /** Overrides the status that the jobs give. */
  status?: string;
  yamlErrors?: string;
}

export type PipelineHandle = Awaited<ReturnType<typeof startPipeline>>;

export async function startPipeline(
  stage: Stage,
  project: Project,
  defaults: Omit<NewPipeline, 'jobs'>,
  options: PipelineOptions,
) {
  const { gitlab } = stage;
  const {
    jobs = [testJob()],
    by = defaults.user,
    source = defaults.source,
    sha = defaults.sha,
    variables,
    yamlErrors,
  } = options;
  const fields = { jobs, user: stage.user(by), source, sha, variables, yamlErrors, forcedStatus: options.status };
  const state = await createPipeline(gitlab, project, { ...defaults, ...fields });
  const allJobs = () => familyOf(state).flatMap((pipeline) => pipeline.jobs);
  return {
    state,
    id: state.id,
    sha,
    url: `${gitlab.url}/${project.path}/-/pipelines/${state.id}`,
    /** The latest attempt, in this pipeline or a child. */
    job: (name: string) => jobNamed(state, name),
    updateJob: (name: string, changes: Partial<JobSpec>) => updateJob(gitlab, jobNamed(state, name), changes),
    /** The new attempt succeeds and leaves nothing, unless `result` says otherwise. */
    retryJob: (name: string, result: Partial<JobSpec> = {}) => retryJob(gitlab, jobNamed(state, name), result),
    /** Ends every job that is waiting or running. */
    async finish(status = 'success') {
      state.forcedStatus = undefined;
      for (const job of allJobs().filter((each) => ['created', 'pending', 'running'].includes(each.status))) {
        await updateJob(gitlab, job, { status });
      }
      await settle(gitlab, state);
    },
    expireArtifacts() {
      for (const job of allJobs()) job.expired = true;
    },
  };
}
