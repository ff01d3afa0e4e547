import { mergeReports, type ReadReports, readFiles } from '../../core/formats/reports/collect.ts';
import { hasCode } from '../../core/model/errors.ts';
import { type Absent, absent, isPresent, present } from '../../core/model/evidence.ts';
import { REPORT_NAMES, type ReportKind, type Reports } from '../../core/model/snapshot.ts';
import { listOf } from '../../core/model/words.ts';
import { hasRole } from '../../core/policy/jobs.ts';
import type { Policy } from '../../core/policy/schema.ts';
import { type ArtifactFile, jobFiles } from '../gitlab/artifacts.ts';
import type { ProjectRef } from '../gitlab/projects.ts';
import { hasExpired, isUnplayed, jobSource, unfinished } from './job-state.ts';
import type { CiJob, CiRun } from './pipeline-jobs.ts';

export type ArtifactKind = Exclude<ReportKind, 'tests'>;

const ARTIFACTS: Record<ArtifactKind, { types: string[]; names: RegExp }> = {
  coverage: { types: ['cobertura', 'jacoco'], names: /\.xml$/i },
  lint: { types: ['codequality', 'sarif'], names: /\.(json|sarif)$/i },
  secrets: { types: ['secret_detection'], names: /\.json$/i },
  vulnerabilities: { types: ['sast', 'dependency_scanning', 'container_scanning'], names: /\.json$/i },
  sbom: { types: ['cyclonedx'], names: /\.json$/i },
};

export async function readArtifactReport(
  project: ProjectRef,
  run: CiRun,
  kind: ArtifactKind,
  commit: string,
  policy: Policy,
  now: number,
): Promise<Reports[ArtifactKind]> {
  if (run.gap) return absent('forbidden', run.gap);
  const typesOf = (job: CiJob): string[] => job.reports.filter((type) => ARTIFACTS[kind].types.includes(type));
  const isScan = kind === 'secrets' || kind === 'vulnerabilities';
  const candidates = run.jobs.filter(
    (job) =>
      !isUnplayed(job) &&
      (!(isScan || kind === 'lint') ||
        hasRole(policy, kind)(job) ||
        (kind === 'lint' && !policy.jobs.lint && typesOf(job).length > 0)),
  );
  const groups = new Set(candidates.filter((job) => typesOf(job).length > 0).map((job) => job.group));
  // Every scanner has to report; of other jobs, those whose fellow shards did.
  const jobs = candidates.filter((job) => isScan || groups.has(job.group));

  // A job that is still to run lists no artifact, so nothing says that it will not bring one more report.
  const notDone = unfinished(
    isScan ? jobs : candidates.filter((job) => job.status === 'pending' || jobs.includes(job)),
  );
  if (notDone) return notDone;
  if (jobs.length === 0) return (kind === 'coverage' && loggedCoverage(run, commit)) || withoutJobs(run, kind, now);

  const reports: ReadReports[] = [];
  for (const job of jobs) {
    const found = await filesOf(project, job, kind, typesOf(job), now);
    if (!Array.isArray(found)) return found;
    const read = readFiles(found, job.name);
    // An archive can hold other files and not the report, and the other jobs' reports must not cover for it.
    if (mergeReports([read], commit, jobSource(job))[kind].state === 'missing') return notDownloadable(job, kind);
    reports.push(read);
  }
  const source =
    jobs.length === 1 && jobs[0] ? jobSource(jobs[0]) : { name: `jobs ${listOf([...groups])}`, url: run.source.url };
  const report = mergeReports(reports, commit, source)[kind];
  if (!isPresent(report)) return report;
  return { ...report, value: { ...report.value, parts: [...groups].sort() } } as Reports[ArtifactKind];
}

async function filesOf(
  project: ProjectRef,
  job: CiJob,
  kind: ArtifactKind,
  types: readonly string[],
  now: number,
): Promise<ArtifactFile[] | Absent> {
  const [source, what] = [jobSource(job), `the ${REPORT_NAMES[kind]} of job ${job.name}`];
  // A linter fails because it found something. Any other job that failed has measured only a part.
  if (job.status === 'failed' && kind !== 'lint')
    return absent('unreadable', `job ${job.name} failed, so its ${REPORT_NAMES[kind]} may be partial`, source);
  if (types.length === 0)
    return hasExpired(job, now)
      ? absent('expired', `${what} has expired`, source)
      : absent('unreadable', `job ${job.name} left no ${REPORT_NAMES[kind]}`, source);
  const files = new Map<string, ArtifactFile>();
  try {
    for (const type of types)
      for (const file of await jobFiles(project, job.id, ARTIFACTS[kind].names, type)) files.set(file.name, file);
  } catch (error) {
    if (hasCode(error, 'FORBIDDEN')) return absent('forbidden', `${what} cannot be read with this token`, source);
    if (hasCode(error, 'NOT_FOUND'))
      return hasExpired(job, now) ? absent('expired', `${what} has expired`, source) : notDownloadable(job, kind);
    if (hasCode(error, 'UNREADABLE', 'TOO_LARGE'))
      return absent('unreadable', `${what} cannot be read: ${error.message}`, source);
    throw error;
  }
  return [...files.values()];
}

function notDownloadable(job: CiJob, kind: ArtifactKind): Absent {
  const advice =
    'before GitLab 19.4, or where GitLab does not hand out its type, it has to be listed under artifacts:paths too';
  return absent('unreadable', `no ${REPORT_NAMES[kind]} came from job ${job.name}; ${advice}`, jobSource(job));
}

function withoutJobs(run: CiRun, kind: ArtifactKind, now: number): Absent {
  const expired = run.jobs.some((job) => hasExpired(job, now) && job.reports.every((type) => type === 'trace'));
  return absent(
    'missing',
    `${run.source.name} has no ${REPORT_NAMES[kind]}${expired ? '; its artifacts have expired' : ''}`,
  );
}

/** The figures that GitLab read from job logs, averaged as GitLab does. */
function loggedCoverage(run: CiRun, commit: string): Reports['coverage'] | undefined {
  const jobs = run.jobs.filter(({ item }) => typeof item.coverage === 'number');
  if (jobs.length === 0 || jobs.some((job) => job.status !== 'passed')) return undefined;
  const percent = jobs.reduce((sum, { item }) => sum + (item.coverage ?? 0), 0) / jobs.length;
  return present({ value: { percent }, parts: jobs.map((job) => `log of ${job.name}`).sort() }, commit, run.source);
}
