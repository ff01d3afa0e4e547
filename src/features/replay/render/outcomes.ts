import { count } from '../../../core/model/words.ts';
import { columns } from '../../../core/render/table.ts';
import { FIX_DAYS } from '../decide/blame.ts';
import type { FixCount, Outcomes, Split } from '../model.ts';

/** With fewer fixes than this to go by, one more or less moves a ratio too far for it to mean much. */
const FEWEST_FIXES = 30;

export function laterFixLines(outcomes: Outcomes): string[] {
  const { all, code } = outcomes;
  if (sum('labelled', all) === 0) return outcomeCaveats(outcomes);
  const cell = (side: FixCount): string =>
    side.labelled > 0 ? `${fixRate(side)} (${side.fixed} of ${side.labelled})` : '-';
  const row = (name: string, split: Split): string[] => [
    name,
    cell(split.alone),
    cell(split.reviewed),
    fixRatio(split),
  ];
  return [
    ...columns([
      ['', 'WOULD MERGE ALONE', 'WOULD BE REVIEWED', 'RATIO'],
      row('All changes', all),
      row('Code changes', code),
    ]),
    ...outcomeCaveats(outcomes),
  ];
}

export function outcomeCaveats({ all, code }: Outcomes): string[] {
  if (sum('labelled', all) === 0)
    return [`No change has ${FIX_DAYS} days of history after it. Raise --limit to reach older ones.`];
  const recent = sum('changes', all) - sum('labelled', all);
  return [
    ...(recent > 0
      ? [`Left out for lack of ${FIX_DAYS} days of readable history after them: ${count(recent, 'change')}.`]
      : []),
    ...(sum('fixed', code) < FEWEST_FIXES
      ? [`With ${count(sum('fixed', code), 'code change')} fixed, the ratios are rough.`]
      : []),
  ];
}

export function tradeLines({ riskBudget: own, budgets, code }: Outcomes): string[] {
  if (code.alone.changes + code.reviewed.changes === 0) return [];
  return columns([
    ['BUDGET', 'ALL ALONE', 'CODE ALONE', 'THAT CODE FIXED', 'THE REST FIXED', 'RATIO'],
    ...budgets.map(({ riskBudget, all, code: split }) => [
      `${riskBudget}${riskBudget === own ? ' (policy)' : ''}`,
      shareAlone(all),
      shareAlone(split),
      fixRate(split.alone),
      fixRate(split.reviewed),
      fixRatio(split),
    ]),
  ]);
}

function sum(key: keyof FixCount, { alone, reviewed }: Split): number {
  return alone[key] + reviewed[key];
}

export function shareAlone(split: Split): string {
  return `${Math.floor((100 * split.alone.changes) / (sum('changes', split) || 1))}%`;
}

export function fixRate({ fixed, labelled }: FixCount): string {
  return labelled > 0 ? `${((100 * fixed) / labelled).toFixed(1)}%` : '-';
}

export function fixRatio({ alone, reviewed }: Split): string {
  if (alone.labelled === 0 || reviewed.fixed === 0) return '-';
  return (alone.fixed / alone.labelled / (reviewed.fixed / reviewed.labelled)).toFixed(2);
}
