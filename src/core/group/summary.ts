import { foldTracks, inForce, type Track } from '../ledger/fold.ts';
import { type LedgerRecord, ofType } from '../model/record.ts';
import { ceilingOf } from '../policy/categories.ts';
import { type GroupMember, lastSeqAlone } from '../policy/group.ts';
import type { Policy } from '../policy/schema.ts';
import type { Summary } from './state.ts';

/** A false claim from a project's time alone stays its own affair. What was earned then counts. */
export function summaryOf(records: readonly LedgerRecord[], policy: Policy, line: GroupMember): Summary {
  const counted = inForce(records);
  const standing = new Set(counted);
  const lastAlone = lastSeqAlone(line);
  const tracks = foldTracks(counted);
  return {
    falseClaims: ofType(records, 'verification').flatMap((record) => {
      const { seq, time, body } = record;
      const { mr, agent, demotes } = body;
      if (!demotes || agent === undefined || seq <= lastAlone) return [];
      const categories = demotes === 'touched' ? body.categories : undefined;
      return { seq, time, mr, agent, categories, withdrawn: !standing.has(record) };
    }),
    handsOff: [...tracks].flatMap(([agent, own]) =>
      [...own]
        .filter(([category, { level }]) => level === 'hands_off' && ceilingOf(policy, category, agent) === level)
        .map(([category, track]) => ({ agent, category, since: earnedSince(track) ?? '' })),
    ),
    agents: [...tracks.keys()],
  };
}

/** When the oldest of the work that its level and streak rest on was recorded. Undefined: it has nothing to lose. */
export function earnedSince({ behind }: Track): string | undefined {
  return behind
    .flatMap(({ type, body, time }) => (type === 'head_start' ? body.since : type === 'merge' ? time : []))
    .sort()[0];
}
