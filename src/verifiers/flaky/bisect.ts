import { runsNeeded } from '../statistics/clopper-pearson.ts';
import type { Tally } from '../statistics/tally.ts';
import { alwaysFails, type FixStandard, neverPassed } from './design.ts';

/** `untestable`: the test never passes there, as before it was written or while the build was broken. */
export type CommitState = 'clean' | 'flaky' | 'untestable';

export interface BisectPlan {
  /** Positions run from 0, the base, to this one, the head. */
  last: number;
  maxProbes: number;
  cleanRuns: number;
}

export type BisectEnd =
  | { kind: 'not-reproduced' | 'head-untestable' | 'flaky-at-base' }
  /** The flakiness came at one of the positions from `first` to `last`. */
  | { kind: 'found'; first: number; last: number };

/** A failure is proof, so the only error is to call a flaky commit clean. Each probe gets an equal share of alpha. */
export function planBisect(commits: number, { residualRate, confidence }: FixStandard): BisectPlan {
  // Twice what halving needs, to leave room for stepping around commits that cannot be tested.
  const maxProbes = Math.min(commits + 1, 2 * Math.ceil(Math.log2(commits)) + 2);
  return { last: commits, maxProbes, cleanRuns: runsNeeded(residualRate, 1 - (1 - confidence) / maxProbes) };
}

/** Undefined while the commit needs another run. */
export function commitState({ cleanRuns }: BisectPlan, tally: Tally): CommitState | undefined {
  if (neverPassed(tally)) return alwaysFails(tally) ? 'untestable' : undefined;
  if (tally.failures > 0) return 'flaky';
  return tally.runs >= cleanRuns ? 'clean' : undefined;
}

/** The position to test next, or the end of the search. */
export function nextProbe(plan: BisectPlan, known: ReadonlyMap<number, CommitState>): number | BisectEnd {
  const head = known.get(plan.last);
  if (!head) return plan.last;
  if (head !== 'flaky') return { kind: head === 'clean' ? 'not-reproduced' : 'head-untestable' };
  const positions = (wanted: CommitState): number[] => [...known.keys()].filter((at) => known.get(at) === wanted);
  const [clean, flaky] = [Math.max(-1, ...positions('clean')), Math.min(...positions('flaky'))];
  if (flaky === 0) return { kind: 'flaky-at-base' };
  const fences = [clean, ...positions('untestable').filter((at) => at > clean && at < flaky), flaky];
  const [from, to] = nextGap(fences.sort((a, b) => a - b));
  if (to - from > 1 && known.size < plan.maxProbes) return Math.ceil((from + to) / 2);
  return { kind: 'found', first: clean + 1, last: flaky };
}

/** The gap next to the flaky commit, since an untestable one is most often older than the test. Then the widest. */
function nextGap(fences: readonly number[]): [number, number] {
  const gaps = fences.slice(1).map((to, at): [number, number] => [fences[at] as number, to]);
  const width = ([from, to]: [number, number]): number => to - from;
  const latest = gaps.at(-1) as [number, number];
  return width(latest) > 1 ? latest : gaps.reduce((widest, gap) => (width(gap) >= width(widest) ? gap : widest));
}
