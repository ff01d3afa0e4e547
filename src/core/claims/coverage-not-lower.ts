import { isPresent } from '../model/evidence.ts';
import type { Pointer } from '../model/verification.ts';
import { count } from '../model/words.ts';
import { hasRole } from '../policy/jobs.ts';
import { type ClaimCheck, contradicted, lacking, pointerTo, unverifiable, verified } from './check.ts';
import { changesDocsAlone, DOCS_ALONE, failedOnBase, jobsOn } from './failure-excuses.ts';

/** Keeps a drop of exactly the tolerance from failing on a rounding error. */
const EPSILON = 1e-9;

export const coverageNotLower: ClaimCheck = {
  name: 'coverage_not_lower',
  guide: "coverage is at least the target branch's",
  report: 'coverage',
  judge(facts) {
    const { onBase, onHead, policy } = facts;
    const [base, head] = [onBase.reports.coverage, onHead.reports.coverage];
    if (!isPresent(head)) return lacking(head);
    if (!isPresent(base)) return lacking(base);
    const describe = (side: typeof head, name: string): Pointer => {
      const { lines } = side.value.value;
      return pointerTo(
        side,
        lines ? `${name}, ${lines.covered} of ${count(lines.total, 'line')}` : `${name}, from the job log`,
      );
    };
    const evidence = [describe(head, 'head'), describe(base, 'base')];
    if (policy.tests.partialRuns) return unverifiable('the policy says that only the affected tests run', evidence);
    if (String(base.value.parts) !== String(head.value.parts)) {
      return unverifiable('base and head measured coverage in different jobs or ways', evidence);
    }
    const [was, is] = [base.value.value, head.value.value];
    const [before, after] = [was.percent, is.percent];
    const figures = `${after.toFixed(2)}% on head, ${before.toFixed(2)}% on base`;
    const { tolerance } = policy.coverage;
    const drops = (from: number, to: number): boolean => to + tolerance + EPSILON < from;
    const [joinedBefore, joinedAfter] = [was.joinedPercent ?? before, is.joinedPercent ?? after];
    if (drops(before, after) !== drops(joinedBefore, joinedAfter)) {
      const joined = `${joinedAfter.toFixed(2)}% and ${joinedBefore.toFixed(2)}%`;
      return unverifiable(
        `the reports repeat a path: ${figures} if it names several files, ${joined} if one. Have them give paths from the repository's root`,
        evidence,
      );
    }
    if (drops(before, after)) {
      const cutShort = jobsOn(onHead)
        .filter(hasRole(policy, 'tests'))
        .find((job) => job.status === 'failed' && !(job.allowFailure && failedOnBase(facts, job)));
      if (cutShort)
        return unverifiable(`${figures}, but job ${cutShort.name} failed and may have stopped early`, evidence);
      const excuse = changesDocsAlone(facts) ? DOCS_ALONE : undefined;
      return contradicted(`${figures}; the tolerance is ${tolerance} points`, evidence, excuse);
    }
    return verified(after < before ? `${figures}, within the tolerance of ${tolerance} points` : figures, evidence);
  },
};
