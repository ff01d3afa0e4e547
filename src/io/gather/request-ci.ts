import { jobsOn } from '../../core/claims/failure-excuses.ts';
import { needsOf } from '../../core/claims/index.ts';
import { didFail } from '../../core/guards/test-identity.ts';
import { isPresent } from '../../core/model/evidence.ts';
import {
  type MadeClaim,
  noReports,
  type Reports,
  type SideEvidence,
  type Snapshot,
} from '../../core/model/snapshot.ts';
import { shortSha } from '../../core/model/words.ts';
import { hasRole } from '../../core/policy/jobs.ts';
import type { Range } from '../git/range.ts';
import { git } from '../git/repository.ts';
import type { MergeRequest } from '../gitlab/merge-requests.ts';
import { findAncestorTests } from './ancestor-tests.ts';
import { findBaseline, readReportsOf } from './baseline.ts';
import type { GatherContext } from './context.ts';
import { pathsFor } from './covered-paths.ts';
import { findTargetFailures, markOutages } from './failure-causes.ts';
import { findHeadRun, type HeadRun } from './head-pipeline.ts';
import { readLineCoverage } from './line-coverage.ts';
import { gatherPartialScans, scansOf } from './partial-scans.ts';
import { gatherVerdicts } from './verdicts.ts';

export async function gatherCi(
  context: GatherContext,
  request: MergeRequest,
  range: Range,
  targetTip: string,
  claims: readonly MadeClaim[],
  changesCode: boolean,
): Promise<Pick<Snapshot, 'onHead' | 'onBase' | 'verdicts' | 'notices'>> {
  const { project, policy } = context;
  const { base, head } = range;
  const needs = needsOf(claims);
  const pipeline = await findHeadRun(project, request, head, targetTip);
  const run = isPresent(pipeline) && pipeline.commit === head ? pipeline.value : undefined;
  if (run?.mergedWith) run.withNewerTarget = run.mergedWith !== base;
  const unread = noReports(() => (isPresent(pipeline) ? 'no pipeline has run for this commit' : pipeline.detail));

  // The tests and the scans are always read, for the guards that compare them.
  const scans = run ? scansOf(run, policy) : [];
  const kinds = [...new Set(['tests' as const, ...scans, ...needs.flatMap(({ report }) => report ?? [])])];
  const reports = { ...unread, ...(run && (await readReportsOf(context, run, head, kinds))) };
  const [onBase, logged]: [SideEvidence, Snapshot['verdicts']] = await Promise.all([
    run
      ? findBaseline(context, run.mergedWith ?? base, request.target_branch, { run, reports }, kinds)
      : { reports: unread },
    run ? gatherVerdicts(project, run, head, policy) : {},
  ]);
  const wanted = new Set([...needs.flatMap(({ verifier }) => verifier ?? []), ...Object.keys(logged)]);
  const verdicts = { ...logged, ...(await context.recompute?.(wanted, range, policy)) };

  if (run && isPresent(reports.secrets) && (await scannedPartly(context, run, range))) {
    reports.secrets.value.gap =
      'the scan ran in a branch pipeline, where it may cover only the last push; run it in the merge request pipeline';
  }
  const target = { branch: request.target_branch, base: run?.mergedWith ?? base, tip: targetTip };
  const ancestor =
    run && wantsAncestor(context, run, reports, onBase)
      ? await findAncestorTests(context, target.base, target.branch)
      : undefined;
  const failed = run?.jobs.filter((job) => job.status === 'failed' && !job.allowFailure) ?? [];
  const hasFailure = failed.length > 0 || (isPresent(reports.tests) && reports.tests.value.cases.some(didFail));
  const [otherFailures] =
    hasFailure && needs.some(({ jobs }) => jobs)
      ? await Promise.all([
          findTargetFailures(context, target, onBase.pipeline?.source?.url),
          markOutages(project, failed),
        ])
      : [];

  const baseTests = onBase.reports.tests;
  const compared = ancestor ? `compared with those of ${shortSha(ancestor.commit)}, not` : 'not compared with';
  const notices =
    isPresent(reports.tests) && !isPresent(baseTests)
      ? [`The tests were ${compared} the base's: ${baseTests.detail}.`]
      : [];
  const partial = run && (await gatherPartialScans(context, run, head, reports, jobsOn(onBase)));
  if (run && changesCode)
    reports.coverage = await readLineCoverage(
      context,
      run,
      head,
      kinds.includes('coverage') ? reports.coverage : undefined,
    );
  return {
    onHead: { pipeline, reports, paths: await pathsFor(reports, range), ...partial },
    onBase: { ...onBase, ancestor, otherFailures },
    verdicts,
    notices,
  };
}

/** Where the tests passed on the base and neither side has a report, the project writes none. */
function wantsAncestor({ policy }: GatherContext, run: HeadRun, { tests }: Reports, onBase: SideEvidence): boolean {
  if (['present', 'pending'].includes(onBase.reports.tests.state) || tests.state === 'pending') return false;
  const isTestJob = hasRole(policy, 'tests');
  const passedOnBase = jobsOn(onBase).some((job) => isTestJob(job) && job.status === 'passed');
  return isPresent(tests) || (run.jobs.some(isTestJob) && !passedOnBase);
}

/** Secret detection reads commits, not the tree. */
async function scannedPartly(
  { project, policy }: GatherContext,
  run: HeadRun,
  { base, head }: Range,
): Promise<boolean> {
  const inBranchPipeline =
    run.requestPipelineId === undefined || run.jobs.some((job) => job.ofTwin && hasRole(policy, 'secrets')(job));
  return inBranchPipeline && (await git(project.repo, ['rev-list', '--count', `${base}..${head}`, '--'])) !== '1';
}
