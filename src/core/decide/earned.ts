import { type Level, lowestLevel } from '../model/level.ts';
import type { Standing } from '../model/standing.ts';
import { count } from '../model/words.ts';
import { ceilingOf } from '../policy/categories.ts';
import type { Policy } from '../policy/schema.ts';
import { BESIDE_THE_PRODUCT } from '../risk/size.ts';
import type { Case, Concern } from './case.ts';
import { mayBeAgent } from './objections.ts';

const FOLLOW_CODE = ['tests', 'docs'];
const NO_CODE = [...BESIDE_THE_PRODUCT, 'other'];
const LEAST_REACH = 20;

/** The categories in which the agent's record decides. Tests and docs that come with code follow the code. */
export function decidingCategories(
  { categories, sizes, standing }: Pick<Case, 'categories' | 'sizes' | 'standing'>,
  agent = '',
): string[] {
  const hasCode = categories.some((name) => !NO_CODE.includes(name) && sizes.get(name));
  return categories.filter((name) => !(hasCode && FOLLOW_CODE.includes(name)) || standing.isRevoked(agent, name));
}

/** The level that applies in each category. A ceiling holds for tests and docs too. */
export function levelsIn(
  facts: Pick<Case, 'categories' | 'sizes' | 'standing'>,
  policy: Policy,
  agent: string | undefined,
): Map<string, Level> {
  const deciding = decidingCategories(facts, agent);
  const levelIn = (name: string): Level => {
    if (agent === undefined) return 'assisted';
    const earned = deciding.includes(name) ? facts.standing.levelOf(agent, name) : 'hands_off';
    return lowestLevel([earned, ceilingOf(policy, name, agent)]);
  };
  return new Map(facts.categories.map((name) => [name, levelIn(name)]));
}

/** The largest change, in lines, that an agent may merge alone in a category. */
export function reachOf(standing: Standing, agent: string, category: string): number {
  return Math.max(2 * standing.largestApproved(agent, category), LEAST_REACH);
}

export function* aboutReach(facts: Case): Generator<Concern> {
  const { identity, sizes, standing } = facts;
  const { agent = '' } = identity;
  for (const name of decidingCategories(facts, agent)) {
    const [size, reach] = [sizes.get(name) ?? 0, reachOf(standing, agent, name)];
    if (size <= reach) continue;
    yield {
      code: 'beyond_record',
      message: `it changes ${count(size, 'line')} in ${name}, and the record of ${agent} there covers up to ${reach}`,
      next: 'Split the change, or have a person approve it, which raises that limit.',
    };
  }
}

/** The patch changed after a person spoke, so what merges is not the agent's unaided work. */
export function wasCorrected(facts: Case): boolean {
  return facts.request?.review?.revisedAfter.some((account) => !mayBeAgent(facts, account)) ?? false;
}
