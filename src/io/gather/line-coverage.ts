import { mergeReports, type ReadReports, readFiles } from '../../core/formats/reports/collect.ts';
import { hasCode } from '../../core/model/errors.ts';
import { isPresent } from '../../core/model/evidence.ts';
import type { Reports } from '../../core/model/snapshot.ts';
import { hasRole } from '../../core/policy/jobs.ts';
import { jobFiles } from '../gitlab/artifacts.ts';
import { readArtifactReport } from './artifact-reports.ts';
import type { GatherContext } from './context.ts';
import { jobSource } from './job-state.ts';
import type { CiRun } from './pipeline-jobs.ts';

/** GitLab has no report type for LCOV or Go's profiles, so a job can only keep them among its other files. */
const PROFILES = /(^|\/)(lcov[^/]*\.info|[^/]*\.lcov|(cover[^/]*|c)\.(out|txt|profile))$/i;
const MAX_ARCHIVE_BYTES = 20_000_000;

/** The head's coverage, with its lines wherever they can be had. `read` is the report, if a claim has had it read. */
export async function readLineCoverage(
  context: GatherContext,
  run: CiRun,
  head: string,
  read?: Reports['coverage'],
): Promise<Reports['coverage']> {
  const { project, policy, now } = context;
  const declared =
    read ?? ((await readArtifactReport(project, run, 'coverage', head, policy, now)) as Reports['coverage']);
  if (isPresent(declared) ? declared.value.value.reports : declared.state !== 'missing') return declared;
  const archived = await readArchives(context, run, head);
  if (!archived || !isPresent(archived)) return declared;
  if (!isPresent(declared)) return archived;
  // The total stays the log's, which is what the base's is.
  const { value, parts } = declared.value;
  return { ...declared, value: { value: { ...value, reports: archived.value.value.reports }, parts } };
}

async function readArchives(
  { project, policy }: GatherContext,
  run: CiRun,
  head: string,
): Promise<Reports['coverage'] | undefined> {
  const jobs = run.jobs.filter(hasRole(policy, 'tests'));
  if (!jobs[0] || jobs.some(({ status }) => status !== 'passed')) return undefined;
  const batches: ReadReports[] = [];
  const without = new Set<string>();
  for (const { id, name, group, item } of jobs) {
    const size = item.artifacts?.find(({ file_type }) => file_type === 'archive')?.size ?? Infinity;
    const files = size > MAX_ARCHIVE_BYTES ? [] : await jobFiles(project, id, PROFILES).catch(noFiles);
    if (files.length === 0) without.add(group);
    else batches.push(readFiles(files, name));
  }
  const { coverage } = mergeReports(batches, head, jobs.length === 1 ? jobSource(jobs[0]) : run.source);
  const parts = [...new Set(jobs.map(({ group }) => group))].filter((group) => !without.has(group)).sort();
  return isPresent(coverage) ? { ...coverage, value: { ...coverage.value, parts } } : coverage;
}

function noFiles(error: unknown): [] {
  if (hasCode(error, 'FORBIDDEN', 'NOT_FOUND', 'UNREADABLE', 'TOO_LARGE')) return [];
  throw error;
}
