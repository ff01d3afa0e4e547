import { type Risk, spotLabel } from '../model/risk.ts';
import { count, listOf } from '../model/words.ts';
import type { Concern } from './case.ts';

/** What no level makes safe to merge alone. */
export function* aboutRisk({ size, rank, compared, budget, expectations, sensitive }: Risk): Generator<Concern> {
  if (sensitive.length > 0)
    yield {
      code: 'sensitive_files',
      message: `it touches security or money: ${listOf(sensitive.map(spotLabel))}`,
      next: 'A person has to review those files and approve.',
    };
  if (expectations.length > 0)
    yield {
      code: 'changed_expectation',
      message: `it changes what an existing test is given or expects: ${listOf(expectations.map(spotLabel))}`,
      next: 'A person has to confirm that the tests still ask the right thing, and approve.',
    };
  if (budget !== undefined && size > budget) {
    const among = rank === undefined ? '' : `, more than ${rank}% of the last ${compared} code changes`;
    yield {
      code: 'over_budget',
      message: `it adds ${count(size, 'product line')}${among}; the risk budget is ${budget}`,
      next: 'Split the change, or have a person approve it.',
    };
  }
}
