import { type Level, lowestLevel } from '../model/level.ts';
import type { Standing } from '../model/standing.ts';
import type { ClaimResult } from '../model/verification.ts';
import { count, listOf } from '../model/words.ts';
import { ceilingOf } from '../policy/categories.ts';
import type { Policy } from '../policy/schema.ts';
import { BESIDE_THE_PRODUCT } from '../risk/size.ts';
import type { Case, Concern } from './case.ts';
import { mayBeAgent } from './objections.ts';
import { cappedBy } from './statements.ts';

const FOLLOW_CODE = ['tests', 'docs'];
const NO_CODE = [...BESIDE_THE_PRODUCT, 'other'];
const LEAST_REACH = 20;

/** All that a change's level follows from. A verification's record holds the first three. */
interface LevelFacts extends Pick<Case, 'categories' | 'withCode' | 'standing'> {
  claims: readonly Pick<ClaimResult, 'source'>[];
}

/** The level that a change is judged at, and the categories that hold it there. */
export interface AppliedLevel {
  level: Level;
  heldIn: string[];
}

/** Whether it has tests or docs that come with code, and so follow the code's level. */
export function comesWithCode(categories: readonly string[], sizes: ReadonlyMap<string, number>): boolean {
  return (
    categories.some((name) => FOLLOW_CODE.includes(name)) &&
    categories.some((name) => !NO_CODE.includes(name) && sizes.get(name))
  );
}

/** The categories in which the agent's record decides. */
function decidingCategories({ categories, withCode, standing }: LevelFacts, agent: string): string[] {
  return categories.filter((name) => !(withCode && FOLLOW_CODE.includes(name)) || standing.isRevoked(agent, name));
}

/** The lowest of its categories' levels. A ceiling holds for tests and docs too. */
export function appliedLevel(facts: LevelFacts, policy: Policy, agent: string | undefined): AppliedLevel {
  const deciding = decidingCategories(facts, agent ?? '');
  const levelIn = (name: string): Level => {
    if (agent === undefined) return 'assisted';
    const earned = deciding.includes(name) ? facts.standing.levelOf(agent, name) : 'hands_off';
    return lowestLevel([earned, ceilingOf(policy, name, agent)]);
  };
  const level = cappedBy(facts.claims, lowestLevel(facts.categories.map(levelIn)));
  return { level, heldIn: agent === undefined ? [] : facts.categories.filter((name) => levelIn(name) === level) };
}

export function describeLevel(who: string, { level, heldIn }: AppliedLevel): string {
  return `${who} is ${level}${heldIn.length > 0 ? ` for ${listOf(heldIn)}` : ''}`;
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
