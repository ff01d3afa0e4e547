import { upperBound } from '../statistics/clopper-pearson.ts';
import { rounded } from '../statistics/figures.ts';
import type { Tally } from '../statistics/tally.ts';
import { type Constants, deriveConstants, isReproduced } from './constants.ts';
import {
  ALWAYS_FAILS_AFTER,
  type Counts,
  type Design,
  type FixStandard,
  type FlakyFinding,
  neverPassed,
} from './design.ts';

/** Alternates until base has shown the flake, then runs only head, and stops at head's first failure. */
export function sequentialDesign(settings: FixStandard & { maxRuns?: number }): Design {
  const constants = deriveConstants(settings);
  const { residualRate, confidence } = settings;
  const { cleanRuns, maxRuns } = constants;
  return {
    next: (counts) => next(constants, counts),
    expectedRuns: ({ base }) => {
      const baseRuns = Math.min(expectedBaseRuns(constants, base), maxRuns);
      return baseRuns + Math.min(Math.max(cleanRuns, baseRuns), maxRuns);
    },
    // Fisher's p is a stopping rule here and would mislead as a p-value, so the design's own guarantee is quoted.
    evidence: ({ head }) => [
      { design: 'sequential', residual_rate: residualRate, confidence, clean_runs_needed: cleanRuns },
      ...(head.failures === 0 ? [{ upper_bound: rounded(upperBound(head, confidence)) }] : []),
    ],
  };
}

function next(constants: Constants, { base, head }: Counts): keyof Counts | FlakyFinding {
  const { cleanRuns, giveUpAfter, maxRuns } = constants;
  if (neverPassed(base) && base.runs >= Math.min(ALWAYS_FAILS_AFTER, maxRuns)) return { kind: 'always-fails' };
  // Only a pass on base tells an unfixed flake from a command that cannot work at all.
  if (head.failures > 0) return neverPassed(base) ? 'base' : { kind: 'not-fixed' };
  if (isReproduced(constants, base)) {
    if (head.runs >= Math.max(cleanRuns, base.runs)) return { kind: 'fixed' };
    return head.runs < maxRuns ? 'head' : { kind: 'need-more-runs', lacking: 'head', runs: cleanRuns };
  }
  if (head.runs < base.runs) return 'head';
  if (base.failures === 0 && base.runs >= giveUpAfter) return { kind: 'not-reproduced' };
  if (base.runs < maxRuns) return 'base';
  const runs = runsToReproduce(constants, base);
  return runs > cleanRuns
    ? { kind: 'need-more-runs', lacking: 'base', runs }
    : { kind: 'need-more-runs', lacking: 'head', runs: cleanRuns };
}

function expectedBaseRuns(constants: Constants, base: Tally): number {
  if (isReproduced(constants, base)) return base.runs;
  if (neverPassed(base)) return ALWAYS_FAILS_AFTER;
  return base.failures === 0 ? constants.giveUpAfter : runsToReproduce(constants, base);
}

/** If base goes on failing at the rate it has shown. */
function runsToReproduce(constants: Constants, base: Tally): number {
  for (let failures = base.failures + 1; ; failures++) {
    const runs = Math.ceil((failures * base.runs) / base.failures);
    if (isReproduced(constants, { runs, failures })) return runs;
  }
}
