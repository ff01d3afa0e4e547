import { hasReport } from '../../core/claims/failure-excuses.ts';
import { type Absent, isPresent } from '../../core/model/evidence.ts';
import type { Job } from '../../core/model/pipeline.ts';
import type { HeadSide, Reports, ScanKind } from '../../core/model/snapshot.ts';
import { hasRole } from '../../core/policy/jobs.ts';
import type { Policy } from '../../core/policy/schema.ts';
import { readArtifactReport } from './artifact-reports.ts';
import type { GatherContext } from './context.ts';
import { isUnplayed } from './job-state.ts';
import type { CiRun } from './pipeline-jobs.ts';

const SCAN_KINDS: ScanKind[] = ['secrets', 'vulnerabilities'];

/** The scans that a pipeline has jobs for. Their reports are read whatever is claimed. */
export function scansOf(run: CiRun, policy: Policy): ScanKind[] {
  return SCAN_KINDS.filter((kind) => run.jobs.some(hasRole(policy, kind)));
}

/** Many scanners fail their job when they find something, and one scanner's lost report must not hide another's. */
export async function gatherPartialScans(
  { project, policy, now }: GatherContext,
  run: CiRun,
  commit: string,
  reports: Reports,
  baseJobs: readonly Job[],
): Promise<Pick<HeadSide, 'partialScans' | 'unreadScans'>> {
  const partialScans: HeadSide['partialScans'] = {};
  const unreadScans: Absent[] = [];
  for (const kind of scansOf(run, policy).filter((each) => !isPresent(reports[each]))) {
    const ended = run.jobs.filter(hasRole(policy, kind)).filter((job) => job.status !== 'pending' && !isUnplayed(job));
    const each = await Promise.all(
      ended.map(async (job) => {
        const status = job.status === 'failed' ? 'passed' : job.status;
        const alone: CiRun = { ...run, gap: undefined, jobs: [{ ...job, status }] };
        const report = (await readArtifactReport(project, alone, kind, commit, policy, now)) as Reports[ScanKind];
        if (!isPresent(report) && (report.state === 'expired' || mayHideFindings(job, baseJobs)))
          unreadScans.push(report);
        return report;
      }),
    );
    const read = each.filter(isPresent).map(({ value }) => value);
    partialScans[kind] = { value: read.flatMap(({ value }) => value), parts: read.flatMap(({ parts }) => parts) };
  }
  return { partialScans, unreadScans: unreadScans.sort((a, b) => a.detail.localeCompare(b.detail)) };
}

/** A scanner that writes no report here or on the base has only its status to give: green, or as broken as ever. */
function mayHideFindings(job: Job, baseJobs: readonly Job[]): boolean {
  const onBase = baseJobs.filter(({ group }) => group === job.group);
  if ([job, ...onBase].some(hasReport)) return true;
  return job.status !== 'passed' && !onBase.some(({ status }) => status === job.status);
}
