import { lowerBound, runsNeeded, upperBound } from '../statistics/clopper-pearson.ts';
import { rounded } from '../statistics/figures.ts';
import { fisherP } from '../statistics/fisher.ts';
import { smallestWhere } from '../statistics/search.ts';
import { alwaysFails, type Counts, type Design, type FixStandard, type FlakyFinding, neverPassed } from './design.ts';

export interface FixedPlan extends FixStandard {
  /** Runs a side between looks. */
  runs: number;
  looks: number;
}

/** Alternates throughout, and judges the counts after every `runs` a side. Both tests share alpha among the looks. */
export function fixedDesign(plan: FixedPlan): Design {
  return {
    next: (counts) => {
      const { base, head } = counts;
      if (alwaysFails(base)) return { kind: 'always-fails' };
      if (head.runs < base.runs) return 'head';
      if (base.runs === 0 || base.runs % plan.runs !== 0) return 'base';
      if (base.runs === plan.runs * plan.looks) return judgeLastLook(plan, counts);
      return (!neverPassed(base) && judgeLook(plan, counts)) || 'base';
    },
    expectedRuns: ({ base }) => 2 * plan.runs * Math.max(1, Math.ceil(base.runs / plan.runs)),
    evidence: (counts) => fixedEvidence(plan, counts),
  };
}

export function judgeLastLook(plan: FixedPlan, counts: Counts): FlakyFinding {
  const { base, head } = counts;
  if (neverPassed(base)) return { kind: 'always-fails' };
  const finding = judgeLook(plan, counts);
  if (finding) return finding;
  if (head.failures / head.runs >= plan.residualRate) return { kind: 'not-fixed' };
  const alpha = alphaPerLook(plan);
  const forHead = runsNeeded(plan.residualRate, 1 - alpha, head.failures);
  const forBase = smallestWhere(base.runs, (runs) => {
    const failures = Math.floor((runs * base.failures) / base.runs);
    return fisherP({ runs, failures }, { runs, failures: head.failures }) <= alpha;
  });
  return { kind: 'need-more-runs', lacking: forBase > forHead ? 'base' : 'head', runs: Math.max(forBase, forHead) };
}

export function fixedEvidence(plan: FixedPlan, { base, head }: Counts): Record<string, unknown>[] {
  const { residualRate, confidence, looks } = plan;
  const alpha = alphaPerLook(plan);
  return [
    { design: 'fixed', residual_rate: residualRate, confidence, looks },
    { p: rounded(fisherP(base, head)), alpha_used: rounded(alpha) },
    { upper_bound: rounded(upperBound(head, 1 - alpha)) },
  ];
}

/** Undefined while the counts leave it open. */
function judgeLook(plan: FixedPlan, { base, head }: Counts): FlakyFinding | undefined {
  const alpha = alphaPerLook(plan);
  if (base.failures + head.failures === 0) return { kind: 'not-reproduced' };
  if (head.failures >= base.failures) return { kind: 'not-fixed' };
  if (lowerBound(head, plan.confidence) > plan.residualRate) return { kind: 'not-fixed' };
  if (upperBound(head, 1 - alpha) < plan.residualRate && fisherP(base, head) <= alpha) return { kind: 'fixed' };
  return undefined;
}

function alphaPerLook({ confidence, looks }: FixedPlan): number {
  return (1 - confidence) / looks;
}
