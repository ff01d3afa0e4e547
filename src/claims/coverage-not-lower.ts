import { isPresent } from '../model/evidence.ts';
import type { Pointer } from '../model/verification.ts';
import { count } from '../model/words.ts';
import { hasRole } from '../policy/jobs.ts';
import { type ClaimCheck, contradicted, lacking, pointerTo, unverifiable, verified } from './check.ts';
import { changesDocsAlone, DOCS_ALONE, failedOnBase, jobsOn } from './failure-excuses.ts';

/** Keeps a drop of exactly the tolerance from failing on a rounding error. */
const EPSILON = 1e-9;

export const coverageNotLower: ClaimCheck = {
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
    const [before, after] = [base.value.value.percent, head.value.value.percent];
    const figures = `${after.toFixed(2)}% on head, ${before.toFixed(2)}% on base`;
    const { tolerance } = policy.coverage;
    if (after + tolerance + EPSILON < before) {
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
