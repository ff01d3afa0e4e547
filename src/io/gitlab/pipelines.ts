import * as z from 'zod';
import { parsed, parsedList } from './client.ts';
import type { ProjectRef } from './projects.ts';

const PipelineItem = z.object({
  id: z.int(),
  project_id: z.int().optional(),
  sha: z.string(),
  ref: z.string(),
  status: z.string(),
  source: z.string().optional(),
  updated_at: z.string().optional(),
  web_url: z.string(),
});
export type PipelineItem = z.infer<typeof PipelineItem>;

const newestFirst = (pipelines: PipelineItem[]): PipelineItem[] => pipelines.sort((a, b) => b.id - a.id);

export async function listRequestPipelines({ gitlab, id }: ProjectRef, iid: number): Promise<PipelineItem[]> {
  return newestFirst(
    await parsedList(PipelineItem, gitlab.api.MergeRequests.allPipelines(id, iid, { perPage: 100 } as object)),
  );
}

export interface PipelineFilter {
  sha?: string;
  ref?: string;
  source?: string;
  status?: string;
  updatedAfter?: string;
  maxPages?: number;
}

export async function listPipelines({ gitlab, id }: ProjectRef, filter: PipelineFilter): Promise<PipelineItem[]> {
  return newestFirst(
    await parsedList(PipelineItem, gitlab.api.Pipelines.all(id, { perPage: 100, ...filter } as object)),
  );
}

const JobItem = z.object({
  id: z.int(),
  name: z.string(),
  stage: z.string().optional(),
  status: z.string(),
  allow_failure: z.boolean().default(false),
  failure_reason: z.string().nullish(),
  web_url: z.string().optional(),
  coverage: z.coerce.number().nullish(),
  finished_at: z.string().nullish(),
  erased_at: z.string().nullish(),
  artifacts_expire_at: z.string().nullish(),
  artifacts: z.array(z.object({ file_type: z.string(), size: z.number().nullish() })).default([]),
  downstream_pipeline: PipelineItem.nullish(),
});
export type JobItem = z.infer<typeof JobItem>;

/** With earlier attempts, which GitLab hides unless asked. */
export function listJobs({ gitlab, id }: ProjectRef, pipelineId: number): Promise<JobItem[]> {
  return parsedList(JobItem, gitlab.api.Jobs.all(id, { pipelineId, includeRetried: true, perPage: 100 }));
}

/** The newest jobs that wait for their resource group. */
export function listQueuedJobs({ gitlab, id }: ProjectRef): Promise<{ name: string; ref: string }[]> {
  const filter = { scope: 'waiting_for_resource', perPage: 100, maxPages: 1 } as const;
  return parsed(z.array(z.object({ name: z.string(), ref: z.string() })), gitlab.api.Jobs.all(id, filter));
}

export async function retryJob({ gitlab, id }: ProjectRef, jobId: number): Promise<void> {
  await gitlab.api.Jobs.retry(id, jobId);
}

export function listBridges({ gitlab, id }: ProjectRef, pipelineId: number): Promise<JobItem[]> {
  return parsedList(JobItem, gitlab.api.Jobs.allPipelineBridges(id, pipelineId, { perPage: 100 } as object));
}

const Text = z
  .string()
  .nullish()
  .transform((text) => text ?? '');
const Case = z.object({
  // GitLab passes on whatever the XML held, which can be a list or a mapping.
  system_output: z.string().nullish().catch(undefined),
  status: z.enum(['success', 'failed', 'error', 'skipped']),
  name: Text,
  classname: Text,
  file: z.string().nullish(),
});
const Suite = z.object({
  name: z.string(),
  total_count: z.int(),
  suite_error: z.string().nullish(),
  test_cases: z.array(Case).default([]),
});
export type Suite = z.infer<typeof Suite>;
const Suites = z.object({ test_suites: z.array(Suite) });

/** A suite here is a job, with its parallel shards. */
export async function testSuites({ gitlab, id }: ProjectRef, pipelineId: number): Promise<Suite[]> {
  return (await parsed(Suites, gitlab.api.Pipelines.showTestReport(id, pipelineId))).test_suites;
}

/** Without cases, but it outlives the artifacts. */
export async function testSummary({ gitlab, id }: ProjectRef, pipelineId: number): Promise<Suite[]> {
  return (await parsed(Suites, gitlab.api.Pipelines.showTestReportSummary(id, pipelineId))).test_suites;
}

export async function commitParents({ gitlab, id }: ProjectRef, sha: string): Promise<string[]> {
  return (await parsed(z.object({ parent_ids: z.array(z.string()) }), gitlab.api.Commits.show(id, sha))).parent_ids;
}
