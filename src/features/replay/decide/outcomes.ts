import type { Case } from '../../../core/decide/case.ts';
import { decide } from '../../../core/decide/decide.ts';
import { rankAmong } from '../../../core/risk/budget.ts';
import type { FixCount, Outcomes, ReplayedChange, Split } from '../model.ts';

const BUDGETS_SHOWN = [0.2, 0.4, 0.6, 0.8, 1];

/** The values of `merge.riskBudget` that are compared, the policy's own among them. */
export function budgetsToTry(own: number): number[] {
  return [...new Set([...BUDGETS_SHOWN, own])].sort((a, b) => a - b);
}

/** The budgets under which this change would have merged alone, with the agent's record as it stood. */
export function aloneUnder(facts: Case): number[] {
  if (facts.level !== 'hands_off') return [];
  const { risk, recentSizes = [], policy } = facts;
  return budgetsToTry(policy.merge.riskBudget).filter((share) => {
    const { budget } = rankAmong(risk.size, recentSizes, share);
    return decide({ ...facts, risk: { ...risk, budget } }).decision === 'ready';
  });
}

export function outcomesOf(changes: readonly ReplayedChange[], riskBudget: number): Outcomes {
  const own = changes.filter(({ agent }) => agent !== undefined);
  const code = own.filter((change) => change.code);
  const under = (share: number): Pick<Outcomes, 'all' | 'code'> => ({
    all: split(own, share),
    code: split(code, share),
  });
  const budgets = budgetsToTry(riskBudget).map((share) => ({ riskBudget: share, ...under(share) }));
  return { riskBudget, ...under(riskBudget), budgets };
}

function split(changes: readonly ReplayedChange[], share: number): Split {
  const isAlone = (change: ReplayedChange): boolean => change.aloneUnder.includes(share);
  return { alone: tally(changes.filter(isAlone)), reviewed: tally(changes.filter((change) => !isAlone(change))) };
}

function tally(changes: readonly ReplayedChange[]): FixCount {
  const labelled = changes.filter(({ fixedBy }) => fixedBy !== undefined);
  return {
    changes: changes.length,
    labelled: labelled.length,
    fixed: labelled.filter(({ fixedBy }) => fixedBy).length,
  };
}
