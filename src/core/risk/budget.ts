import type { Risk } from '../model/risk.ts';

/** How far back, in first-parent commits, recent code changes are looked for. */
export const MAX_LOOK_BACK = 200;
/** More ranks no better, and each costs a diff. */
const MAX_COMPARED = 50;
const FEWEST_COMPARED = 20;
const SHORT_HISTORY_BUDGET = 10;
/** Agents that cut their work to fit the budget lower the percentile. Without a floor it would sink to one line. */
const LEAST_BUDGET = 5;

/** Of the commits before a change, oldest first, those that it is ranked among. */
export function recentCodeChanges<T>(commits: readonly T[], touchesCode: (commit: T) => boolean): T[] {
  return commits.slice(-MAX_LOOK_BACK).filter(touchesCode).slice(-MAX_COMPARED);
}

/** `share` is the policy's `merge.riskBudget`: the part of the recent sizes that fits the budget. */
export function rankAmong(
  size: number,
  recentSizes: readonly number[],
  share: number,
): Pick<Risk, 'rank' | 'compared' | 'budget'> {
  const sizes = recentSizes.filter((lines) => lines > 0).sort((a, b) => a - b);
  const compared = sizes.length;
  const isShort = compared < FEWEST_COMPARED;
  const rank = isShort ? undefined : Math.floor((100 * sizes.filter((lines) => lines < size).length) / compared);
  if (share === 1) return { rank, compared };
  if (share === 0) return { rank, compared, budget: 0 };
  if (isShort) return { compared, budget: SHORT_HISTORY_BUDGET };
  const percentile = sizes.find((_, index) => (index + 1) / compared >= share) ?? 0;
  return { rank, compared, budget: Math.max(percentile, LEAST_BUDGET) };
}
