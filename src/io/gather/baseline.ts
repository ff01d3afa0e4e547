import { absent, isPresent, present } from '../../core/model/evidence.ts';
import { noReports, type ReportKind, type Reports, type SideEvidence } from '../../core/model/snapshot.ts';
import { shortSha } from '../../core/model/words.ts';
import { ifAllowed } from '../gitlab/client.ts';
import { listPipelines, type PipelineItem } from '../gitlab/pipelines.ts';
import type { ProjectRef } from '../gitlab/projects.ts';
import { readArtifactReport } from './artifact-reports.ts';
import type { GatherContext } from './context.ts';
import { type CiRun, readRun } from './pipeline-jobs.ts';
import { readTestReport } from './test-report.ts';

const MAX_BASELINES = 4;
const BASELINE_SOURCES = ['web', 'api', 'schedule', 'trigger'];

export async function readReportsOf(
  { project, policy, now }: GatherContext,
  run: CiRun,
  commit: string,
  kinds: readonly ReportKind[],
): Promise<Partial<Reports>> {
  const read = (kind: ReportKind) =>
    kind === 'tests'
      ? readTestReport(project, run, commit, policy, now)
      : readArtifactReport(project, run, kind, commit, policy, now);
  return Object.fromEntries(await Promise.all(kinds.map(async (kind) => [kind, await read(kind)])));
}

/**
 * The base's side. The newest pipeline of a commit is often a schedule with no tests, so each report comes from the
 * first pipeline that ran the head's jobs and still has it.
 */
export async function findBaseline(
  context: GatherContext,
  commit: string,
  branch: string,
  head: { run: CiRun; reports: Reports },
  kinds: readonly ReportKind[],
): Promise<SideEvidence> {
  const detail = `no pipeline of the base ${shortSha(commit)} ran these jobs`;
  const side: SideEvidence & Required<Pick<SideEvidence, 'pipeline'>> = {
    pipeline: absent('missing', detail),
    reports: noReports(() => detail),
  };
  const groups = new Set(head.run.jobs.map((job) => job.group));
  let wanted = kinds;

  for await (const pipeline of candidates(context.project, commit, branch)) {
    const run = await readRun(context.project, pipeline);
    if (!run.gap && !run.jobs.some((job) => groups.has(job.group) || job.reports.includes('junit'))) continue;
    if (!isPresent(side.pipeline)) side.pipeline = present(run, commit, run.source);
    for (const [kind, report] of Object.entries(await readReportsOf(context, run, commit, wanted))) {
      if (report.state === 'present') Object.assign(side.reports, { [kind]: report });
      else if (side.reports[kind as ReportKind].state === 'missing')
        Object.assign(side.reports, { [kind]: { ...report, detail: `on the base, ${report.detail}` } });
    }
    wanted = wanted.filter((kind) => !isPresent(side.reports[kind]) && isPresent(head.reports[kind]));
    if (wanted.length === 0) break;
  }
  return side;
}

async function* candidates(project: ProjectRef, sha: string, ref: string): AsyncGenerator<PipelineItem> {
  const list = async (source?: string): Promise<PipelineItem[]> =>
    ((await ifAllowed(listPipelines(project, { sha, ref, source, maxPages: 1 }))) ?? []).filter(
      (pipeline) => pipeline.ref === ref,
    );
  yield* (await list('push')).filter(({ source }) => source === 'push').slice(0, MAX_BASELINES);
  // One started by hand comes before the many that a schedule leaves.
  const rank = ({ source = '' }: PipelineItem): number => BASELINE_SOURCES.indexOf(source);
  yield* (await list())
    .filter((pipeline) => rank(pipeline) >= 0)
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, MAX_BASELINES);
}
