import { linesRun } from '../coverage/changed-lines.ts';
import { isSourceChange, productChanges } from '../coverage/code-changes.ts';
import { locateFiles } from '../coverage/locate.ts';
import { isPresent } from '../model/evidence.ts';
import { count, listOf } from '../model/words.ts';
import { hasRole } from '../policy/jobs.ts';
import {
  type ClaimCheck,
  contradicted,
  type Facts,
  lacking,
  pointerTo,
  type Ruling,
  unverifiable,
  verified,
} from './check.ts';
import { jobsOn } from './failure-excuses.ts';
import { ranWithNewerTarget } from './job-results.ts';

export const changesCovered: ClaimCheck = {
  name: 'changes_covered',
  guide: 'the coverage report shows that a test ran every line of product code that you changed',
  report: 'coverage',
  judge: judgeCoverage,
};

export function judgeCoverage(facts: Facts): Ruling {
  const { changes, categoryOf, onHead, policy, request } = facts;
  const sources = productChanges(changes, categoryOf).filter(isSourceChange);
  if (sources.length === 0) return unverifiable('no line of product code changed, so there is nothing to cover');
  const { coverage } = onHead.reports;
  if (!isPresent(coverage)) return lacking(coverage);
  const { reports } = coverage.value.value;
  const source = pointerTo(coverage, 'coverage');
  if (!reports) return unverifiable("the job's log gives only a total, and no report lists the lines", [source]);

  const paths = sources.map(({ path }) => path);
  const shifted = ranWithNewerTarget(facts) ? paths.filter((path) => request?.overlap.includes(path)) : [];
  if (shifted.length > 0)
    return unverifiable(
      `the pipeline ran with the target's changes to ${listOf(shifted)}, so its line numbers differ`,
      [source],
    );

  const located = locateFiles(paths, reports, onHead.paths ?? []);
  const results = sources.map((change) => linesRun(change, located.get(change.path)));
  const ran = results.reduce((sum, result) => sum + result.ran, 0);
  const [missed, unknown] = [results.flatMap(({ missed }) => missed), results.flatMap(({ unknown }) => unknown)];
  if (missed.length > 0) {
    const reason = `no test ran ${missed.length} of the ${count(ran + missed.length, 'changed line')}`;
    const gaps = [...missed, ...unknown];
    if (policy.tests.partialRuns) return unverifiable(`${reason}, but only the affected tests run`, gaps);
    return contradicted(reason, gaps, unmeasuredJob(facts, coverage.value.parts));
  }
  const [first] = unknown;
  if (first) return unverifiable(`${first.file}: ${first.message}`, unknown);
  return verified(
    ran > 0 ? `the tests ran all ${count(ran, 'changed line')}` : 'the tests ran the code around the change',
    [source],
  );
}

function unmeasuredJob({ onHead, policy }: Facts, measured: readonly string[]): string | undefined {
  const job = jobsOn(onHead)
    .filter(hasRole(policy, 'tests'))
    .find(({ group }) => !measured.includes(group));
  return job && `job ${job.name} reports no coverage, and its tests may have run those lines`;
}
