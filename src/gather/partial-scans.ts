import { isPresent } from '../model/evidence.ts';
import type { HeadSide, Reports, ScanKind } from '../model/snapshot.ts';
import { hasRole } from '../policy/jobs.ts';
import type { Policy } from '../policy/schema.ts';
import { readArtifactReport } from './artifact-reports.ts';
import type { GatherContext } from './context.ts';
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
): Promise<HeadSide['partialScans']> {
  const scans: HeadSide['partialScans'] = {};
  for (const kind of scansOf(run, policy).filter((each) => !isPresent(reports[each]))) {
    const ended = run.jobs.filter(hasRole(policy, kind)).filter(({ status }) => ['passed', 'failed'].includes(status));
    const each = await Promise.all(
      ended.map((job) => {
        const alone: CiRun = { ...run, gap: undefined, jobs: [{ ...job, status: 'passed' }] };
        return readArtifactReport(project, alone, kind, commit, policy, now) as Promise<Reports[ScanKind]>;
      }),
    );
    const read = each.filter(isPresent).map(({ value }) => value);
    scans[kind] = { value: read.flatMap(({ value }) => value), parts: read.flatMap(({ parts }) => parts) };
  }
  return scans;
}
