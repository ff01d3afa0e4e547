import type { Risk, RiskSpot } from '../model/risk.ts';
import type { Snapshot } from '../model/snapshot.ts';
import { clip } from '../model/words.ts';
import type { Policy } from '../policy/schema.ts';
import { rankAmong } from './budget.ts';
import { changedExpectations } from './expectations.ts';
import { sensitiveChanges } from './sensitive.ts';
import { addedLines, isProductPath } from './size.ts';

const MAX_SPOTS = 100;

export function assessRisk(
  { changes, recentSizes = [] }: Pick<Snapshot, 'changes' | 'recentSizes'>,
  policy: Policy,
  categoryOf: (path: string) => string,
): Risk {
  const size = addedLines(changes, (path) => isProductPath(path, categoryOf));
  return {
    size,
    ...rankAmong(size, recentSizes, policy.merge.riskBudget),
    expectations: cutToSize(changedExpectations({ changes, categoryOf })),
    sensitive: cutToSize(sensitiveChanges(changes, policy, categoryOf)),
  };
}

function cutToSize(spots: readonly RiskSpot[]): RiskSpot[] {
  return spots.slice(0, MAX_SPOTS).map((spot) => ({ ...spot, file: clip(spot.file, 500) }));
}
