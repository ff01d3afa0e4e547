import type { Verification } from '../../../core/model/verification.ts';
import { ceilingOf } from '../../../core/policy/categories.ts';
import type { Policy } from '../../../core/policy/schema.ts';
import type { ReplayedChange } from '../model.ts';

/** Of the reasons why a person was needed, the one that would remain longest while a team tunes its policy. */
export function mainObstacle(verification: Verification, policy: Policy): ReplayedChange['obstacle'] {
  const { agent, decision, reasons, categories, claims, guards } = verification;
  if (agent === undefined || decision === 'ready') return undefined;
  const codes = reasons.map(({ code }) => code);
  if (codes.includes('contradicted'))
    return { code: 'contradicted', about: claims.find(({ verdict }) => verdict === 'contradicted')?.claim };
  if (decision === 'blocked') return { code: codes[0] ?? decision };

  if (policy.agents[agent]?.ceiling !== 'hands_off') return { code: 'ceiling', about: agent };
  const capped = categories.find((name) => ceilingOf(policy, name) !== 'hands_off');
  if (capped) return { code: 'ceiling', about: capped };
  if (guards[0]) return { code: 'guard', about: guards[0].guard };
  return { code: codes.find((code) => code !== 'level' && code !== 'step_ready') ?? 'level' };
}
