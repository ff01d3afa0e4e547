import { readCommit } from '../git.ts';
import { artifactsOf } from '../services/artifacts.ts';
import { FINISHED } from '../services/merging.ts';
import { latestJobs } from '../services/pipelines.ts';
import type { Instance, Job, Pipeline } from '../state.ts';
import { commitEntity } from './repository.ts';
import { basicUser, userProfile } from './users.ts';

const ARTIFACT_LIFE = 30 * 24 * 3600_000;
const secondsBetween = (from: string, to: string) => (Date.parse(to) - Date.parse(from)) / 1000;

export function basicPipeline(gl: Instance, pipeline: Pipeline) {
  const { id, iid, sha, ref, status, source } = pipeline;
  return {
    id,
    iid,
    project_id: pipeline.project.id,
    sha,
    ref,
    status,
    source,
    created_at: pipeline.createdAt,
    updated_at: pipeline.updatedAt,
    web_url: `${gl.url}/${pipeline.project.path}/-/pipelines/${id}`,
  };
}

export function fullPipeline(gl: Instance, pipeline: Pipeline) {
  const { status, createdAt, updatedAt } = pipeline;
  const finished = FINISHED.includes(status);
  const coverages = latestJobs(pipeline).flatMap((job) => job.coverage ?? []);
  const label = status === 'success' ? 'passed' : status;
  return {
    ...basicPipeline(gl, pipeline),
    before_sha: '0'.repeat(40),
    tag: false,
    yaml_errors: pipeline.yamlErrors ?? null,
    user: basicUser(gl, pipeline.user),
    started_at: ['created', 'pending'].includes(status) ? null : createdAt,
    finished_at: finished ? updatedAt : null,
    committed_at: null,
    duration: finished ? Math.round(secondsBetween(createdAt, updatedAt)) : null,
    queued_duration: null,
    coverage: coverages.length > 0 ? (coverages.reduce((a, b) => a + b) / coverages.length).toFixed(2) : null,
    detailed_status: {
      icon: `status_${status}`,
      text: label[0]!.toUpperCase() + label.slice(1),
      label,
      group: status,
      tooltip: label,
      has_details: true,
      details_path: `/${pipeline.project.path}/-/pipelines/${pipeline.id}`,
      illustration: null,
      favicon: `/assets/ci_favicons/favicon_status_${status}.png`,
    },
    archived: false,
  };
}

export async function jobEntity(gl: Instance, job: Job) {
  const { pipeline, status, createdAt, finishedAt } = job;
  const { project } = pipeline;
  const started = ['running', 'success', 'failed', 'canceled'].includes(status);
  const basic = {
    id: job.id,
    status,
    stage: job.stage,
    name: job.name,
    ref: pipeline.ref,
    tag: false,
    coverage: job.coverage ?? null,
    allow_failure: job.allowFailure ?? false,
    created_at: createdAt,
    started_at: started ? createdAt : null,
    finished_at: finishedAt ?? null,
    erased_at: job.erased ? (finishedAt ?? createdAt) : null,
    duration: started ? secondsBetween(createdAt, finishedAt ?? createdAt) : null,
    queued_duration: started ? 0 : null,
    user: userProfile(gl, job.user),
    commit: commitEntity(gl, project, await readCommit(project.dir, pipeline.sha)),
    pipeline: basicPipeline(gl, pipeline),
    ...(status === 'failed' && { failure_reason: job.failureReason ?? 'script_failure' }),
    web_url: `${gl.url}/${project.path}/-/jobs/${job.id}`,
    project: { ci_job_token_scope_enabled: false },
  };
  if (job.type === 'bridge')
    return { ...basic, downstream_pipeline: job.downstream ? basicPipeline(gl, job.downstream) : null };
  const artifacts = artifactsOf(job).map(({ data, ...artifact }) => ({ ...artifact, size: data.length }));
  const archive = artifacts.find((artifact) => artifact.file_type === 'archive');
  const log = { file_type: 'trace', size: Buffer.byteLength(job.log ?? ''), filename: 'job.log', file_format: null };
  const expiresAt = finishedAt && new Date(Date.parse(finishedAt) + (job.expired ? 0 : ARTIFACT_LIFE)).toISOString();
  return {
    ...basic,
    ...(archive && { artifacts_file: { filename: archive.filename, size: archive.size } }),
    artifacts: [...artifacts, ...(started && finishedAt && !job.erased ? [log] : [])],
    runner: null,
    runner_manager: null,
    artifacts_expire_at: ((job.paths || job.reports) && expiresAt) ?? null,
    archived: false,
    tag_list: [],
  };
}
