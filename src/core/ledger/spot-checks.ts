import type { LedgerRecord } from '../model/record.ts';
import type { SpotCheck } from '../model/standing.ts';

/** Spot checks that no person has answered by a merge or a rejection, of that request or of one with the same files. */
export function unansweredSpotChecks(records: readonly LedgerRecord[]): SpotCheck[] {
  const checks = new Map<number, SpotCheck>();
  for (const { type, body } of records) {
    if (type === 'verification' && body.spotCheck && body.agent !== undefined) {
      const { mr, agent, categories } = body;
      checks.set(mr, { mr, agent, categories, files: body.spotCheck });
    } else if (type === 'merge' || type === 'rejection') {
      const answered = checks.get(body.mr);
      if (!answered) continue;
      checks.delete(body.mr);
      for (const check of checks.values())
        if (check.agent === answered.agent) check.files = check.files.filter((file) => !answered.files.includes(file));
    }
  }
  return [...checks.values()];
}
