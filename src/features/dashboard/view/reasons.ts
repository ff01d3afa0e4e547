import { appliedLevel, describeLevel } from '../../../core/decide/earned.ts';
import type { LedgerRecord } from '../../../core/model/record.ts';
import type { Standing } from '../../../core/model/standing.ts';
import type { Policy } from '../../../core/policy/schema.ts';

/** The recorded reasons, with the agent's level as it is today: it may have moved since the executor last looked. */
export function reasonsToday({ body }: LedgerRecord<'verification'>, policy: Policy, standing: Standing): string[] {
  const { agent, categories, claims, reasons, withCode = false } = body;
  if (agent === undefined) return reasons.map(({ message }) => message);
  const applied = appliedLevel({ categories, claims, withCode, standing }, policy, agent);
  const isAlone = applied.level === 'hands_off';
  const today = `${describeLevel(agent, applied)}${isAlone ? ' now, so the executor will look at it again' : ''}`;
  const shown = reasons.map(({ code, message }) => (code === 'level' ? today : message));
  const hasFallen = body.decision === 'needs_approval' && body.level === 'hands_off' && !isAlone;
  return hasFallen ? [...shown, today] : shown;
}
