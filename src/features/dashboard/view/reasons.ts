import { levelsIn } from '../../../core/decide/earned.ts';
import { cappedBy } from '../../../core/decide/statements.ts';
import { lowestLevel } from '../../../core/model/level.ts';
import type { LedgerRecord } from '../../../core/model/record.ts';
import type { Standing } from '../../../core/model/standing.ts';
import { listOf } from '../../../core/model/words.ts';
import type { Policy } from '../../../core/policy/schema.ts';

/** The recorded reasons, with the agent's level as it is today: it may have moved since the executor last looked. */
export function reasonsToday({ body }: LedgerRecord<'verification'>, policy: Policy, standing: Standing): string[] {
  const { agent, categories, claims, reasons, size } = body;
  const sizes = new Map(categories.map((name) => [name, size ?? 0]));
  const levels = levelsIn({ categories, sizes, standing }, policy, agent);
  const level = cappedBy(claims, lowestLevel([...levels.values()]));
  const lowest = categories.filter((name) => levels.get(name) === level);
  const where = lowest.length > 0 ? ` for ${listOf(lowest)}` : '';
  const today =
    level === 'hands_off'
      ? `${agent} is now hands-off${where}, so the executor will look at it again`
      : `${agent} is ${level}${where}`;
  return reasons.map(({ code, message }) => (code === 'level' && agent && level !== body.level ? today : message));
}
